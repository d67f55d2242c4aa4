package gfx

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

const (
	paletteCount      = 256
	paletteRoom       = 256
	checkpointVersion = 1
	checkpointEntry   = 5
)

type replacement struct{ from, to Color }

// palettes holds every palette as a sorted list, and the chosen one as a lookup table too.
type palettes struct {
	lists  [paletteCount][]replacement
	chosen uint8
	// revisions counts each list's changes.
	revisions [paletteCount]uint64
	// difference[from] is from^to, so that a fresh table of zeros replaces nothing.
	difference *[1 << 16]Color
	// checkpoint is the lists, encoded. It is nil after a change.
	checkpoint []byte
}

// Palette chooses the palette for the images drawn later in this frame.
func (c *Canvas) Palette(palette int64) {
	if c.isPalette(palette) {
		c.palettes.choose(uint8(palette))
	}
}

// Recolor makes a palette draw an image's pixels of one colour in another.
func (c *Canvas) Recolor(palette, from, to int64) {
	if c.isPalette(palette) && !c.palettes.set(uint8(palette), replacement{c.color(from), c.color(to)}) {
		c.odd("palette_full", "palette %d already replaces %d colours, so one more was ignored", palette, paletteRoom)
	}
}

// ResetPalette removes all of a palette's replacements.
func (c *Canvas) ResetPalette(palette int64) {
	if !c.isPalette(palette) {
		return
	}
	p := &c.palettes
	if uint8(palette) == p.chosen {
		p.toggleChosen()
	}
	p.lists[palette], p.checkpoint = p.lists[palette][:0], nil
	p.revisions[palette]++
}

func (c *Canvas) isPalette(palette int64) bool {
	if uint64(palette) >= paletteCount {
		c.odd("palette", "there is no palette %d (they are 0 to %d), so the call was ignored", palette, paletteCount-1)
		return false
	}
	return true
}

// Checkpoint encodes the palettes as the contract says. The caller must not change the result.
func (c *Canvas) Checkpoint() []byte {
	p := &c.palettes
	if p.checkpoint != nil {
		return p.checkpoint
	}
	encoded := []byte{checkpointVersion}
	for palette, list := range p.lists {
		for _, entry := range list {
			encoded = append(encoded, uint8(palette))
			encoded = binary.LittleEndian.AppendUint16(encoded, uint16(entry.from))
			encoded = binary.LittleEndian.AppendUint16(encoded, uint16(entry.to))
		}
	}
	if len(encoded) == 1 {
		encoded = encoded[:0]
	}
	p.checkpoint = encoded
	return encoded
}

// Restore replaces the palettes with a checkpoint's, and starts a frame. A bad checkpoint changes nothing.
func (c *Canvas) Restore(checkpoint []byte) error {
	var restored palettes
	if len(checkpoint) > 0 {
		if checkpoint[0] != checkpointVersion {
			return fmt.Errorf("the checkpoint has version %d, and this build reads version %d", checkpoint[0], checkpointVersion)
		}
		if len(checkpoint[1:])%checkpointEntry != 0 {
			return errors.New("the checkpoint ends in the middle of a replacement")
		}
		for entry := range slices.Chunk(checkpoint[1:], checkpointEntry) {
			from, to := binary.LittleEndian.Uint16(entry[1:]), binary.LittleEndian.Uint16(entry[3:])
			if !restored.set(entry[0], replacement{Color(from), Color(to)}) {
				return fmt.Errorf("the checkpoint's palette %d has over %d replacements", entry[0], paletteRoom)
			}
		}
	}
	c.palettes, c.variants = restored, variants{}
	c.StartFrame()
	return nil
}

// set adds, changes or removes a replacement. It reports whether there was room.
func (p *palettes) set(palette uint8, entry replacement) bool {
	list := p.lists[palette]
	index, found := slices.BinarySearchFunc(list, entry.from, func(other replacement, from Color) int {
		return cmp.Compare(other.from, from)
	})
	switch {
	case found && list[index] == entry, !found && entry.from == entry.to:
		return true
	case entry.from == entry.to:
		list = slices.Delete(list, index, index+1)
	case found:
		list[index] = entry
	case len(list) < paletteRoom:
		list = slices.Insert(list, index, entry)
	default:
		return false
	}
	p.lists[palette], p.checkpoint = list, nil
	p.revisions[palette]++
	if p.difference == nil {
		p.difference = new([1 << 16]Color)
	}
	if palette == p.chosen {
		p.difference[entry.from] = entry.from ^ entry.to
	}
	return true
}

func (p *palettes) choose(palette uint8) {
	if palette != p.chosen {
		p.toggleChosen()
		p.chosen = palette
		p.toggleChosen()
	}
}

// toggleChosen writes the chosen palette into the lookup table, or takes it out again.
func (p *palettes) toggleChosen() {
	for _, entry := range p.lists[p.chosen] {
		p.difference[entry.from] ^= entry.from ^ entry.to
	}
}

// recolors reports whether the chosen palette replaces any colour.
func (p *palettes) recolors() bool { return len(p.lists[p.chosen]) > 0 }

func (p *palettes) apply(pixels []Color) {
	if !p.recolors() {
		return
	}
	difference := p.difference
	for i, pixel := range pixels {
		pixels[i] = pixel ^ difference[pixel]
	}
}
