package conformance

import (
	"errors"
	"fmt"
	"io"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Trace is one domain's traffic in a real game, as `prometeu run --trace`
// writes it. It is read once, from start to end. It may come from anybody, so
// each record is checked against the contract before it is used.
type Trace struct {
	Header wire.RecordingHeader
	// Contract is the one that the traced console had.
	Contract *contract.Contract

	recording *wire.Recording
	count     int
	previous  wire.RecordType
	request   wire.Request
	reply     wire.Reply
}

// OpenTrace reads a trace's header.
func OpenTrace(in io.Reader) (*Trace, error) {
	recording, err := wire.OpenRecording(in)
	if err != nil {
		return nil, err
	}
	header := recording.Header
	if header.Kind == wire.KindReplay {
		return nil, errors.New("this is a replay of a whole game, for prometeu run --replay; a trace is made by --trace DOMAIN=FILE")
	}
	if header.Kind != wire.KindTrace || len(header.Contracts) != 1 {
		return nil, errors.New("not the trace of one domain")
	}
	c := header.Contracts[0]
	if own := contract.Builtin(c.Domain); own != nil {
		// What a plugin may touch, and for how long it is awaited, isn't the trace's to say.
		c.Path, c.DeadlineSeconds = own.Path, own.DeadlineSeconds
	}
	return &Trace{Header: header, Contract: c, recording: recording}, nil
}

// next gives the next record, or io.EOF. It leaves a request or a reply decoded in t.
func (t *Trace) next() (wire.Record, error) {
	record, err := t.recording.Next()
	if err == io.EOF && t.previous == wire.RecordRequest {
		err = errors.New("the trace ends between a request and its reply")
	}
	if err != nil {
		return record, err
	}
	t.count++
	if err := t.check(record); err != nil {
		return record, fmt.Errorf("the trace is damaged at record %d: %s", t.count, wire.PrintableLine(err.Error()))
	}
	t.previous = record.Type
	return record, nil
}

func (t *Trace) check(record wire.Record) error {
	if (t.previous == wire.RecordRequest) != (record.Type == wire.RecordReply) {
		return errors.New("each request must be followed by its one reply")
	}
	switch record.Type {
	case wire.RecordStart:
		return nil
	case wire.RecordFile:
		if t.previous == wire.RecordReply {
			return errors.New("a starting file comes after the start")
		}
		_, _, err := record.File()
		return err
	case wire.RecordRequest:
		if err := t.request.Decode(record.Data); err != nil {
			return err
		}
		return checkRequest(t.Contract, &t.request)
	case wire.RecordReply:
		if err := t.reply.Decode(record.Data); err != nil {
			return err
		}
		if t.reply.Event {
			return errors.New("an event stands for the reply")
		}
		return wire.CheckReply(t.Contract, &t.request, &t.reply)
	}
	return fmt.Errorf("a trace has no records of type %d", record.Type)
}

// checkRequest accepts only what a console could have sent, since plugins rely on that.
//
// A malformed request would make a sound plugin fail, and the blame would then be the trace's and not the plugin's.
func checkRequest(c *contract.Contract, request *wire.Request) error {
	var params []contract.Field
	switch request.Op {
	case wire.OpPutAsset, wire.OpDropAsset:
		params = []contract.Field{{Type: contract.Int}}
	case wire.OpRestore:
	case wire.OpCall:
		if _, err := wire.Commands(c, request.Data); err != nil {
			return err
		}
		if request.Call == wire.NoQuery {
			break
		}
		if request.Call < 0 || request.Call >= len(c.Calls) || c.Calls[request.Call].IsCommand() {
			return fmt.Errorf("the contract has no query number %d", request.Call)
		}
		params = c.Calls[request.Call].Params
	default:
		return fmt.Errorf("a trace has no requests with op %d", request.Op)
	}
	if len(request.Args) != len(params) {
		return fmt.Errorf("a request has %d arguments, where %d are due", len(request.Args), len(params))
	}
	for i, param := range params {
		arg := request.Args[i]
		if arg.Kind != wire.KindOf(param.Type) || param.Type == contract.FillWindow && uint64(arg.Int) > wire.MaxMessage {
			return fmt.Errorf("argument %d of a request doesn't fit its type, %s", i+1, param.Type)
		}
	}
	return nil
}
