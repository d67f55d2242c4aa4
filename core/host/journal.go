package host

import (
	"slices"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A journal is all that it takes to rebuild a domain: its state at the last checkpoint, and the game's requests since.
//
// Applying the entries to the base, in order, always gives the domain's present state.
type journal struct {
	base    state
	entries []*entry
	// bytes is what the entries cost, which the domain limits.
	bytes int
	// seq is the last number given out. It goes on through checkpoints and games, so no two requests share one.
	seq uint64
	// spare holds the buffers of dropped entries, for the next commands.
	spare [][]byte
}

// An entry is a request on its way. One with Seq 0 is the console's own, outside the journal.
type entry struct {
	wire.Request
	// onResults is given the results when they first come, which are valid only during the call. It must
	// check them before it acts, since after a *wire.BadReply it is given those of the next plugin.
	onResults func([]wire.Value) error
	// committed says that a reply has taken effect. Replies to the same request, sent again, take none.
	committed bool
}

// size is what an entry costs the journal. The console limits assets apart.
func (e *entry) size() int {
	const overhead = 256
	size := overhead
	if e.Op == wire.OpCall {
		size += len(e.Data)
	}
	for _, arg := range e.Args {
		size += len(arg.Bytes)
	}
	return size
}

// append numbers a request and keeps it.
func (j *journal) append(request wire.Request, onResults func([]wire.Value) error) *entry {
	j.seq++
	request.Seq = j.seq
	e := &entry{Request: request, onResults: onResults}
	j.entries = append(j.entries, e)
	j.bytes += e.size()
	return e
}

// checkpoint folds into the base the entries up to the one whose reply told the plugin's state.
func (j *journal) checkpoint(reply *wire.Reply) {
	const mostSpares, largestSpare = 64, 4 * batchSize
	if reply.State == wire.StateChanged {
		j.base.checkpoint = wire.Keep(reply.Checkpoint)
	}
	covered := 0
	for ; covered < len(j.entries) && j.entries[covered].Seq <= reply.Seq; covered++ {
		e := j.entries[covered]
		j.bytes -= e.size()
		j.base.apply(&e.Request)
		if e.Op == wire.OpCall && e.Data != nil && cap(e.Data) <= largestSpare && len(j.spare) < mostSpares {
			j.spare = append(j.spare, e.Data[:0])
		}
	}
	j.entries = slices.Delete(j.entries, 0, covered)
}

// buffer gives an empty buffer for commands, or nil.
func (j *journal) buffer() (empty []byte) {
	if last := len(j.spare) - 1; last >= 0 {
		empty, j.spare = j.spare[last], j.spare[:last]
	}
	return empty
}

// firstUncommitted numbers the first request that no plugin has answered yet, or gives 0.
func (j *journal) firstUncommitted() uint64 {
	for _, e := range j.entries {
		if !e.committed {
			return e.Seq
		}
	}
	return 0
}

// clear forgets a game, and gives the requests that take a plugin which has served all of it back to its initial state.
func (j *journal) clear() []wire.Request {
	for _, e := range j.entries {
		j.base.apply(&e.Request)
	}
	requests := j.base.requestsTo(state{})
	j.base, j.entries, j.bytes = state{}, nil, 0
	return requests
}
