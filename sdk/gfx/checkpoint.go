package gfx

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
)

const (
	// A game that has made no canvas keeps the first version, which every plugin reads.
	palettesVersion  = 1
	canvasesVersion  = 2
	replacementBytes = 5
	// A checkpoint with this many pixels costs more than a frame's calls do to keep.
	largeCheckpointPixels = 64 * 64
)

var le = binary.LittleEndian

// Changed implements [plugin.LargeState].
func (c *Canvas) Changed() (changed, large bool) {
	return c.palettes.changed || c.canvases.changed, c.canvases.pixels >= largeCheckpointPixels
}

// Checkpoint encodes the palettes and the canvases as the contract says. The result is valid until the next one.
func (c *Canvas) Checkpoint() []byte {
	encoded := append(c.checkpoint[:0], palettesVersion)
	if t := &c.canvases; t.made > 0 {
		encoded[0] = canvasesVersion
		encoded = le.AppendUint32(le.AppendUint32(encoded, uint32(t.made)), uint32(len(t.byID)))
		for _, id := range slices.Sorted(maps.Keys(t.byID)) {
			encoded = append(le.AppendUint64(encoded, uint64(id)), colorBytes(t.byID[id].Pixels)...)
			encoded = append(encoded, t.byID[id].Alpha...)
		}
	}
	for palette, list := range c.palettes.lists {
		for _, entry := range list {
			encoded = le.AppendUint16(le.AppendUint16(append(encoded, uint8(palette)), uint16(entry.from)), uint16(entry.to))
		}
	}
	c.checkpoint, c.palettes.changed, c.canvases.changed = encoded, false, c.offscreen != nil
	if len(encoded) == 1 {
		return encoded[:0]
	}
	return encoded
}

// Restore replaces the palettes and the canvases with a checkpoint's, and starts a frame. A bad checkpoint changes nothing.
func (c *Canvas) Restore(checkpoint []byte) (err error) {
	var restored palettes
	var canvases canvasTable
	if len(checkpoint) > 0 {
		version, rest := checkpoint[0], checkpoint[1:]
		switch version {
		case palettesVersion:
		case canvasesVersion:
			rest, err = canvases.decode(rest)
		default:
			err = fmt.Errorf("the checkpoint has version %d, and this build reads up to version %d", version, canvasesVersion)
		}
		if err == nil {
			err = restored.decode(rest)
		}
		if err != nil {
			return err
		}
	}
	restored.changed = false
	c.palettes, c.canvases, c.variants = restored, canvases, variants{}
	c.StartFrame()
	return nil
}

func (t *canvasTable) decode(encoded []byte) (rest []byte, err error) {
	cutShort := errors.New("the checkpoint ends in the middle of its canvases")
	if len(encoded) < 8 {
		return nil, cutShort
	}
	if t.made, rest = int64(le.Uint32(encoded)), encoded[8:]; t.made > maxCanvasSerial {
		return nil, fmt.Errorf("the checkpoint has made %d canvases, over the limit", t.made)
	}
	var lastSerial int64
	for range le.Uint32(encoded[4:]) {
		if len(rest) < 8 {
			return nil, cutShort
		}
		id := int64(le.Uint64(rest))
		width, height := canvasSize(id)
		if id>>32 <= lastSerial || id>>32 > t.made || !isCanvasSize(width, height) || !t.hasRoom(width*height) {
			return nil, fmt.Errorf("the checkpoint's canvas %#x is out of order, or over a limit", id)
		}
		if lastSerial, rest = id>>32, rest[8:]; int64(len(rest)) < 3*width*height {
			return nil, cutShort
		}
		canvas := t.add(id)
		rest = rest[copy(colorBytes(canvas.Pixels), rest):]
		rest = rest[copy(canvas.Alpha, rest):]
	}
	return rest, nil
}

func (p *palettes) decode(encoded []byte) error {
	if len(encoded)%replacementBytes != 0 {
		return errors.New("the checkpoint ends in the middle of a replacement")
	}
	for entry := range slices.Chunk(encoded, replacementBytes) {
		if !p.set(entry[0], replacement{Color(le.Uint16(entry[1:])), Color(le.Uint16(entry[3:]))}) {
			return fmt.Errorf("the checkpoint's palette %d has over %d replacements", entry[0], paletteRoom)
		}
	}
	return nil
}
