package gfx

import (
	"cmp"
	"slices"
)

const (
	paletteCount = 256
	paletteRoom  = 256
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
	// changed says that a list has changed since the last checkpoint.
	changed bool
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
	p.lists[palette], p.changed = p.lists[palette][:0], true
	p.revisions[palette]++
}

func (c *Canvas) isPalette(palette int64) bool {
	if uint64(palette) >= paletteCount {
		c.odd("palette", "there is no palette %d (they are 0 to %d), so the call was ignored", palette, paletteCount-1)
		return false
	}
	return true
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
	p.lists[palette], p.changed = list, true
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
