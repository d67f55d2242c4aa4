// Package tiled turns a map saved by the Tiled editor into the payload that the
// library module @sdk:map reads.
//
// TMX and TMJ are decoded into the same structs (format.go). A loader then
// resolves all that Tiled leaves to its readers, which is external tilesets,
// templates, groups, chunks and compression, into one plain tilemap.Map.
// The game is left with nothing to resolve.
package tiled

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

type loader struct {
	project   tilemap.Project
	world     *tilemap.World
	path      string
	infinite  bool
	result    *tilemap.Map
	tilesets  []*tileset // by ascending first id
	templates map[string]*template
	zstd      *zstd.Decoder
	// cellsLeft is what decompression may still produce.
	cellsLeft int
}

// Load reads the map at a path in the project, as a world of one level with no name. An error names the map.
func Load(project tilemap.Project, mapPath string) (*tilemap.World, error) {
	world := &tilemap.World{}
	return world, addLevel(world, project, mapPath, tilemap.Level{})
}

func addLevel(world *tilemap.World, project tilemap.Project, mapPath string, level tilemap.Level) error {
	l := &loader{
		project: project, world: world, path: mapPath, cellsLeft: tilemap.MaxCells, templates: map[string]*template{},
		result: &tilemap.Map{Details: map[int]tilemap.Detail{}},
	}
	err := l.load()
	if err == nil {
		err = world.Add(level, l.result)
	}
	if placed, ok := err.(*textfile.Error); err == nil || ok && placed.File == mapPath {
		return err
	}
	return textfile.Errorf(mapPath, "%v", err)
}

func readGrid(source xMap) (grid tilemap.Grid, err error) {
	index := slices.Index([]string{"orthogonal", "isometric", "staggered", "hexagonal"}, source.Orientation)
	switch {
	case source.Orientation == "":
		return grid, errors.New("this is not a Tiled map: it has no orientation")
	case index < 0:
		return grid, fmt.Errorf("the map's orientation is %q, and only orthogonal, isometric, staggered and hexagonal maps can be drawn",
			source.Orientation)
	}
	grid = tilemap.Grid{Orientation: tilemap.Orientation(index), CellSize: image.Pt(source.TileWidth, source.TileHeight)}
	if grid.Orientation == tilemap.Isometric && tilemap.WithinLimits(source.Height) {
		grid.OriginX = source.Height * source.TileWidth / 2
	}
	if grid.Orientation >= tilemap.Staggered {
		grid.ShiftsColumns, grid.ShiftsEven = source.StaggerAxis == "x", source.StaggerIndex == "even"
		if min(source.TileWidth, source.TileHeight) < 2 {
			return grid, errors.New("the cells of a staggered or hexagonal map must be at least 2 x 2 pixels")
		}
	}
	if grid.Orientation == tilemap.Hexagonal {
		if grid.HexSide = max(0, min(source.HexSideLength, source.TileHeight&^1)); grid.ShiftsColumns {
			grid.HexSide = max(0, min(source.HexSideLength, source.TileWidth&^1))
		}
	}
	return grid, tilemap.CheckTileSize(source.TileWidth, source.TileHeight)
}

func (l *loader) load() (err error) {
	var source xMap
	if err := decodeFile(l.path, l.project.ReadFile, &source); err != nil {
		return err
	}
	m := l.result
	if m.Grid, err = readGrid(source); err != nil {
		return err
	}
	l.infinite = source.Infinite
	m.Leftward, m.Upward = strings.HasPrefix(source.RenderOrder, "left"), strings.HasSuffix(source.RenderOrder, "up")
	m.ParallaxOrigin = tilemap.Pixels(source.ParallaxOriginX, source.ParallaxOriginY)
	m.Class = source.Class
	m.Properties = flatten(source.Properties)
	m.Background = -1
	if color, ok := tilemap.ParseColor(source.BackgroundColor); ok {
		m.Background = color
	}

	slices.SortStableFunc(source.Tilesets, func(a, b xTileset) int { return cmp.Compare(a.FirstID, b.FirstID) })
	for _, reference := range source.Tilesets {
		if err := l.addTileset(reference, l.path); err != nil {
			return err
		}
	}
	if err := l.addLayers(source.Layers, rootPlacement); err != nil {
		return err
	}
	if err := l.measure(source); err != nil {
		return err
	}
	for _, set := range l.tilesets {
		for _, each := range set.sheets {
			m.Sheets = append(m.Sheets, set.inCell(each, m.CellSize))
		}
		maps.Copy(m.Details, set.details)
	}
	m.EndID = l.endID()
	l.dropUnknownTiles()
	return nil
}

// decodeFile reads a map, tileset or template, as XML or JSON by its extension.
func decodeFile[T any](file string, read func(string) ([]byte, error), target *T) error {
	data, err := read(file)
	if err != nil {
		return err
	}
	if bytes.Count(data, []byte("<"))+bytes.Count(data, []byte("{")) > tilemap.MaxElements {
		return textfile.Errorf(file, "it has more than the limit of %d elements; save its layers as CSV or base64, or split it",
			tilemap.MaxElements)
	}
	if slices.Contains([]string{".tmj", ".tsj", ".tj", ".json"}, strings.ToLower(path.Ext(file))) {
		return textfile.DecodeJSON(file, data, target)
	}
	text, err := textfile.Decode(file, data)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if err := decoder.Decode(target); err != nil {
		line, column := decoder.InputPos()
		return &textfile.Error{File: file, Line: line, Column: column, Message: describeXMLError(err)}
	}
	return nil
}

// addImage returns the index of an image among those that the map draws from, and its size.
func (l *loader) addImage(source picture, from string) (int, image.Point, error) {
	if source.embedded {
		return 0, image.Point{}, errors.New("an image embedded in the map can't be read; save it as a PNG file")
	}
	file, err := tilemap.Resolve(l.project, from, source.file)
	if err != nil {
		return 0, image.Point{}, err
	}
	size, err := l.project.ImageSize(file)
	if err != nil {
		return 0, image.Point{}, err
	}
	wanted := tilemap.Image{Path: file}
	if source.transparent != "" {
		if wanted.Transparent, wanted.HasTransparent = tilemap.ParseColor("#" +
			strings.TrimPrefix(source.transparent, "#")); !wanted.HasTransparent {
			return 0, image.Point{}, fmt.Errorf("the transparent colour %q is not of the form RRGGBB", source.transparent)
		}
	}
	return l.world.AddImage(wanted), size, nil
}
