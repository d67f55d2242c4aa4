package enlarge

import (
	"golang.org/x/sys/cpu"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

const (
	lanes          = 8
	maxVectorScale = 24
)

// sources[scale][i] is which of 8 pixels the i-th of their 8*scale copies is.
var sources = func() (table [maxVectorScale + 1][lanes * maxVectorScale]uint8) {
	for scale := range table {
		for i := range lanes * scale {
			table[scale][i] = uint8(i / scale)
		}
	}
	return table
}()

func row(target []uint32, pixels []gfx.Color, scale int) {
	if !cpu.X86.HasAVX2 || scale > maxVectorScale {
		rowPortable(target, pixels, scale)
		return
	}
	rowAVX2(&target[0], &pixels[0], len(pixels)/lanes, &sources[scale][0], scale)
}

//go:noescape
func rowAVX2(target *uint32, pixels *gfx.Color, groups int, sources *uint8, scale int)
