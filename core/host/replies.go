package host

import (
	"errors"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// pump takes in the replies and events that have come, waiting at most so long for the first.
func (d *Domain) pump(wait time.Duration) error {
	for d.process != nil {
		var oldest *wire.Request
		if len(d.unanswered) > 0 {
			oldest = &d.unanswered[0].Request
		}
		reply, err := d.process.Poll(oldest, wait)
		if reply == nil && err == nil {
			break
		}
		if err := d.receive(reply, err); err != nil {
			return err
		}
		wait = 0
	}
	return nil
}

func (d *Domain) awaitNext() error {
	if len(d.unanswered) == 0 {
		return errors.New("a wait on " + d.Contract.Domain + ", which has been sent nothing")
	}
	return d.receive(d.process.Await(&d.unanswered[0].Request))
}

func (d *Domain) receive(reply *wire.Reply, err error) error {
	if err != nil {
		return d.fail(err)
	}
	e := d.unanswered[0]
	// Moving the rest up would take quadratic time over a long journal, sent again.
	if d.unanswered[0] = nil; len(d.unanswered) == 1 {
		d.unanswered = d.unanswered[:0]
	} else {
		d.unanswered = d.unanswered[1:]
	}
	d.unansweredBytes -= len(e.Data)
	d.Busy += reply.Busy
	if e.Seq == 0 {
		e.committed = true
		return nil
	}
	// A request sent again after a rebuild has had its effects already.
	if !e.committed {
		if err := d.commit(e, reply); err != nil {
			return d.blame(err)
		}
	}
	if reply.State != wire.StateUntold {
		d.takeCheckpoint(e.Seq, reply)
	}
	return nil
}

func (d *Domain) commit(e *entry, reply *wire.Reply) error {
	for _, effect := range reply.Effects {
		if err := d.host.console.Effect(d, effect); err != nil {
			return err
		}
	}
	if e.onResults != nil {
		if err := e.onResults(reply.Results); err != nil {
			return err
		}
	}
	e.committed = true
	if d.Trace != nil {
		d.Trace(&e.Request, reply)
	}
	return nil
}

// blame makes a Panic of a reply that the console found wrong, and passes any other error on.
func (d *Domain) blame(err error) error {
	if _, is := errors.AsType[*wire.BadReply](err); is {
		return d.fail(err)
	}
	return err
}

// takeCheckpoint drops the part of the journal that a checkpoint covers.
func (d *Domain) takeCheckpoint(seq uint64, reply *wire.Reply) {
	if reply.State == wire.StateChanged {
		d.state.checkpoint = wire.Keep(reply.Checkpoint)
	}
	const spareLimit = 64
	covered := 0
	for ; covered < len(d.journal) && d.journal[covered].Seq <= seq; covered++ {
		e := d.journal[covered]
		d.journalBytes -= e.size()
		d.state.apply(&e.Request)
		if e.Op == wire.OpCall && e.Data != nil && cap(e.Data) <= 4*batchSize && len(d.spare) < spareLimit {
			d.spare = append(d.spare, e.Data[:0])
		}
	}
	d.journal = slices.Delete(d.journal, 0, covered)
}
