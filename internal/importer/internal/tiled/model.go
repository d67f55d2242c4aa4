package tiled

import (
	"image"
	"math"
)

// Map is a map with every reference resolved.
type Map struct {
	// Images are the pictures that the map draws from.
	Images []Image
	// Warnings name what Tiled shows and the console can't.
	Warnings []string

	class            string
	bounds           image.Rectangle // in cells
	cellSize         image.Point
	leftward, upward bool // the order in which cells are drawn
	parallaxOrigin   image.Point
	background       int64 // 0xRRGGBB, or -1
	properties       []property
	layers           []*layer // in drawing order, a group before its members
	objects          []object
	tilesets         []*tileset // by ascending first id
}

// Image is a PNG of the project, with the colour, if any, that is cut out of it.
type Image struct {
	Path           string
	HasTransparent bool
	Transparent    int64 // 0xRRGGBB
}

// sheet is a run of tiles cut from one image. A collection has a sheet for each tile.
type sheet struct {
	firstID, count, columns int
	image                   int
	origin, size, stride    image.Point
	offset                  image.Point
}

// detail is what a tileset says about one tile beyond its pixels.
type detail struct {
	class      string
	properties []property
	frames     []frame
	shapes     []object
}

type frame struct{ tile, milliseconds int }

type layerKind int

// These are in the order of LayerKind in @sdk:map.
const (
	tileLayer layerKind = iota
	imageLayer
	objectLayer
	groupLayer
)

type layer struct {
	kind       layerKind
	name, path string
	visible    bool
	members    int // how many of the layers that follow are inside this one
	offset     image.Point
	parallax   point
	properties []property

	chunks []chunk

	image            int
	imageSize        image.Point
	repeatX, repeatY bool
}

type chunk struct {
	area  image.Rectangle
	cells []cell
}

// cell is a tile's id with Tiled's flip bits on top.
type cell uint32

const (
	flippedAcrossX    cell = 1 << 31
	flippedAcrossY    cell = 1 << 30
	flippedDiagonally cell = 1 << 29
	rotatedHexagon    cell = 1 << 28
)

func (c cell) tile() int { return int(c & (rotatedHexagon - 1)) }

// flips gives the flags of the gfx calls.
func (c cell) flips() int {
	flags := 0
	for position, bit := range [...]cell{flippedAcrossX, flippedAcrossY, flippedDiagonally} {
		if c&bit != 0 {
			flags |= 1 << position
		}
	}
	return flags
}

type shape int

// These are in the order of MapShape in @sdk:map.
const (
	rectangleShape shape = iota
	pointShape
	ellipseShape
	capsuleShape
	polygonShape
	polylineShape
	textShape
	tileShape
)

type object struct {
	id                 int
	name, class, layer string
	shape              shape
	corner, size       point
	rotation           float64
	cell               cell
	visible            bool
	text               string
	points             []point
	properties         []property
}

type point struct{ X, Y float64 }

// pixels rounds a place to the pixel at which Tiled shows it.
func pixels(x, y float64) image.Point {
	round := func(value float64) int {
		return int(math.Floor(max(-maxCoordinate, min(finite(value), maxCoordinate)) + 0.5))
	}
	return image.Pt(round(x), round(y))
}

func finite(value float64) float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return 0
	}
	return value
}
