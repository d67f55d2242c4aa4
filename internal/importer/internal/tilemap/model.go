// Package tilemap is what Tiled's and LDtk's files are turned into, and writes the payload that the library module
// @sdk:map reads. An asset is a World of levels, and a lone map is a world of one.
package tilemap

import (
	"fmt"
	"image"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"
)

const (
	// MaxCells bounds the cells of all of a level's layers together. A game spends eight bytes of its heap on each.
	MaxCells = 1 << 24
	// MaxTiles bounds the ids of tiles.
	MaxTiles = 1 << 20
	// MaxElements bounds a file's tags or objects, which are far larger in memory than on disk.
	MaxElements = 1 << 20
	// MaxCoordinate keeps every product of sizes and places far from overflow.
	MaxCoordinate = 1 << 24
	maxTileSide   = 4096
)

// ErrTooManyCells refuses a level past MaxCells.
var ErrTooManyCells = fmt.Errorf("the map's layers have more than the limit of %d cells together", MaxCells)

// Project gives a map the files that it refers to, by their paths in the project.
type Project interface {
	// Locate gives a path as the project spells it.
	Locate(path string) string
	ReadFile(path string) ([]byte, error)
	// ReadPart is ReadFile for a file that is nothing by itself, such as a tileset.
	ReadPart(path string) ([]byte, error)
	ListFolder(path string) ([]string, error)
	ImageSize(path string) (image.Point, error)
}

