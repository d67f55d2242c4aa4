package host

import (
	"fmt"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Domain is one contract, and whichever process serves it now.
type Domain struct {
	Site
	// Index is the domain's place in Host.Domains.
	Index int
	// Needs lists the game's calls, which any plugin must serve beside the console's.
	Needs []int
	// Exact refuses plugins that declare themselves approximate.
	Exact bool
	// Trace, if set, is given each of the game's requests with its reply, once.
	Trace func(*wire.Request, *wire.Reply)
	// Busy adds up the time that plugins have spent on requests.
	Busy time.Duration
	// Restarts counts the processes started because of a Panic.
	Restarts int

	host    *Host
	plugins []Plugin // the one in use, then its fallbacks
	crashes crashLog
	process *Process // nil from a Panic until the next one starts
	// held keeps the journal from a new process, until Resume.
	held bool
	// released says that the device is a successor's to take.
	released bool

	state        state
	journal      []*entry // the game's requests since the checkpoint
	journalBytes int
	seq          uint64
	called       bool // since the last tick

	commands        []byte   // not yet sent
	spare           [][]byte // buffers for commands
	unanswered      []*entry // sent to this process, oldest first
	unansweredBytes int
}

// An entry is a request on its way. One with Seq 0 is the console's own, outside the journal.
type entry struct {
	wire.Request
	// onResults is given the results when they first come, which are valid only during the call.
	onResults func([]wire.Value) error
	committed bool
}

// A Ticket stands for a request whose reply can be waited for later.
type Ticket struct{ entry *entry }

const (
	// batchSize is when commands are sent on, so that the plugin works beside the VM.
	batchSize = 32 << 10
	// journalLimit is two frames of the 64 MiB that one frame may send, and a margin.
	journalLimit  = 160 << 20
	entryOverhead = 256
)

// Plugin gives the plugin in use.
func (d *Domain) Plugin() Plugin { return d.plugins[0] }

// Process gives the process that serves the domain, or nil after a Panic.
func (d *Domain) Process() *Process { return d.process }

// Serving reports whether the domain has a process that is given the game's calls.
func (d *Domain) Serving() bool { return d.process != nil && !d.held }

// Commands takes packed commands, which it copies.
func (d *Domain) Commands(packed []byte) error {
	if d.commands == nil && len(d.spare) > 0 {
		d.commands, d.spare = d.spare[len(d.spare)-1], d.spare[:len(d.spare)-1]
	}
	if d.commands = append(d.commands, packed...); len(d.commands) < batchSize {
		return nil
	}
	d.flush()
	return d.pump(0)
}

// Query sends the waiting commands and a query, and waits for its results.
func (d *Domain) Query(call int, args ...wire.Value) ([]wire.Value, error) {
	if d.journalBytes > journalLimit {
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
	request := wire.Request{Op: wire.OpCall, Call: call, Args: clone(args), Data: d.commands}
	d.commands = nil
	return Ticket{d.submit(request, onResults)}
}

// HasWork reports whether the domain was called since its last tick.
func (d *Domain) HasWork() bool { return len(d.commands) > 0 || d.called }

// Backlog is about the size in bytes of what the domain was sent since its last checkpoint, assets on their way included.
func (d *Domain) Backlog() int { return max(d.journalBytes, d.unansweredBytes) }

// PutAsset hands the domain an asset, and keeps it for the domain's later processes.
func (d *Domain) PutAsset(id int64, data []byte) {
	d.flush()
	d.submit(putRequest(id, data), nil)
}

// DropAsset takes an asset back.
func (d *Domain) DropAsset(id int64) {
	d.flush()
	d.submit(dropRequest(id), nil)
}

// Tell sends the console's own commands to the present process. They are no
// part of the game's state, so they aren't journaled, and go even while it is held.
func (d *Domain) Tell(packed []byte) {
	if d.process != nil {
		d.send(&entry{Request: wire.Request{Op: wire.OpCall, Call: wire.NoQuery, Data: packed}})
	}
}

// Wait returns when a request has been answered, by this process or a later one.
func (d *Domain) Wait(ticket Ticket) error {
	for ticket.entry != nil && !ticket.entry.committed {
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
	d.seq++
	request.Seq = d.seq
	d.called = request.Query() == wire.NoQuery || d.Contract.Calls[request.Call].Name != contract.Tick
	e := &entry{Request: request, onResults: onResults}
	d.journal = append(d.journal, e)
	d.journalBytes += e.size()
	if d.Serving() {
		d.send(e)
	}
	return e
}

// size is what an entry costs the journal. The console limits assets apart.
func (e *entry) size() int {
	size := entryOverhead
	if e.Op == wire.OpCall {
		size += len(e.Data)
	}
	for _, arg := range e.Args {
		size += len(arg.Bytes)
	}
	return size
}

func (d *Domain) send(e *entry) {
	d.process.Send(&e.Request)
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
