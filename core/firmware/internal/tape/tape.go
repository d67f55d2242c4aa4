// Package tape records and replays a game.
//
// A game is a function of its cartridge, its seed, its input, and the replies
// of the domains that face the world, so a replay holds the last three. Each
// frame ends with a hash of its pixels, which tells when a replay has gone astray.
package tape

import (
	"encoding/binary"
	"errors"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/firmware/internal/capture"
	"github.com/prometeu-go/prometeu/core/firmware/internal/input"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A File is a recording being written.
type File struct {
	*wire.Recorder
	Path string
	file *capture.File
}

// Create starts a recording at a path.
func Create(path string, header wire.RecordingHeader) (*File, error) {
	file, err := capture.Create(path)
	if err != nil {
		return nil, err
	}
	recorder, err := wire.NewRecorder(file, header)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &File{recorder, path, file}, nil
}

// Close ends the recording.
func (f *File) Close() error { return errors.Join(f.Recorder.Close(), f.file.Close()) }

// A Recorder writes a replay.
type Recorder struct {
	*File
	// Size adds up the input and the queries so far, in bytes.
	Size int
	last input.State
	// frames holds the records of the frames whose pixels haven't come yet. The last is being played.
	frames [][]wire.Record
}

// BeginFrame notes a frame's input.
func (r *Recorder) BeginFrame(state input.State) {
	r.frames = append(r.frames, nil)
	if state != r.last {
		r.add(wire.Record{Type: wire.RecordInput, Data: state.Encode()})
	}
	state.Take()
	r.last = state
}

// Query notes a query and its results.
func (r *Recorder) Query(domain, call int, args, results []wire.Value) {
	r.add(wire.Record{Type: wire.RecordRequest, Domain: domain, Data: encodeQuery(call, args)})
	r.add(wire.Record{Type: wire.RecordReply, Domain: domain, Data: (&wire.Reply{Results: results}).Append(nil)})
}

func encodeQuery(call int, args []wire.Value) []byte {
	return (&wire.Request{Op: wire.OpCall, Call: call, Args: args}).Encode()
}

func (r *Recorder) add(record wire.Record) {
	r.Size += len(record.Data)
	playing := &r.frames[len(r.frames)-1]
	*playing = append(*playing, record)
}

// Shown writes the oldest frame, now that it is drawn. The hash is nil if its pixels aren't exact.
func (r *Recorder) Shown(hash *uint64) {
	r.write(wire.Record{Type: wire.RecordFrame, Data: encodeHash(hash)})
}

// Trapped writes the last frame. The frames before it have been shown.
func (r *Recorder) Trapped(code fault.Code) {
	r.write(wire.Record{Type: wire.RecordTrap, Data: []byte(code)})
}

func (r *Recorder) write(end wire.Record) {
	if len(r.frames) > 0 {
		for _, record := range r.frames[0] {
			r.Write(record)
		}
		r.frames[0], r.frames = nil, r.frames[1:]
	}
	r.Write(end)
}

func encodeHash(hash *uint64) []byte {
	if hash == nil {
		return nil
	}
	return binary.LittleEndian.AppendUint64(nil, *hash)
}
