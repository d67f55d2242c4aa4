package host

import (
	"errors"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// pollReplies takes in the replies and events that have come, waiting at most so long for the first.
func (d *Domain) pollReplies(wait time.Duration) error {
	for d.endpoint != nil {
		var oldest *wire.Request
		if len(d.unanswered) > 0 {
			oldest = &d.unanswered[0].Request
		}
		reply, err := d.endpoint.Poll(oldest, wait)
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

// awaitNext returns when the oldest request has been answered, or the domain has a new endpoint.
func (d *Domain) awaitNext() error {
	if len(d.unanswered) == 0 {
		return errors.New("a wait on " + d.Contract.Domain + ", which has been sent nothing")
	}
	endpoint := d.endpoint
	d.waitingSince, d.isAwaited = time.Time{}, true
	reply, err := endpoint.Await(&d.unanswered[0].Request)
	d.isAwaited = false
	if err == errRemoved {
		d.host.closeInBackground(endpoint)
		return nil
	}
	if err == errUnresponsive {
		return d.swap.takeOver()
	}
	return d.receive(reply, err)
}

// whileWaiting lets a swap rescue the frame loop from a plugin that has stopped answering.
func (d *Domain) whileWaiting() error {
	if d.waitingSince.IsZero() {
		d.waitingSince = time.Now()
	}
	if d.host.listener.Waiting(); d.endpoint == nil {
		return errRemoved
	}
	if d.swap != nil && d.swap.canTakeOver() && time.Since(d.waitingSince) > unresponsiveAfter {
		return errUnresponsive
	}
	return d.host.ctx.Err()
}

// isDue reports whether the present endpoint has yet to answer a request.
func (d *Domain) isDue(e *entry) bool { return slices.Contains(d.unanswered, e) }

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
		return nil
	}
	// A request sent again after a rebuild has had its effects already.
	if !e.committed {
		if err := d.commit(e, reply); err != nil {
			if _, isPluginsFault := errors.AsType[*wire.BadReply](err); isPluginsFault {
				return d.fail(err)
			}
			return err
		}
	}
	if reply.State != wire.StateUntold {
		d.journal.checkpoint(reply)
	}
	return nil
}

// commit lets a reply take effect, wholly or not at all. A reply that is found wrong
// is asked of the next plugin, so nothing of it may have happened by then.
func (d *Domain) commit(e *entry, reply *wire.Reply) error {
	if len(reply.Effects) > 0 {
		if err := d.host.listener.CheckEffects(d, reply.Effects); err != nil {
			return err
		}
	}
	if e.onResults != nil {
		if err := e.onResults(reply.Results); err != nil {
			return err
		}
	}
	e.committed = true
	for _, effect := range reply.Effects {
		d.host.listener.ApplyEffect(d, effect)
	}
	if d.Trace != nil {
		d.Trace(&e.Request, reply)
	}
	return nil
}
