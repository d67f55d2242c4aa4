package plugin

import (
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// BindFilter gives the handler of a filter of gfx or audio, whose frames have a size. What change returns is valid until its
// next call. A filter has no checkpoint: a new process starts afresh. gfx.NewFilter and audio.NewFilter are the typed ways to it.
func BindFilter(domain string, size int, change func(input []byte) []byte) Handler {
	return Handler{Contract: contract.Filter(domain), State: Stateless{}, Command: func(int, wire.Packed) {},
		Query: func(_ int, args []wire.Value) []wire.Value {
			if len(args[1].Bytes) != size {
				return args[1:]
			}
			return []wire.Value{wire.Bytes(change(args[1].Bytes))}
		}}
}
