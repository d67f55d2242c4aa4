package conformance

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Cases have these records besides a trace's. No file holds them.
const (
	// recordLink is a RecordFile whose content is the target of a symbolic link.
	recordLink wire.RecordType = 128 + iota
	// recordSwapToReference hands the domain over to the reference plugin.
	recordSwapToReference
	// recordSwapToSubject hands it over to a new instance of the plugin under test.
	recordSwapToSubject
	// recordCrash loses the next reply, kills the plugin, and has a rebuilt one answer again.
	recordCrash
	// recordStop closes the connection, after which the plugin must end.
	recordStop
)

// A player stands in for the console: it sends a recording's requests, holds
// the replies against the recorded ones, and keeps what it takes to rebuild the plugin.
type player struct {
	ctx       context.Context
	contract  *contract.Contract
	subject   Dialer
	reference Dialer // nil if the subject is all there is
	// shapeOnly accepts any reply that keeps the contract.
	shapeOnly bool
	// tolerant compares captures within a tolerance, though the subject is exact.
	tolerant bool
	// onReply, if set, is told how long each reply took.
	onReply func(*wire.Request, time.Duration)

	scratch      scratch
	serving      Instance
	announcement wire.Announcement // the subject's
	state        domainState
	request      *wire.Request // its reply is the next record
	crashDue     bool

	frame   int64
	after   string
	history []*wire.Request
}

// play acts on one record. A wrong plugin gives a *Failure.
func (p *player) play(record wire.Record) error {
	switch record.Type {
	case wire.RecordStart:
		p.close()
		p.state, p.frame, p.history = domainState{}, 0, nil
	case wire.RecordFile, recordLink:
		return p.scratch.add(record)
	case wire.RecordRequest:
		p.request = new(wire.Request)
		return p.request.Decode(record.Data)
	case wire.RecordReply:
		var expected wire.Reply
		if err := expected.Decode(record.Data); err != nil {
			return err
		}
		return p.expect(p.request, &expected)
	case recordSwapToReference:
		if p.reference == nil {
			return p.swap(p.subject, "a swap to a new instance, restored from the checkpoint")
		}
		return p.swap(p.reference, "a swap: the reference plugin is serving, restored from this plugin's checkpoint")
	case recordSwapToSubject:
		return p.swap(p.subject, "a swap: a new instance of this plugin was restored from its predecessor's checkpoint")
	case recordCrash:
		p.crashDue = true
	case recordStop:
		if err := p.serving.Stop(); err != nil {
			return &Failure{Problem: "it didn't end well when the connection closed: " + err.Error(), Frame: p.frame}
		}
	}
	return nil
}

// expect sends a request, and holds its reply against the recorded one.
func (p *player) expect(request *wire.Request, expected *wire.Reply) error {
	if err := p.start(); err != nil {
		return err
	}
	sent := request.WithoutDeclined(p.contract, p.serving.Client().Served)
	reply, err := p.exchange(sent)
	if err != nil || p.shapeOnly || sent.Call != request.Call {
		return err
	}
	if failure := compare(p.contract, request, expected, reply, p.tolerant || p.announcement.Approximate); failure != nil {
		return p.place(failure)
	}
	return nil
}

// exchange sends a request to the serving plugin, starting one if there is none.
func (p *player) exchange(request *wire.Request) (*wire.Reply, error) {
	if err := p.start(); err != nil {
		return nil, err
	}
	p.remember(request)
	if p.crashDue {
		if err := p.crash(request); err != nil {
			return nil, err
		}
	}
	if call := missingCall(p.serving.Client(), request); call != nil {
		return nil, p.place(&Failure{Problem: fmt.Sprintf("it doesn't announce the call %s, version %d", call.Name, call.Version)})
	}
	began := time.Now()
	reply, err := p.serving.Do(request)
	if p.onReply != nil {
		p.onReply(request, time.Since(began))
	}
	var refusal *wire.Refusal
	if errors.As(err, &refusal) {
		return &wire.Reply{Seq: request.Seq, Refusal: refusal.Reason}, nil
	} else if err != nil {
		return nil, p.blame("it gave no good reply", err)
	}
	p.state.commit(request, reply)
	return reply, p.ctx.Err()
}

// remember keeps a request for the report of a failure.
func (p *player) remember(request *wire.Request) {
	if count := len(p.history); count > 0 && isTick(p.contract, p.history[count-1]) {
		p.frame++
		if !p.failsAcrossFrames() {
			p.history = nil
		}
	}
	if isTick(p.contract, request) {
		p.frame = request.Args[0].Int
	}
	if len(p.history) == maxSentLines {
		p.history = p.history[1:]
	}
	p.history = append(p.history, request)
}

// failsAcrossFrames tells whether earlier frames' calls help to explain a failure.
// A picture is made by its own frame, while a sound began some frames ago.
func (p *player) failsAcrossFrames() bool { return p.contract.Domain != "gfx" }

// place adds to a failure where in the recording it came.
func (p *player) place(failure *Failure) *Failure {
	failure.Frame, failure.After, failure.Sent = p.frame, p.after, lastCalls(p.contract, p.history)
	return failure
}

func (p *player) blame(what string, cause error) *Failure {
	return p.place(&Failure{Problem: what + ": " + wire.Printable(cause.Error())})
}

func (p *player) close() {
	if p.serving != nil {
		p.serving.Kill()
		p.serving = nil
	}
	p.scratch.remove()
}

func isTick(c *contract.Contract, request *wire.Request) bool {
	return request.Query() != wire.NoQuery && c.Calls[request.Call].Name == contract.Tick
}

// missingCall gives a call of the request that the plugin doesn't serve, or nil.
func missingCall(client *wire.Client, request *wire.Request) *contract.Call {
	if request.Op != wire.OpCall {
		return nil
	}
	for batch := request.Data; len(batch) > 0; {
		var call int
		if call, _, batch = wire.NextCommand(batch); !client.Served[call] {
			return &client.Contract.Calls[call]
		}
	}
	if request.Call != wire.NoQuery && !client.Served[request.Call] {
		return &client.Contract.Calls[request.Call]
	}
	return nil
}