// Resolve gives the path in the project of a file that another refers to.
func Resolve(project Project, from, reference string) (string, error) {
	slashed := strings.ReplaceAll(reference, `\`, "/")
	resolved := path.Join(path.Dir(from), slashed)
	if path.IsAbs(slashed) || strings.Contains(slashed, ":/") || !fs.ValidPath(resolved) {
		return "", fmt.Errorf("%q is outside the project; move it in, and choose it again in the editor", reference)
	}
	return project.Locate(resolved), nil
}

// Orientation is how cells lie beside each other.
type Orientation int

// These are in the order of MapOrientation in @sdk:map.
const (
	Orthogonal Orientation = iota
	Isometric
	Staggered
	Hexagonal
)

// Grid is where a layer's cells are.
type Grid struct {
	Orientation Orientation
	Bounds      image.Rectangle // in cells
	CellSize    image.Point
	// OriginX is the top corner of an isometric map's cell (0, 0).
	OriginX int
	// Every other column, or else row, is shifted: the even ones, or else the odd. HexSide is a hexagon's straight edge.
	ShiftsColumns, ShiftsEven bool
	HexSide                   int
}

// Map is a level with every reference resolved.
type Map struct {
	Grid
	Size             image.Point // in pixels, or zero if it follows from the grid
	Class            string
	Leftward, Upward bool // the order in which cells are drawn
	ParallaxOrigin   image.Point
	Background       int64 // 0xRRGGBB, or -1
	Properties       []Property
	Layers           []*Layer // in drawing order, a group before its members
	Objects          []Object
	Sheets           []Sheet
	Details          map[int]Detail
	EndID            int // one past the highest id of a tile
}

// Image is a picture of the project, with the colour, if any, that is cut out of it.
type Image struct {
	Path           string
	HasTransparent bool
	Transparent    int64 // 0xRRGGBB
}

// Sheet is a run of tiles cut from one image. A collection has a sheet for each tile.
type Sheet struct {
	FirstID, Count, Columns int
	Image                   int
	Origin, Size, Stride    image.Point
	Offset                  image.Point
	Scaled                  image.Point // the size at which a cell shows a tile, if not its own
}

// Detail is what a tileset says about one tile beyond its pixels.
type Detail struct {
	Class      string
	Properties []Property
	Frames     []Frame
	Shapes     []Object
}

// Frame is a step of an animated tile.
type Frame struct{ Tile, Milliseconds int }

// LayerKind is what a layer holds.
type LayerKind int

// These are in the order of MapLayerKind in @sdk:map.
const (
	TileLayer LayerKind = iota
	ImageLayer
	ObjectLayer
	GroupLayer
)

// Blend is in the order of the gfx contract's enum.
type Blend int

// The blends.
const (
	Normal Blend = iota
	Add
	Multiply
)

// Look is how a layer is blended, with its groups' part in that.
type Look struct {
	Alpha int
	Tint  int64
	Blend Blend
}

// PlainLook changes nothing.
var PlainLook = Look{Alpha: 255, Tint: 0xFFFFFF}

// Alpha turns an opacity of 0 to 1 into 0 to 255.
func Alpha(opacity float64) int { return int(math.Round(255 * max(0, min(Finite(opacity), 1)))) }

// Layer is a layer of any kind.
type Layer struct {
	Kind       LayerKind
	Name, Path string
	Visible    bool
	Members    int // how many of the layers that follow are inside this one
	Offset     image.Point
	Parallax   Point
	Look       Look
	Properties []Property

	// Grid is set if it is not the map's.
	Grid   *Grid
	Chunks []Chunk
	// Pieces are drawn in place of the chunks, in their order, where tiles are stacked, shifted or faint.
	Pieces []Piece
	// Values has a number for each cell of an IntGrid layer.
	Values []int
	Legend []Meaning

	Image            int
	Source           image.Rectangle
	ImageSize        image.Point // as it is shown
	RepeatX, RepeatY bool

	// Shown has the indices of an object layer's tile objects, in drawing order.
	Shown []int
}

// Chunk is a rectangle of cells.
type Chunk struct {
	Area  image.Rectangle
	Cells []Cell
}

// Piece is one of the tiles in the cell with this index.
type Piece struct {
	Index  int
	Cell   Cell
	Offset image.Point
	Alpha  int
}

// Meaning is what a value of an IntGrid layer stands for. Its cells are painted in the Color, unless that is -1.
type Meaning struct {
	Value int
	Name  string
	Color int64
}

// Cell is a tile's id with Tiled's flip bits on top.
type Cell uint32

// On a hexagonal map, the last two turn a tile by 60 and by 120 degrees.
const (
	FlippedAcrossX Cell = 1 << (31 - iota)
	FlippedAcrossY
	FlippedDiagonally
	RotatedHexagon
)

// Tile gives the id.
func (c Cell) Tile() int { return int(c & (RotatedHexagon - 1)) }

// Shape is an object's outline.
type Shape int

// These are in the order of MapShape in @sdk:map.
const (
	RectangleShape Shape = iota
	PointShape
	EllipseShape
	CapsuleShape
	PolygonShape
	PolylineShape
	TextShape
	TileShape
)

// Object is an object of Tiled's, or an entity of LDtk's.
type Object struct {
	ID                      int
	Name, Class, Layer, IID string
	Shape                   Shape
	Corner, Size            Point
	Rotation                float64
	Cell                    Cell
	Visible                 bool
	Text                    string
	Points                  []Point
	Properties              []Property
	// The tile turns about the Anchor, and covers the rectangle at TileCorner. All three are fractions of the Size.
	Anchor, TileCorner, TileSize Point
}

// Point is a place or a size.
type Point struct{ X, Y float64 }

// Pixels rounds a place to the pixel at which an editor shows it.
func Pixels(x, y float64) image.Point {
	round := func(value float64) int {
		return int(math.Floor(max(-MaxCoordinate, min(Finite(value), MaxCoordinate)) + 0.5))
	}
	return image.Pt(round(x), round(y))
}

// Finite gives 0 for what is not a number.
func Finite(value float64) float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return 0
	}
	return value
}

// CheckTileSize refuses a cell or a tile that is empty or huge.
func CheckTileSize(width, height int) error {
	if min(width, height) < 1 || max(width, height) > maxTileSide {
		return fmt.Errorf("tiles are %d x %d pixels, and each side must be 1 to %d", width, height, maxTileSide)
	}
	return nil
}

// WithinLimits holds numbers to MaxCoordinate.
func WithinLimits(coordinates ...int) bool {
	return slices.Min(coordinates) >= -MaxCoordinate && slices.Max(coordinates) <= MaxCoordinate
}

// PixelSize gives the size of the rectangle around the cells.
func (g Grid) PixelSize() image.Point {
	count, cell := g.Bounds.Size(), g.CellSize
	// shifted measures across the shifted lines, and along them.
	shifted := func(lines, length, across, along int) (int, int) {
		tip := (across&^1 - g.HexSide) / 2
		return lines*(tip+g.HexSide) + tip, length*(along&^1) + min(lines-1, 1)*(along/2)
	}
	switch {
	case g.Bounds.Empty():
		return image.Point{}
	case g.Orientation == Orthogonal:
		return image.Pt(count.X*cell.X, count.Y*cell.Y)
	case g.Orientation == Isometric:
		return cell.Mul(count.X + count.Y).Div(2)
	case g.ShiftsColumns:
		return image.Pt(shifted(count.X, count.Y, cell.X, cell.Y))
	}
	height, width := shifted(count.Y, count.X, cell.Y, cell.X)
	return image.Pt(width, height)
}
