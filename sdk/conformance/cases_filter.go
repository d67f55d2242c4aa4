package conformance

import (
	"bytes"
	"fmt"
	"math/rand/v2"

	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// frameSizes gives the bytes in a frame, by the domain of each filter contract.
var frameSizes = map[string]int{"gfx" + contract.FilterSuffix: gfx.FrameSize, "audio" + contract.FilterSuffix: 4 * audio.FrameSamples}

// filterCases has no reference: a filter may make anything of a frame.
func filterCases(size int) []testCase {
	noise := func(seed byte) []byte {
		frame := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(frame) // it never fails
		return frame
	}
	filled := func(low, high byte) []byte { return bytes.Repeat([]byte{low, high}, size/2) }
	return []testCase{
		{name: startCase, rule: "it greets, activates, and gives a frame for a frame", probe: func(p *probe) { p.filter(0, noise(0)) }},
		{name: "shutdown", rule: "it ends by itself, and well, when the connection closes", probe: func(p *probe) {
			p.filter(0, noise(0))
			p.check(p.instance.Stop())
		}},
		{name: "extremes", rule: "no picture or sound makes it fail, or give a frame of another size", probe: func(p *probe) {
			for frame := range 120 {
				p.filter(int64(frame), [][]byte{filled(0, 0), filled(0xFF, 0xFF), filled(0xFF, 0x7F), filled(0, 0x80), noise(byte(frame))}[frame%5])
			}
		}},
		{name: "any-frame", rule: "it joins a game at any frame, and goes on when the numbers jump", probe: func(p *probe) {
			for _, frame := range []int64{1 << 40, 1<<40 + 1, 0, 7} {
				p.filter(frame, noise(1))
			}
		}},
		{name: "passes-something", rule: "what it gives depends on what it is given", probe: func(p *probe) {
			other := p.another()
			defer other.close()
			for frame := range 120 {
				if !bytes.Equal(p.filter(int64(frame), noise(byte(frame))), other.filter(int64(frame), filled(0, 0))) {
					return
				}
			}
			p.fail("two seconds of noise gave the same as two seconds of zeros")
		}},
	}
}

func (p *probe) filter(frame int64, input []byte) []byte {
	output := p.query(nil, contract.Tick, wire.Int(frame), wire.Bytes(input))[0].Bytes
	if len(output) != len(input) {
		p.fail(fmt.Sprintf("it gave %d bytes for a frame of %d", len(output), len(input)))
	}
	return output
}
