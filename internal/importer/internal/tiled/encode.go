package tiled

import (
	"encoding/binary"
	"image"
	"maps"
	"math"
	"slices"
)

// A payload is the magic and then a stream of signed varints, which @sdk:map
// reads in the same order as it is written here. A text is its length and its
// bytes, a float is an integer and a power of two, and a list starts with its length.
const (
	magic   = "PMAP"
	version = 1
)

// Link makes a payload from a map's encoding and the asset ids of its Images.
// The two are apart because ids change whenever an asset is added, and the map
// needn't be read again for that.
func Link(encoded []byte, imageIDs []int64) []byte {
	e := encoder{[]byte(magic)}
	e.integers(version, len(imageIDs))
	for _, id := range imageIDs {
		e.integers(int(id))
	}
	return append(e.data, encoded...)
}

// Encode writes everything but the ids of the images.
func (m *Map) Encode() []byte {
	var e encoder
	e.points(m.bounds.Min, m.bounds.Size(), m.cellSize, m.parallaxOrigin)
	e.flags(m.leftward, m.upward)
	e.integers(int(m.background))
	e.text(m.class)
	e.properties(m.properties)

	var sheets []sheet
	details := map[int]detail{}
	for _, set := range m.tilesets {
		sheets = append(sheets, set.sheets...)
		maps.Copy(details, set.details)
	}
	e.integers(m.endID(), len(sheets))
	for _, each := range sheets {
		e.integers(each.firstID, each.count, each.columns, each.image)
		e.points(each.origin, each.size, each.stride, each.offset)
	}
	e.integers(len(details))
	for _, id := range slices.Sorted(maps.Keys(details)) {
		e.integers(id)
		e.detail(details[id])
	}
	e.integers(len(m.layers))
	for _, each := range m.layers {
		e.layer(each, m.bounds)
	}
	e.objects(m.objects)
	return e.data
}

type encoder struct{ data []byte }

func (e *encoder) integers(values ...int) {
	for _, value := range values {
		e.data = binary.AppendVarint(e.data, int64(value))
	}
}

func (e *encoder) flags(values ...bool) {
	for _, value := range values {
		if value {
			e.integers(1)
		} else {
			e.integers(0)
		}
	}
}

func (e *encoder) points(values ...image.Point) {
	for _, value := range values {
		e.integers(value.X, value.Y)
	}
}

func (e *encoder) floats(values ...float64) {
	const mantissaBits = 53
	for _, value := range values {
		fraction, exponent := math.Frexp(finite(value))
		mantissa := int64(math.Ldexp(fraction, mantissaBits))
		for exponent -= mantissaBits; exponent < 0 && mantissa%2 == 0; exponent++ {
			mantissa /= 2
		}
		e.data = binary.AppendVarint(e.data, mantissa)
		e.integers(exponent)
	}
}

func (e *encoder) text(values ...string) {
	for _, value := range values {
		e.integers(len(value))
		e.data = append(e.data, value...)
	}
}

func (e *encoder) cell(value cell) {
	const flipBits = 3
	e.integers(value.tile()<<flipBits | value.flips())
}

func (e *encoder) properties(all []property) {
	e.integers(len(all))
	for _, each := range all {
		e.text(each.name, each.text)
		integer, isInteger := each.integer()
		if e.flags(isInteger); isInteger {
			e.data = binary.AppendVarint(e.data, integer)
		}
		float, isFloat := each.float()
		if e.flags(isFloat); isFloat {
			e.floats(float)
		}
	}
}

func (e *encoder) detail(tile detail) {
	e.text(tile.class)
	e.properties(tile.properties)
	e.objects(tile.shapes)
	e.integers(len(tile.frames))
	for _, step := range tile.frames {
		e.integers(step.tile, step.milliseconds)
	}
}

func (e *encoder) objects(all []object) {
	e.integers(len(all))
	for _, each := range all {
		e.integers(each.id, int(each.shape))
		e.cell(each.cell)
		e.text(each.name, each.class, each.layer, each.text)
		e.floats(each.corner.X, each.corner.Y, each.size.X, each.size.Y, each.rotation)
		e.flags(each.visible)
		e.integers(len(each.points))
		for _, vertex := range each.points {
			e.floats(vertex.X, vertex.Y)
		}
		e.properties(each.properties)
	}
}

func (e *encoder) layer(each *layer, bounds image.Rectangle) {
	e.integers(int(each.kind), each.members)
	e.text(each.name, each.path)
	e.flags(each.visible)
	e.points(each.offset)
	e.floats(each.parallax.X, each.parallax.Y)
	e.properties(each.properties)
	switch each.kind {
	case imageLayer:
		e.integers(each.image)
		e.points(each.imageSize)
		e.flags(each.repeatX, each.repeatY)
	case tileLayer:
		e.cells(each.chunks, bounds)
	}
}

// cells writes each run of filled cells as its length, the index of its first
// cell and the cells, and ends with a length of zero. Empty space costs nothing.
func (e *encoder) cells(chunks []chunk, bounds image.Rectangle) {
	for _, part := range chunks {
		shown := part.area.Intersect(bounds)
		for y := shown.Min.Y; y < shown.Max.Y; y++ {
			row := part.cells[(y-part.area.Min.Y)*part.area.Dx()+shown.Min.X-part.area.Min.X:][:shown.Dx()]
			for start := 0; start < len(row); start++ {
				length := slices.Index(row[start:], 0)
				if length < 0 {
					length = len(row) - start
				}
				if length > 0 {
					e.integers(length, (y-bounds.Min.Y)*bounds.Dx()+shown.Min.X-bounds.Min.X+start)
				}
				for _, value := range row[start : start+length] {
					e.cell(value)
				}
				start += length
			}
		}
	}
	e.integers(0)
}
