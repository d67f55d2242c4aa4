package host

import (
	"bytes"
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A state is a domain as of a checkpoint. Its byte slices never change, so copies share them.
type state struct {
	assets     map[int64][]byte
	checkpoint []byte
}

func putRequest(id int64, data []byte) wire.Request {
	return wire.Request{Op: wire.OpPutAsset, Args: []wire.Value{wire.Int(id)}, Data: data}
}

func dropRequest(id int64) wire.Request {
	return wire.Request{Op: wire.OpDropAsset, Args: []wire.Value{wire.Int(id)}}
}

func (s *state) apply(request *wire.Request) {
	switch request.Op {
	case wire.OpPutAsset:
		if s.assets == nil {
			s.assets = map[int64][]byte{}
		}
		s.assets[request.Args[0].Int] = request.Data
	case wire.OpDropAsset:
		delete(s.assets, request.Args[0].Int)
	}
}

func (s *state) snapshot() state { return state{maps.Clone(s.assets), s.checkpoint} }

// requestsTo gives the requests that take a plugin from this state to another.
func (s *state) requestsTo(target state) []wire.Request {
	var requests []wire.Request
	for _, id := range slices.Sorted(maps.Keys(s.assets)) {
		if _, stays := target.assets[id]; !stays {
			requests = append(requests, dropRequest(id))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(target.assets)) {
		// Equal is immediate for the same slice, which is the usual case.
		if held, has := s.assets[id]; !has || !bytes.Equal(held, target.assets[id]) {
			requests = append(requests, putRequest(id, target.assets[id]))
		}
	}
	return append(requests, wire.Request{Op: wire.OpRestore, Data: target.checkpoint})
}
