package tilemap

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"slices"
)

// A payload is the magic, the version, a little-endian u32 with the size of the index, the index, and the levels end to
// end. So a game reads only the level that it wants. The index is the ids of the images, and then each level's entry.
const (
	header = "PMAP\x04" // version 2, as a varint
	// MaxLevels is the most levels in a world.
	MaxLevels = 4096
	maxBodies = 64 << 20
)

var errTooLarge = fmt.Errorf("its levels take more than the limit of %d MiB; split it", maxBodies>>20)

// World gathers an asset's levels. The zero value is empty.
type World struct {
	// Images are the pictures that the levels draw from.
	Images []Image
	// Warnings name what the editor shows and the console can't.
	Warnings []string
	// LayerNames has the names and the paths of all the layers.
	LayerNames []string
	// HasEffects says that drawing the layers takes more than plain blits.
	HasEffects bool
	Levels     []Level

	bodies        encoder
	images        map[Image]int
	warned, named map[string]bool
}

// Level is a map's entry in its world.
type Level struct {
	Name, ID   string
	Place      image.Rectangle
	Depth      int
	Neighbours []Neighbour

	size int // of its body
}

// Neighbour is a level beside another. Direction is as LDtk writes it, such as "n" or "se".
type Neighbour struct{ Name, Direction string }

// AddImage gives an image's index among the Images.
func (w *World) AddImage(wanted Image) int {
	index, known := w.images[wanted]
	if !known {
		if index = len(w.Images); w.images == nil {
			w.images = map[Image]int{}
		}
		w.images[wanted], w.Images = index, append(w.Images, wanted)
	}
	return index
}

func addOnce(list *[]string, seen *map[string]bool, text string) {
	if *seen == nil {
		*seen = map[string]bool{}
	}
	if !(*seen)[text] {
		(*seen)[text], *list = true, append(*list, text)
	}
}

// Warn adds a warning, once.
func (w *World) Warn(format string, args ...any) {
	addOnce(&w.Warnings, &w.warned, fmt.Sprintf(format, args...))
}

// Add adds a level, whose Place gets the map's size if it has none. It is encoded at once, so only one is held at a time.
func (w *World) Add(level Level, m *Map) error {
	if m.Size = cmp.Or(m.Size, m.PixelSize()); level.Place.Empty() {
		level.Place.Max = level.Place.Min.Add(m.Size)
	}
	start := len(w.bodies.data)
	w.bodies.level(m)
	if level.size = len(w.bodies.data) - start; len(w.bodies.data) > maxBodies {
		return errTooLarge
	}
	w.Levels = append(w.Levels, level)
	w.HasEffects = w.HasEffects || m.Orientation == Hexagonal
	for _, each := range m.Layers {
		addOnce(&w.LayerNames, &w.named, each.Name)
		addOnce(&w.LayerNames, &w.named, each.Path)
		w.HasEffects = w.HasEffects || each.Look != PlainLook && each.Kind != ObjectLayer && each.Kind != GroupLayer ||
			slices.ContainsFunc(each.Pieces, func(p Piece) bool { return p.Alpha != PlainLook.Alpha }) ||
			slices.ContainsFunc(each.Legend, func(m Meaning) bool { return m.Color >= 0 })
	}
	return nil
}

// Encode writes everything but the ids of the images, which Link adds. The two are apart because ids change whenever
// an asset is added, and the map needn't be read again for that.
func (w *World) Encode() []byte {
	e := encoder{make([]byte, 4)}
	e.integers(len(w.Levels))
	start := 0
	for _, level := range w.Levels {
		e.text(level.Name, level.ID)
		e.points(level.Place.Min, level.Place.Size())
		e.integers(level.Depth, len(level.Neighbours))
		for _, each := range level.Neighbours {
			e.text(each.Name, each.Direction)
		}
		e.integers(start, level.size)
		start += level.size
	}
	binary.LittleEndian.PutUint32(e.data, uint32(len(e.data)-4))
	return append(e.data, w.bodies.data...)
}

// Link makes a payload from a world's encoding and the asset ids of its Images.
func Link(encoded []byte, imageIDs []int64) []byte {
	var ids encoder
	ids.integers(len(imageIDs))
	for _, id := range imageIDs {
		ids.integers(int(id))
	}
	indexSize := binary.LittleEndian.Uint32(encoded) + uint32(len(ids.data))
	return slices.Concat(binary.LittleEndian.AppendUint32([]byte(header), indexSize), ids.data, encoded[4:])
}
