package host

import (
	"fmt"
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A State is all of a domain between two frames. Its slices never change.
type State struct {
	Assets     map[int64][]byte
	Checkpoint []byte
}

// State waits for the domain's replies, and gives its state. A plugin that won't tell that gives a *Refused.
func (d *Domain) State() (State, error) {
	isUntold := func() bool {
		return slices.ContainsFunc(d.journal.entries, func(e *entry) bool { return e.Op == wire.OpCall })
	}
	err := d.Settle()
	if wasCalled := d.called; err == nil && isUntold() {
		// A call with nothing in it asks for a checkpoint that was postponed.
		err = d.Wait(d.Ask(wire.NoQuery, nil, nil))
		d.called = wasCalled
	}
	if err == nil && isUntold() {
		err = &Refused{fmt.Errorf("%s tells its state only at the end of a frame", d.Culprit(d.Plugin().Name))}
	}
	held := d.journal.base.snapshot()
	for _, e := range d.journal.entries {
		held.apply(&e.Request)
	}
	return State{held.assets, held.checkpoint}, err
}

// SetState takes a domain that has settled to another state, which is untrusted. If the plugin refuses it, or dies
// of it, that is no Panic but a *Refused, and a new process is where the old one was.
func (d *Domain) SetState(target State) error {
	held, wanted := d.journal.base.snapshot(), state{maps.Clone(target.Assets), target.Checkpoint}
	for _, e := range d.journal.entries {
		held.apply(&e.Request)
	}
	if len(target.Checkpoint) > wire.MaxCheckpoint {
		return &Refused{fmt.Errorf("its %s checkpoint is too large", d.Name())}
	}
	requests := held.requestsTo(wanted)
	for i := range requests {
		d.endpoint.Send(&requests[i])
	}
	// A swap that took over in this wait would find the journal behind.
	d.endpoint.Listen(func(event wire.Effect) { d.host.listener.ApplyEffect(d, event) }, d.host.ctx.Err)
	for i := range requests {
		reply, err := d.endpoint.Await(&requests[i])
		if err != nil {
			return d.refuseState(err)
		}
		if d.Trace != nil {
			d.Trace(&requests[i], reply)
		}
	}
	d.listenTo(d.endpoint)
	d.journal.base, d.journal.entries, d.journal.bytes = wanted, nil, 0
	return nil
}

func (d *Domain) refuseState(cause error) error {
	f := d.detach().Fail(cause)
	if err := d.revive(); err != nil {
		return err
	}
	return &Refused{f}
}
