package capture

import (
	"encoding/binary"
	"errors"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/state"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Recording is a replay or a trace that is being written.
type Recording struct {
	*wire.Recorder
	Path string
	file *File
}

func createRecording(path string, header wire.RecordingHeader) (*Recording, error) {
	file, err := Create(path)
	if err != nil {
		return nil, err
	}
	// The recorder buffers by itself, and each of its writes must reach the file whole.
	recorder, err := wire.NewRecorder(file.file, header)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Recording{recorder, path, file}, nil
}

// Close ends the recording.
func (r *Recording) Close() error { return errors.Join(r.Recorder.Close(), r.file.Close()) }

// A Recorder writes a replay. It is a session's Tape, and an Observer of its picture.
//
// A game is a function of its cartridge, its seed, its input, and the replies of the domains that face the world,
// so a replay holds the last three. Each frame ends with a hash of its pixels, which tells when a replay has gone astray.
type Recorder struct {
	*Recording
	everyFrame
	// Size adds up the input and the queries so far, in bytes.
	Size int
	last input.State
	// hasJumped has the next frame note all of its input, since it doesn't follow the last.
	hasJumped bool
	// frames holds the records of the frames whose pixels haven't come yet. The last is being played.
	frames [][]wire.Record
}

// CreateReplay starts the replay of a game.
func CreateReplay(path string, contracts []*contract.Contract, title string, seed int64) (*Recorder, error) {
	recording, err := createRecording(path, wire.RecordingHeader{Kind: wire.KindReplay, Contracts: contracts, Title: title, Seed: seed})
	if err != nil {
		return nil, err
	}
	return &Recorder{Recording: recording}, nil
}

// BeginFrame notes a frame's input.
func (r *Recorder) BeginFrame(live input.State) (input.State, error) {
	r.frames = append(r.frames, nil)
	if live.Basic != r.last.Basic || r.hasJumped {
		r.add(wire.Record{Type: wire.RecordInput, Data: live.EncodeBasic()})
	}
	if live.Extended != r.last.Extended || live.Typed != "" || r.hasJumped {
		r.add(wire.Record{Type: wire.RecordDevices, Data: live.EncodeExtended()})
	}
	r.last, r.hasJumped = live, false
	r.last.Take()
	return live, nil
}

// Query makes a query, and notes it with its results.
func (r *Recorder) Query(d *host.Domain, call int, args []wire.Value) ([]wire.Value, error) {
	results, err := d.Query(call, args...)
	if err == nil {
		request, reply := wire.Request{Op: wire.OpCall, Call: call, Args: args}, wire.Reply{Results: results}
		r.add(wire.Record{Type: wire.RecordRequest, Domain: d.Index, Data: request.Encode()})
		r.add(wire.Record{Type: wire.RecordReply, Domain: d.Index, Data: reply.Append(nil)})
	}
	return results, err
}

// EndFrame has nothing to check. The frame is written when its pixels come, or by Trapped.
func (r *Recorder) EndFrame(fault.Code) error { return nil }

func (r *Recorder) add(record wire.Record) {
	r.Size += len(record.Data)
	playing := &r.frames[len(r.frames)-1]
	*playing = append(*playing, record)
}

// Observe writes the oldest frame, now that it is drawn.
func (r *Recorder) Observe(picture session.Capture) error {
	r.write(wire.Record{Type: wire.RecordFrame, Data: recordedHash(picture)})
	return nil
}

// Loaded notes a state that the game was put in, once all earlier frames have been observed.
func (r *Recorder) Loaded(saved *state.State) {
	record := wire.Record{Type: wire.RecordState, Data: saved.Encode()}
	r.Write(record)
	r.Size += len(record.Data)
}

// Rewound notes that the game went back, once all earlier frames have been observed.
func (r *Recorder) Rewound(frames int64) {
	r.Write(wire.Record{Type: wire.RecordRewind, Data: binary.AppendUvarint(nil, uint64(frames))})
	r.hasJumped = true
}

// Trapped writes the last frame. The frames before it have been observed.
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

// recordedHash is nothing for pixels that aren't exact.
func recordedHash(picture session.Capture) []byte {
	if !picture.Exact {
		return nil
	}
	return binary.LittleEndian.AppendUint64(nil, Hash(picture.Data))
}
