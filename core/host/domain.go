package host

import (
	"fmt"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Domain is one contract, and whichever endpoint serves it now.
type Domain struct {
	Site
	// Index is the domain's place in Host.Domains, or -1 for a stage.
	Index int
	// Exact refuses plugins that declare themselves approximate.
	Exact bool
	// Trace, if set, is given each of the game's requests with its reply, once.
	Trace func(*wire.Request, *wire.Reply)
	// Busy adds up the time that plugins have spent on requests.
	Busy time.Duration
	// Restarts counts the endpoints started in place of one that was lost.
	Restarts int

	host     *Host
	plugins  []Plugin // the one in use, then its fallbacks
	standIn  Plugin   // nil unless it serves in their place
	crashes  crashLog
	endpoint Endpoint // nil from a Panic until the next one starts
	swap     *Swap    // nil unless one is under way
	// held keeps the journal from a new endpoint, until Resume.
	held  bool
	needs Needs
	// device is the stage that has the chosen plugin, once a renderer has taken that one's place here.
	device *Domain

	journal  journal
	commands []byte // not yet in the journal
	called   bool   // since the last tick

	// unanswered is what the present endpoint was sent, oldest first. Replies come in that order.
	unanswered      []*entry
	unansweredBytes int
	// waitingSince is about when the frame loop began to wait for the oldest, or zero.
	waitingSince time.Time
	isAwaited    bool
}

// A Ticket stands for a request whose reply can be waited for later.
type Ticket struct{ entry *entry }

const (
	// batchSize is when commands are sent on, so that the plugin works beside the VM.
	batchSize = 32 << 10
	// journalLimit is two frames of the 64 MiB that one frame may send, and a margin.
	journalLimit = 160 << 20
)

// Plugin tells which plugin is in use.
func (d *Domain) Plugin() Identity { return d.plugins[0].Identity() }

// SetStandIn has a plugin serve in place of the chosen one from the next Start on, or with nil, no longer.
func (d *Domain) SetStandIn(plugin Plugin) {
	if d.HasStandIn() != (plugin != nil) {
		d.Stop()
	}
	d.standIn = plugin
}

// HasStandIn reports whether the chosen plugin is kept from running.
func (d *Domain) HasStandIn() bool { return d.standIn != nil }

// Chosen gives the plugin in use.
func (d *Domain) Chosen() Plugin { return d.plugins[0] }

// Endpoint gives the one that serves the domain, or nil after a Panic.
func (d *Domain) Endpoint() Endpoint { return d.endpoint }

// Serving reports whether the domain has an endpoint that is given the game's calls.
func (d *Domain) Serving() bool { return d.endpoint != nil && !d.held }

// Serves reports whether the present endpoint announced a call. An optional one is sent only then.
func (d *Domain) Serves(call int) bool { return d.endpoint != nil && d.endpoint.Info().Served[call] }

// Commands takes packed commands, which it copies.
func (d *Domain) Commands(packed []byte) error {
	if d.commands == nil {
		d.commands = d.journal.buffer()
	}
	if d.commands = append(d.commands, packed...); len(d.commands) < batchSize {
		return nil
	}
	d.flush()
	return d.pollReplies(0)
}

// Query sends the waiting commands and a query, and waits for its results.
func (d *Domain) Query(call int, args ...wire.Value) ([]wire.Value, error) {
	if d.journal.bytes > journalLimit {
		return nil, fault.New(fault.FrameBudget, fmt.Sprintf("one frame made too many calls to %s", d.Contract.Domain))
	}
	var results []wire.Value
	err := d.Wait(d.Ask(call, args, func(values []wire.Value) error {
		results = keep(values)
		return nil
	}))
	return results, err
}

// Ask is Query without the wait: onResults, which may be nil, is called when the reply comes.
func (d *Domain) Ask(call int, args []wire.Value, onResults func([]wire.Value) error) Ticket {
	return d.AskBorrowing(call, clone(args), onResults)
}

// AskBorrowing is Ask with no copy of the arguments, which must not change until the reply comes.
func (d *Domain) AskBorrowing(call int, args []wire.Value, onResults func([]wire.Value) error) Ticket {
	request := wire.Request{Op: wire.OpCall, Call: call, Args: args, Data: d.commands}
	d.commands = nil
	return Ticket{d.submit(request, onResults)}
}

// Buffer gives an empty buffer for AskAfter's commands. It may be nil.
func (d *Domain) Buffer() []byte { return d.journal.buffer() }

// AskAfter is Ask, after some commands that it keeps, for results that nobody reads.
func (d *Domain) AskAfter(commands []byte, call int, args []wire.Value) Ticket {
	d.flush()
	d.commands = commands
	return d.Ask(call, args, nil)
}

// HasWork reports whether the domain was called since its last tick.
func (d *Domain) HasWork() bool { return len(d.commands) > 0 || d.called }

// Backlog is about the size in bytes of what the domain was sent since its last checkpoint, assets on their way included.
func (d *Domain) Backlog() int { return max(d.journal.bytes, d.unansweredBytes) }

// PutAsset hands the domain an asset, and keeps it for the domain's later endpoints.
func (d *Domain) PutAsset(id int64, data []byte) {
	d.flush()
	d.submit(putRequest(id, data), nil)
}

// DropAsset takes an asset back.
func (d *Domain) DropAsset(id int64) {
	d.flush()
	d.submit(dropRequest(id), nil)
}

// Tell sends the console's own commands to the present endpoint. They are no
// part of the game's state, so they aren't journaled, and go even while it is held.
func (d *Domain) Tell(packed []byte) {
	d.tell(wire.Request{Op: wire.OpCall, Call: wire.NoQuery, Data: packed})
}

func (d *Domain) tell(request wire.Request) *entry {
	e := &entry{Request: request}
	if d.endpoint != nil {
		d.send(e)
	}
	return e
}

// IsAnswered reports whether Wait would return at once.
func (t Ticket) IsAnswered() bool { return t.entry == nil || t.entry.committed }

// Wait returns when a request has been answered, by this endpoint or a later one.
func (d *Domain) Wait(ticket Ticket) error {
	for !ticket.IsAnswered() {
		if err := d.awaitNext(); err != nil {
			return err
		}
	}
	return nil
}

// Settle sends the waiting commands, and returns when every request has been answered.
func (d *Domain) Settle() error {
	d.flush()
	for len(d.unanswered) > 0 {
		if err := d.awaitNext(); err != nil {
			return err
		}
	}
	return nil
}

func (d *Domain) flush() {
	if len(d.commands) > 0 {
		d.Ask(wire.NoQuery, nil, nil)
	}
}

func (d *Domain) submit(request wire.Request, onResults func([]wire.Value) error) *entry {
	d.called = request.Query() == wire.NoQuery || d.Contract.Calls[request.Call].Name != contract.Tick
	e := d.journal.append(request, onResults)
	if d.Serving() {
		d.send(e)
	}
	return e
}

func (d *Domain) send(e *entry) {
	d.endpoint.Send(&e.Request)
	d.unanswered = append(d.unanswered, e)
	d.unansweredBytes += len(e.Data)
}

// clone copies values whose bytes lie in the VM's memory.
func clone(values []wire.Value) []wire.Value {
	values = slices.Clone(values)
	for i := range values {
		values[i].Bytes = slices.Clone(values[i].Bytes)
	}
	return values
}

// keep makes the values of a received message outlive the next one.
func keep(values []wire.Value) []wire.Value {
	values = slices.Clone(values)
	for i := range values {
		values[i].Bytes = wire.Keep(values[i].Bytes)
	}
	return values
}
