package wire

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

// RecordingVersion is the version of the recording format.
const RecordingVersion = 1

const recordingMagic = "PMTR"

// A RecordingHeader opens a recording. A trace is all of one domain's traffic;
// a replay is the input and the replies that a game needs to run again.
type RecordingHeader struct {
	Kind string `json:"kind"` // KindTrace or KindReplay
	// Contracts are the domains that Record.Domain counts in.
	Contracts []*contract.Contract `json:"contracts"`
	Title     string               `json:"title,omitempty"`
	Seed      int64                `json:"seed"`
	// Plugin names the plugin that a trace began with, and Approximate is what it announced.
	Plugin      string `json:"plugin,omitempty"`
	Approximate bool   `json:"approximate,omitempty"`
}

// The kinds of recording.
const (
	KindTrace  = "trace"
	KindReplay = "replay"
)

// A RecordType says what a Record's Data is.
type RecordType uint8

// The record types, by their numbers in the file.
const (
	// RecordStart begins a game, on a new plugin in its initial state. The files follow.
	RecordStart RecordType = 1 + iota
	// RecordFile is a file of the domain's path as the game starts: see File.
	RecordFile
	// RecordRequest is an encoded Request. The next record is its reply.
	RecordRequest
	// RecordReply is an encoded Reply.
	RecordReply
	// RecordFrame ends a frame of a replay: a 64-bit hash of its pixels, or nothing if they weren't exact.
	RecordFrame
	// RecordTrap ends the last frame of a replay instead: the code of the Trap.
	RecordTrap
	// RecordInput is the input of a replay's frame, if anything changed: for each of the four pads
	// and the mouse, the buttons down, pressed and released, and then the pointer's x
	// and y, 16 bits each.
	RecordInput
	// RecordDevices is the rest of that input, if any of it changed: the keys, the axes, the wheel and the typed text.
	RecordDevices
	// RecordState is a save state that was loaded before the next frame of a replay.
	RecordState
	// RecordRewind takes back so many of a replay's frames, as a varint. The next frame has all of its input.
	RecordRewind
)

// A Record is one entry of a recording.
type Record struct {
	Type   RecordType
	Domain int
	Data   []byte
}

// FileRecord makes a RecordFile. The name is relative to the domain's path,
// with slashes, and is "." if the path is itself that file.
func FileRecord(domain int, name string, content []byte) Record {
	return Record{RecordFile, domain, append(appendBlob(nil, name), content...)}
}

// File reads a RecordFile. The name comes from the recording: check it before use.
func (r Record) File() (name string, content []byte, err error) {
	in := decoder{rest: r.Data}
	name = string(in.blob())
	return name, in.rest, in.err
}

// A Recorder writes a recording. Its first error is kept for Close.
//
// The file grows only in whole pieces, each of which ends where the compressor was flushed. So one whose
// console was killed reads up to its last piece, and can be told from one that was cut short by accident.
type Recorder struct {
	records *bufio.Writer // into packer
	packer  *gzip.Writer  // into piece
	piece   bytes.Buffer
	file    io.Writer
	pending int // bytes of records since the last flush
	err     error
}

// flushMark ends each piece: it is DEFLATE's empty stored block.
var flushMark = [4]byte{0, 0, 0xFF, 0xFF}

// NewRecorder starts a recording.
func NewRecorder(out io.Writer, header RecordingHeader) (*Recorder, error) {
	text, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	r := &Recorder{file: out}
	r.piece.Write(le.AppendUint32([]byte(recordingMagic), RecordingVersion))
	r.packer, _ = gzip.NewWriterLevel(&r.piece, gzip.BestSpeed) // the level is a valid one
	r.records = bufio.NewWriter(r.packer)
	r.Write(Record{Data: text})
	r.Flush()
	return r, r.err
}

// Write adds a record.
func (r *Recorder) Write(record Record) {
	const largestPiece = 16 << 20
	// These writes end in memory, and can't fail.
	head := append(r.records.AvailableBuffer(), byte(record.Type), byte(record.Domain))
	_, _ = r.records.Write(le.AppendUint32(head, uint32(len(record.Data))))
	_, _ = r.records.Write(record.Data)
	if r.pending += len(head) + len(record.Data); r.pending > largestPiece && record.Type != RecordRequest {
		r.Flush()
	}
}

