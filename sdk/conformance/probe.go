package conformance

import (
	"context"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A probe talks to a live plugin, for a case that no recording can hold because it has no one right answer.
// The first thing that goes wrong ends the case, by a panic that run recovers.
type probe struct {
	ctx      context.Context
	contract *contract.Contract
	dial     Dialer
	instance Instance
	seq      uint64
	events   []wire.Effect
}

// skipped ends a case that doesn't apply to a plugin, and says why.
type skipped string

func (s skipped) Error() string { return string(s) }

func (p *probe) run(probe func(*probe), report *Report) (err error) {
	defer p.close()
	defer func() {
		switch ended := recover().(type) {
		case nil:
		case *Failure:
			err = ended
		case skipped:
			err = ended
		default:
			panic(ended)
		}
	}()
	p.start()
	announcement := p.instance.Client().Announcement
	report.Plugin, report.Approximate = announcement.Name, announcement.Approximate
	probe(p)
	return nil
}

func (p *probe) start() {
	instance, err := p.dial(p.ctx, p.contract, wire.Setup{})
	p.check(err)
	p.instance = instance
	instance.Client().OnEvent = func(event wire.Effect) {
		// Its text lies in a buffer that the next message takes.
		event.Args = slices.Clone(event.Args)
		for i := range event.Args {
			event.Args[i].Bytes = slices.Clone(event.Args[i].Bytes)
		}
		p.events = append(p.events, event)
	}
	p.do(&wire.Request{Op: wire.OpRestore})
	p.do(&wire.Request{Op: wire.OpActivate})
}

// another starts a second instance.
func (p *probe) another() *probe {
	other := &probe{ctx: p.ctx, contract: p.contract, dial: p.dial}
	other.start()
	return other
}

func (p *probe) close() {
	if p.instance != nil {
		p.instance.Kill()
	}
}

func (p *probe) fail(problem string) { panic(&Failure{Problem: wire.Printable(problem)}) }

func (p *probe) check(err error) {
	if err != nil {
		p.fail(err.Error())
	}
}

func (p *probe) do(request *wire.Request) *wire.Reply {
	p.seq++
	request.Seq = p.seq
	reply, err := p.instance.Do(request)
	p.check(err)
	return reply
}

// query gives results that are valid until the next request.
func (p *probe) query(commands []byte, name string, args ...wire.Value) []wire.Value {
	call := p.contract.CallIndex(name)
	if call < 0 || !p.instance.Client().Served[call] {
		panic(skipped("it lacks the optional call " + name))
	}
	return p.do(&wire.Request{Op: wire.OpCall, Call: call, Args: args, Data: commands}).Results
}

func (p *probe) tick(commands []byte) {
	p.query(commands, contract.Tick, wire.Int(0), wire.Bool(false))
}
