package tilemap

import (
	"cmp"
	"encoding/binary"
	"image"
	"maps"
	"math"
	"math/bits"
	"slices"
)

// The index and the levels are streams of signed varints, which @sdk:map reads in the same order as they are written here.
// A text is its length and its bytes, a float is an integer and a power of two, and a list starts with its length.

func (e *encoder) level(m *Map) {
	e.grid(m.Grid)
	e.points(m.Size, m.ParallaxOrigin)
	e.flags(m.Leftward, m.Upward)
	e.integers(int(m.Background))
	e.text(m.Class)
	e.properties(m.Properties)
	e.integers(m.EndID, len(m.Sheets))
	for _, each := range m.Sheets {
		e.integers(each.FirstID, each.Count, each.Columns, each.Image)
		e.points(each.Origin, each.Size, each.Stride, each.Offset, cmp.Or(each.Scaled, each.Size))
	}
	e.integers(len(m.Details))
	for _, id := range slices.Sorted(maps.Keys(m.Details)) {
		e.integers(id)
		e.detail(m.Details[id])
	}
	e.objects(m.Objects)
	e.integers(len(m.Layers))
	for _, each := range m.Layers {
		e.layer(each, *cmp.Or(each.Grid, &m.Grid))
	}
}

func (e *encoder) grid(g Grid) {
	e.integers(int(g.Orientation))
	e.points(g.Bounds.Min, g.Bounds.Size(), g.CellSize)
	e.integers(g.OriginX, g.HexSide)
	e.flags(g.ShiftsColumns, g.ShiftsEven)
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
		fraction, exponent := math.Frexp(Finite(value))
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

// cell writes a tile's id above four bits, of which the lowest three are the flags of the gfx calls.
func (e *encoder) cell(value Cell) {
	e.integers(value.Tile()<<4 | int(bits.Reverse32(uint32(value))&15))
}

func (e *encoder) properties(all []Property) {
	e.integers(len(all))
	for _, each := range all {
		e.text(each.Name, each.Text)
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

func (e *encoder) detail(tile Detail) {
	e.text(tile.Class)
	e.properties(tile.Properties)
	e.objects(tile.Shapes)
	e.integers(len(tile.Frames))
	for _, step := range tile.Frames {
		e.integers(step.Tile, step.Milliseconds)
	}
}

func (e *encoder) objects(all []Object) {
	e.integers(len(all))
	for _, each := range all {
		e.integers(each.ID, int(each.Shape))
		e.cell(each.Cell)
		e.text(each.Name, each.Class, each.Layer, each.Text, each.IID)
		e.floats(each.Corner.X, each.Corner.Y, each.Size.X, each.Size.Y, each.Rotation)
		e.flags(each.Visible)
		e.integers(len(each.Points))
		for _, vertex := range each.Points {
			e.floats(vertex.X, vertex.Y)
		}
		e.properties(each.Properties)
		for _, fraction := range []Point{each.Anchor, each.TileCorner, each.TileSize} {
			e.floats(fraction.X, fraction.Y)
		}
	}
}

func (e *encoder) layer(each *Layer, grid Grid) {
	e.integers(int(each.Kind), each.Members)
	e.text(each.Name, each.Path)
	e.flags(each.Visible)
	e.points(each.Offset)
	e.floats(each.Parallax.X, each.Parallax.Y)
	e.integers(each.Look.Alpha, int(each.Look.Tint), int(each.Look.Blend))
	e.properties(each.Properties)
	e.grid(grid)
	switch each.Kind {
	case ImageLayer:
		e.integers(each.Image)
		e.points(each.Source.Min, each.Source.Size(), each.ImageSize)
		e.flags(each.RepeatX, each.RepeatY)
	case ObjectLayer:
		e.integers(len(each.Shown))
		e.integers(each.Shown...)
	case TileLayer:
		e.cells(each.Chunks, grid.Bounds)
		e.integers(len(each.Pieces))
		for _, piece := range each.Pieces {
			e.integers(piece.Index)
			e.cell(piece.Cell)
			e.integers(piece.Offset.X, piece.Offset.Y, piece.Alpha)
		}
		e.integers(len(each.Values))
		e.integers(each.Values...)
		e.integers(len(each.Legend))
		for _, meaning := range each.Legend {
			e.integers(meaning.Value)
			e.text(meaning.Name)
			e.integers(int(meaning.Color))
		}
	}
}

// cells writes each run of filled cells as its length, the index of its first
// cell and the cells, and ends with a length of zero. Empty space costs nothing.
func (e *encoder) cells(chunks []Chunk, bounds image.Rectangle) {
	for _, part := range chunks {
		shown := part.Area.Intersect(bounds)
		for y := shown.Min.Y; y < shown.Max.Y; y++ {
			row := part.Cells[(y-part.Area.Min.Y)*part.Area.Dx()+shown.Min.X-part.Area.Min.X:][:shown.Dx()]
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