// WriteExchange adds a request and its reply.
func (r *Recorder) WriteExchange(domain int, request *Request, reply *Reply) {
	r.Write(Record{RecordRequest, domain, WithoutOrigins(request).Encode()})
	untimed := *reply
	untimed.Busy = 0 // so that equal runs give equal files
	r.Write(Record{RecordReply, domain, untimed.Append(nil)})
}

// Flush writes out the records so far, so that they can be read even if Close never comes.
func (r *Recorder) Flush() {
	if r.pending > 0 {
		r.writePiece(r.packer.Flush)
	}
}

// Close ends the recording, and leaves the underlying writer open.
func (r *Recorder) Close() error {
	r.writePiece(r.packer.Close)
	return r.err
}

func (r *Recorder) writePiece(endPiece func() error) {
	if r.err == nil {
		r.err = errors.Join(r.records.Flush(), endPiece())
	}
	if r.err == nil {
		_, r.err = r.file.Write(r.piece.Bytes())
	}
	r.piece.Reset()
	r.pending = 0
}

// A tailReader remembers the last bytes that passed through it.
type tailReader struct {
	io.Reader
	tail [len(flushMark)]byte
}

func (t *tailReader) Read(buffer []byte) (int, error) {
	count, err := t.Reader.Read(buffer)
	both := append(t.tail[:], buffer[max(0, count-len(t.tail)):count]...)
	copy(t.tail[:], both[len(both)-len(t.tail):])
	return count, err
}

// A Recording reads what a Recorder wrote.
type Recording struct {
	Header RecordingHeader
	// Unfinished is set when Next reaches the end of a recording that was never closed, as when its console was killed.
	Unfinished bool

	file *tailReader
	in   *bufio.Reader
}

// OpenRecording reads a recording's header.
func OpenRecording(in io.Reader) (*Recording, error) {
	var start [8]byte
	if _, err := io.ReadFull(in, start[:]); err != nil || string(start[:4]) != recordingMagic {
		return nil, errors.New("not a Prometeu trace or replay")
	}
	if version := le.Uint32(start[4:]); version != RecordingVersion {
		return nil, fmt.Errorf("the recording has format version %d, and this console reads %d", version, RecordingVersion)
	}
	file := &tailReader{Reader: in}
	unpacker, err := gzip.NewReader(file)
	if err != nil {
		return nil, damaged(err)
	}
	r := &Recording{file: file, in: bufio.NewReader(unpacker)}
	header, err := r.read()
	if err == nil {
		err = json.Unmarshal(header.Data, &r.Header)
	}
	for _, c := range r.Header.Contracts {
		if err == nil {
			err = c.Validate()
		}
	}
	if err != nil {
		return nil, damaged(err)
	}
	return r, nil
}

// Next gives the next record, whose Data is the caller's, or io.EOF after the last.
func (r *Recording) Next() (Record, error) {
	record, err := r.read()
	if err == io.ErrUnexpectedEOF && r.file.tail == flushMark {
		r.Unfinished, err = true, io.EOF
	}
	if err == nil && record.Domain >= len(r.Header.Contracts) {
		err = errMalformed
	}
	if err != nil && err != io.EOF {
		return Record{}, damaged(err)
	}
	return record, err
}

func (r *Recording) read() (Record, error) {
	var head [6]byte
	if _, err := io.ReadFull(r.in, head[:]); err != nil {
		return Record{}, err
	}
	size := le.Uint32(head[2:])
	if size > 2*MaxMessage {
		return Record{}, errMalformed
	}
	record := Record{RecordType(head[0]), int(head[1]), make([]byte, size)}
	if _, err := io.ReadFull(r.in, record.Data); err != nil {
		return Record{}, fmt.Errorf("a record is cut short: %v", err)
	}
	return record, nil
}

func damaged(err error) error { return fmt.Errorf("the recording is damaged: %v", err) }
