// Package catalog is what a program knows of its assets at compile time. The importer fills it in, and the compiler reads it.
package catalog

// Kind is what an asset can be used as.
type Kind string

// The kinds, as messages name them.
const (
	Image Kind = "an image"
	Font  Kind = "a font"
	Sound Kind = "a sound"
	Map   Kind = "a map"
	Data  Kind = "raw data"
)

// Asset describes one file. In a list of them, the one at index i has the id i+1.
type Asset struct {
	// Name is dotted, as in "sfx.big_jump", and files may share it. FullName ends with the extension: "sfx.big_jump_wav".
	// An image that only maps use has neither.
	Name, FullName string
	Path           string
	Kind           Kind
	// OnDemand is the size in bytes of an asset that the program fetches when it first uses it, and otherwise 0.
	OnDemand int64

	// These are an image's, in pixels. A tile of 0 is the whole image.
	Width, Height, TileWidth, TileHeight int
	Sheet

	// Layers has the names and the paths of a map's layers.
	Layers []string
	// HasEffects says that the map blends or turns something, which takes version 2 of the gfx contract.
	HasEffects bool
}

// Sheet is what an image's file says about its sprites.
type Sheet struct {
	// Durations has the milliseconds of each sprite, and is empty for a still picture.
	Durations []int
	Tags      []Tag
	Slices    []Slice
}

// Tag names an animation.
type Tag struct {
	Name string
	// Sprites are shown in this order, with any way back written out.
	Sprites []int
	// Once says that it stops on its last sprite.
	Once bool
}

// Slice names a rectangle of the sprites from Sprite on. Of two with one name, the later takes over.
type Slice struct {
	Name                                        string
	Sprite                                      int
	X, Y, Width, Height                         int
	PivotX, PivotY                              int
	CenterX, CenterY, CenterWidth, CenterHeight int
}
