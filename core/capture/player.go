package capture

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/state"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Player gives a game what a Recorder noted, and checks that it does the same again.
// It is a session's Tape, and an Observer of its picture.
type Player struct {
	everyFrame
	// Seed is the recorded game's.
	Seed int64
	// InputsOnly leaves the queries to the real domains, and compares nothing.
	InputsOnly bool

	path string
	// undone has the frames that a rewind took back, by their place in the file, of which passed have been read.
	undone map[int]bool
	passed int
	// ahead is a record that has been read, and not yet used.
	ahead     *wire.Record
	ended     error
	recording *wire.Recording
	frame     int64 // the one being played, or -1

	input   input.State
	queries []wire.Record // the frame's requests and replies still to come
	end     wire.Record
	hashes  [][]byte // of the frames played and not yet shown
}

// OpenReplay reads the start of a replay.
func OpenReplay(path string) (*Player, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	recording, err := wire.OpenRecording(bytes.NewReader(file))
	if err == nil && recording.Header.Kind != wire.KindReplay {
		err = fmt.Errorf("it is a %s, not a replay; play it with prometeu plugin replay", wire.PrintableLine(recording.Header.Kind))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Player{Seed: recording.Header.Seed, path: path, undone: findUndone(file), recording: recording, frame: -1}, nil
}

// IsUnfinished reports whether the replay has been played to an end that its console never wrote.
func (p *Player) IsUnfinished() bool { return p.recording.Unfinished }

// next gives the next record of the frames that were finally played.
func (p *Player) next() (record wire.Record, err error) {
	if p.ahead != nil {
		record, p.ahead = *p.ahead, nil
		return record, nil
	}
	for p.ended == nil {
		if record, p.ended = p.recording.Next(); p.ended != nil {
			break
		}
		isUndone := p.undone[p.passed] && record.Type != wire.RecordState
		if record.Type == wire.RecordFrame {
			p.passed++
		}
		if !isUndone && record.Type != wire.RecordRewind {
			return record, nil
		}
	}
	return wire.Record{}, p.ended
}

// TakeState gives the state that was loaded before the next frame, if one was, or io.EOF if there is no such frame.
func (p *Player) TakeState() (*state.State, error) {
	record, err := p.next()
	if err != nil {
		return nil, err
	}
	if record.Type != wire.RecordState {
		p.ahead = &record
		return nil, nil
	}
	var saved *state.State
	if saved, p.ended = state.Decode(record.Data); p.ended == nil {
		p.frame = saved.Frame - 1
	}
	return saved, p.ended
}

// BeginFrame reads a frame and gives its input, or io.EOF after the last.
func (p *Player) BeginFrame(input.State) (input.State, error) {
	p.frame++
	p.queries = p.queries[:0]
	for {
		record, err := p.next()
		if err == nil && record.Type == wire.RecordInput {
			err = p.input.DecodeBasic(record.Data)
		} else if err == nil && record.Type == wire.RecordDevices {
			err = p.input.DecodeExtended(record.Data)
		}
		switch {
		case err == io.EOF:
			return input.State{}, err
		case err != nil:
			return input.State{}, fmt.Errorf("%s: %w", p.path, err)
		case record.Type == wire.RecordRequest || record.Type == wire.RecordReply:
			p.queries = append(p.queries, record)
		case record.Type == wire.RecordFrame || record.Type == wire.RecordTrap:
			p.end = record
			return p.input.Take(), nil
		}
	}
}

func (p *Player) differs(format string, args ...any) error {
	return &session.Difference{Frame: p.frame, What: fmt.Sprintf(format, args...)}
}

// Query gives the recorded results of a query. Calls are matched by name and
// version, so a replay outlives the contracts that it was made with.
func (p *Player) Query(d *host.Domain, call int, args []wire.Value) ([]wire.Value, error) {
	if p.InputsOnly {
		return d.Query(call, args...)
	}
	c := d.Contract
	made := func() string { return describe(c, call, args) }
	if len(p.queries) < 2 {
		return nil, p.differs("the game calls %s, and the recorded one did not", made())
	}
	then, request, err := p.nextRequest()
	var reply wire.Reply
	if err == nil {
		err = reply.Decode(p.queries[1].Data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the recording is damaged: %w", p.path, err)
	}
	recorded := &then.Calls[request.Call]
	if then.Domain != c.Domain || c.Lookup(recorded.Name, recorded.Version) != call || !slices.EqualFunc(args, request.Args, equal) {
		return nil, p.differs("the game calls %s, and the recorded one called %s", made(), describe(then, request.Call, request.Args))
	}
	reply.State, request.Call = wire.StateUnchanged, call
	if err := wire.CheckReply(c, &request, &reply); err != nil {
		return nil, fmt.Errorf("%s: the recording is damaged: for %s %v", p.path, made(), err)
	}
	p.queries = p.queries[2:]
	return reply.Results, nil
}

func (p *Player) nextRequest() (*contract.Contract, wire.Request, error) {
	var request wire.Request
	then := p.recording.Header.Contracts[p.queries[0].Domain]
	err := request.Decode(p.queries[0].Data)
	if err == nil && (request.Query() < 0 || request.Call >= len(then.Calls)) {
		err = fmt.Errorf("a call that %s doesn't have", then.Domain)
	}
	return then, request, err
}

func equal(a, b wire.Value) bool {
	return a.Kind == b.Kind && (a.Kind >= wire.KindStr || a.Int == b.Int) && bytes.Equal(a.Bytes, b.Bytes)
}

func describe(c *contract.Contract, call int, args []wire.Value) string {
	return fmt.Sprintf("%s.%s(%s)", c.Domain, c.Calls[call].Name, wire.FormatValues(args))
}

// EndFrame checks how the frame ended: with a Trap of that code, or if it is empty without one.
func (p *Player) EndFrame(trap fault.Code) error {
	if p.InputsOnly {
		p.hashes = append(p.hashes, nil)
		return nil
	}
	var recorded fault.Code
	if p.end.Type == wire.RecordTrap {
		recorded = fault.Code(wire.PrintableLine(string(p.end.Data)))
	}
	switch {
	case trap != recorded && recorded == "":
		return p.differs("the game Traps with %s, and the recorded one did not", trap)
	case trap != recorded:
		return p.differs("the recorded game Trapped with %s, and this one does not", recorded)
	case len(p.queries) > 0:
		return p.differs("the recorded game made %d more calls", (len(p.queries)+1)/2)
	}
	p.hashes = append(p.hashes, p.end.Data)
	return nil
}

// Observe checks the pixels of the oldest frame, if both runs drew exactly.
func (p *Player) Observe(picture session.Capture) error {
	recorded := p.hashes[0]
	p.hashes = p.hashes[1:]
	if picture.Exact && len(recorded) > 0 && !bytes.Equal(recorded, recordedHash(picture)) {
		return &session.Difference{Frame: picture.Frame, What: "its pixels are not the recorded ones"}
	}
	return nil
}
