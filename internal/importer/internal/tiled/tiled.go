// Package tiled turns a map saved by the Tiled editor into the payload that the
// library module @sdk:map reads.
//
// TMX and TMJ are decoded into the same structs (format.go). A loader then
// resolves all that Tiled leaves to its readers, which is external tilesets,
// templates, groups, chunks and compression, into one plain Map (model.go), and
// encode.go writes that down. The game is left with nothing to resolve.
package tiled

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/prometeu-go/prometeu/sdk/textfile"
)

const (
	// maxCells bounds the cells of all of a map's layers together. A game
	// spends eight bytes of its heap on each.
	maxCells = 1 << 24
	maxTiles = 1 << 20
	// maxElements bounds a file's tags or objects, which are far larger in memory than on disk.
	maxElements = 1 << 20
	// maxCoordinate keeps every product of sizes and places far from overflow.
	maxCoordinate = 1 << 24
	maxTileSide   = 4096
)

var errTooManyCells = fmt.Errorf("the map's layers have more than the limit of %d cells together", maxCells)

// Project gives a map the files that it refers to, by their paths in the project.
type Project interface {
	// Locate gives a path as the project spells it.
	Locate(path string) string
	ReadFile(path string) ([]byte, error)
	ImageSize(path string) (image.Point, error)
}

type loader struct {
	project   Project
	path      string
	infinite  bool
	result    *Map
	templates map[string]*template
	images    map[Image]int
	warned    map[string]bool
	zstd      *zstd.Decoder
	// cellsLeft is what decompression may still produce.
	cellsLeft int
}

// Load reads the map at a path in the project. An error names the map.
func Load(project Project, mapPath string) (*Map, error) {
	l := &loader{
		project: project, path: mapPath, result: &Map{}, cellsLeft: maxCells,
		templates: map[string]*template{}, images: map[Image]int{}, warned: map[string]bool{},
	}
	err := l.load()
	if placed, ok := err.(*textfile.Error); ok && placed.File == mapPath {
		return nil, err
	} else if err != nil {
		return nil, textfile.Errorf(mapPath, "%v", err)
	}
	return l.result, nil
}

func (l *loader) load() error {
	var source xMap
	if err := decodeFile(l, l.path, &source); err != nil {
		return err
	}
	switch {
	case source.Orientation == "":
		return errors.New("this is not a Tiled map: it has no orientation")
	case source.Orientation != "orthogonal":
		return fmt.Errorf("the map's orientation is %q, and only orthogonal maps can be drawn", source.Orientation)
	}
	if err := checkTileSize(source.TileWidth, source.TileHeight); err != nil {
		return err
	}
	l.infinite = source.Infinite
	m := l.result
	m.cellSize = image.Pt(source.TileWidth, source.TileHeight)
	m.leftward, m.upward = strings.HasPrefix(source.RenderOrder, "left"), strings.HasSuffix(source.RenderOrder, "up")
	m.parallaxOrigin = pixels(source.ParallaxOriginX, source.ParallaxOriginY)
	m.class = source.Class
	m.properties = flatten(source.Properties)
	m.background = -1
	if color, ok := parseColor(source.BackgroundColor); ok {
		m.background = color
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
	l.dropUnknownTiles()
	return nil
}

// decodeFile reads a map, tileset or template, as XML or JSON by its extension.
func decodeFile[T any](l *loader, file string, target *T) error {
	data, err := l.project.ReadFile(file)
	if err != nil {
		return err
	}
	if bytes.Count(data, []byte("<"))+bytes.Count(data, []byte("{")) > maxElements {
		return textfile.Errorf(file, "it has more than the limit of %d elements; save its layers as CSV or base64, or split it",
			maxElements)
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

// resolve gives the path in the project of a file that another refers to.
func (l *loader) resolve(from, reference string) (string, error) {
	slashed := strings.ReplaceAll(reference, `\`, "/")
	resolved := path.Join(path.Dir(from), slashed)
	if path.IsAbs(slashed) || strings.Contains(slashed, ":/") || !fs.ValidPath(resolved) {
		return "", fmt.Errorf("%q is outside the project; move it in, and choose it again in Tiled", reference)
	}
	return l.project.Locate(resolved), nil
}

// addImage returns the index of an image among those that the map draws from, and its size.
func (l *loader) addImage(source picture, from string) (int, image.Point, error) {
	if source.embedded {
		return 0, image.Point{}, errors.New("an image embedded in the map can't be read; save it as a PNG file")
	}
	file, err := l.resolve(from, source.file)
	if err != nil {
		return 0, image.Point{}, err
	}
	size, err := l.project.ImageSize(file)
	if err != nil {
		return 0, image.Point{}, err
	}
	wanted := Image{Path: file}
	if source.transparent != "" {
		if wanted.Transparent, wanted.HasTransparent = parseColor("#" +
			strings.TrimPrefix(source.transparent, "#")); !wanted.HasTransparent {
			return 0, image.Point{}, fmt.Errorf("the transparent colour %q is not of the form RRGGBB", source.transparent)
		}
	}
	index, known := l.images[wanted]
	if !known {
		index = len(l.result.Images)
		l.images[wanted] = index
		l.result.Images = append(l.result.Images, wanted)
	}
	return index, size, nil
}

func (l *loader) warn(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !l.warned[message] {
		l.warned[message] = true
		l.result.Warnings = append(l.result.Warnings, message)
	}
}

func checkTileSize(width, height int) error {
	if min(width, height) < 1 || max(width, height) > maxTileSide {
		return fmt.Errorf("tiles are %d x %d pixels, and each side must be 1 to %d", width, height, maxTileSide)
	}
	return nil
}

func withinLimits(coordinates ...int) bool {
	return slices.Min(coordinates) >= -maxCoordinate && slices.Max(coordinates) <= maxCoordinate
}
