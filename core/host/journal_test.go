package host

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A model is a plugin whose checkpoint is every command byte that it has been sent.
type model struct {
	assets   map[int64]string
	commands []byte
}

func (m *model) serve(request wire.Request) {
	switch request.Op {
	case wire.OpPutAsset:
		m.assets[request.Args[0].Int] = string(request.Data)
	case wire.OpDropAsset:
		delete(m.assets, request.Args[0].Int)
	case wire.OpRestore:
		m.commands = slices.Clone(request.Data)
	case wire.OpCall:
		m.commands = append(m.commands, request.Data...)
	}
}

func TestJournalRebuildsThePresentStateAtEveryStep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var j journal
	live := model{assets: map[int64]string{}}
	// Replies lag behind, so a checkpoint covers only some of the entries.
	var replies []wire.Reply
	for step := range 2000 {
		request := wire.Request{Op: wire.OpCall, Data: append(j.buffer(), byte(step))}
		if id, kind := random.Int64N(4), random.IntN(4); kind == 0 {
			request = putRequest(id, []byte{byte(step)})
		} else if kind == 1 {
			request = dropRequest(id)
		}
		live.serve(request)
		seq := j.append(request, nil).Seq
		replies = append(replies, wire.Reply{Seq: seq, State: wire.StateChanged, Checkpoint: slices.Clone(live.commands)})
		if covered := random.IntN(len(replies)); random.IntN(3) == 0 {
			j.checkpoint(&replies[covered])
			replies = replies[covered+1:]
		}

		rebuilt, bytes := model{assets: map[int64]string{}}, 0
		for _, request := range new(state).requestsTo(j.base) {
			rebuilt.serve(request)
		}
		for _, e := range j.entries {
			rebuilt.serve(e.Request)
			bytes += e.size()
		}
		if !maps.Equal(rebuilt.assets, live.assets) || !slices.Equal(rebuilt.commands, live.commands) {
			t.Fatalf("step %d: rebuilt %v, want %v", step, rebuilt, live)
		}
		if len(j.entries) != len(replies) || j.bytes != bytes {
			t.Fatalf("step %d: %d entries of %d bytes, want %d of %d", step, len(j.entries), j.bytes, len(replies), bytes)
		}
	}
	for _, request := range j.clear() {
		live.serve(request)
	}
	if len(live.assets) > 0 || len(live.commands) > 0 || j.append(wire.Request{}, nil).Seq != 2001 {
		t.Errorf("a cleared journal leaves %v, and numbers from %d", live, j.seq)
	}
}
