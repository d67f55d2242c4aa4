// Package ldtk turns an LDtk project into a world for the library module @sdk:map.
//
// LDtk saves the tiles that its rules produce, so no rule is run here. Tiles get ids that are the same in every level:
// each tileset's follow those of the one before, from 1. After them come the rectangles that entities and fields show.
package ldtk

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// maxObjects is more than Tiled's limit, since LDtk writes an object for each tile.
const maxObjects = 4 * tilemap.MaxElements

type loader struct {
	project     tilemap.Project
	path        string
	world       *tilemap.World
	tilesets    map[int]*tileset
	layerDefs   map[int]xLayerDef
	renderModes map[int]string // by entity
	endID       int            // of the tilesets

	// These are the level's.
	level      *tilemap.Map
	added      map[*tileset]bool
	rectangles map[xRect]int
	cellsLeft  int
}

func decode[T any](file string, read func(string) ([]byte, error), target *T) error {
	data, err := read(file)
	if err != nil {
		return err
	}
	if bytes.Count(data, []byte("{")) > maxObjects {
		return textfile.Errorf(file, "it has more than the limit of %d elements; save its levels to separate files", maxObjects)
	}
	return textfile.DecodeJSON(file, data, target)
}

// Load reads the project at a path, and its levels' files.
func Load(project tilemap.Project, path string) (*tilemap.World, error) {
	var source xProject
	if err := decode(path, project.ReadFile, &source); err != nil {
		return nil, err
	}
	if source.JSONVersion == "" {
		return nil, errors.New(`this is not an LDtk project: it has no "jsonVersion"`)
	}
	if err := tilemap.CheckTileSize(source.DefaultGridSize, source.DefaultGridSize); err != nil {
		return nil, err
	}
	l := &loader{
		project: project, path: path, world: &tilemap.World{}, endID: 1,
		tilesets: map[int]*tileset{}, layerDefs: map[int]xLayerDef{}, renderModes: map[int]string{},
	}
	for _, each := range source.Defs.Tilesets {
		if err := l.numberTiles(each); err != nil {
			return nil, fmt.Errorf("tileset %q: %w", each.Identifier, err)
		}
	}
	for _, each := range source.Defs.Layers {
		l.layerDefs[each.UID] = each
	}
	for _, each := range source.Defs.Entities {
		l.renderModes[each.UID] = each.TileRenderMode
	}
	var levels []xLevel
	for _, each := range append(source.Worlds, source.xWorld) {
		levels = append(levels, each.placedLevels()...)
	}
	if len(levels) == 0 || len(levels) > tilemap.MaxLevels {
		return nil, fmt.Errorf("it has %d levels, and a world has 1 to %d", len(levels), tilemap.MaxLevels)
	}
	// Before version 1.0 a neighbour was known by a number.
	byIID, byUID := map[string]string{}, map[int]string{}
	for _, each := range levels {
		byIID[each.IID], byUID[each.UID] = each.Identifier, each.Identifier
	}
	delete(byIID, "")
	for _, each := range levels {
		entry := tilemap.Level{Name: each.Identifier, ID: each.IID, Depth: each.WorldDepth}
		entry.Place = image.Rect(0, 0, each.PxWid, each.PxHei).Add(image.Pt(each.WorldX, each.WorldY))
		for _, near := range each.Neighbours {
			name := cmp.Or(byIID[near.LevelIID], byUID[near.LevelUID])
			entry.Neighbours = append(entry.Neighbours, tilemap.Neighbour{Name: name, Direction: near.Dir})
		}
		err := l.readLevel(each, source.DefaultGridSize)
		if err == nil {
			err = l.world.Add(entry, l.level)
		}
		if err != nil {
			return nil, fmt.Errorf("level %q: %w", each.Identifier, err)
		}
	}
	return l.world, nil
}

// placedLevels lays the levels of a linear world end to end, since the file gives them no place.
func (w xWorld) placedLevels() []xLevel {
	along := 0
	for i := range w.Levels {
		switch level := &w.Levels[i]; w.WorldLayout {
		case "LinearHorizontal":
			level.WorldX, level.WorldY, along = along, 0, along+level.PxWid
		case "LinearVertical":
			level.WorldX, level.WorldY, along = 0, along, along+level.PxHei
		}
	}
	return w.Levels
}

func (l *loader) readLevel(source xLevel, gridSize int) (err error) {
	if source.ExternalRelPath != "" && source.LayerInstances == nil {
		file, err := tilemap.Resolve(l.project, l.path, source.ExternalRelPath)
		if source = (xLevel{}); err == nil {
			err = decode(file, l.project.ReadPart, &source)
		}
		if err != nil {
			return err
		}
	}
	size := image.Pt(source.PxWid, source.PxHei)
	if !tilemap.WithinLimits(size.X, size.Y) || min(size.X, size.Y) < 1 {
		return fmt.Errorf("its size, %d x %d pixels, is out of range", size.X, size.Y)
	}
	// The map's own grid is that of the lowest layer with cells.
	for _, each := range source.LayerInstances {
		if each.Type != "Entities" && tilemap.CheckTileSize(each.GridSize, each.GridSize) == nil {
			gridSize = each.GridSize
		}
	}
	l.level = &tilemap.Map{Size: size, ParallaxOrigin: size.Div(2), Background: -1, EndID: l.endID, Details: map[int]tilemap.Detail{}}
	l.level.CellSize = image.Pt(gridSize, gridSize)
	l.level.Bounds.Max = size.Add(image.Pt(gridSize-1, gridSize-1)).Div(gridSize)
	l.added, l.rectangles, l.cellsLeft = map[*tileset]bool{}, map[xRect]int{}, tilemap.MaxCells
	if color, ok := tilemap.ParseColor(source.BgColor); ok {
		l.level.Background = color
	}
	if l.level.Properties, err = l.fields(source.FieldInstances); err != nil {
		return err
	}
	if err := l.addBackground(source); err != nil {
		return err
	}
	for _, each := range slices.Backward(source.LayerInstances) {
		if err := l.addLayer(each); err != nil {
			return fmt.Errorf("layer %q: %w", each.Identifier, err)
		}
	}
	return nil
}

func (l *loader) addImage(reference string) (int, error) {
	file, err := tilemap.Resolve(l.project, l.path, reference)
	if err == nil {
		_, err = l.project.ImageSize(file)
	}
	if err != nil {
		return 0, err
	}
	return l.world.AddImage(tilemap.Image{Path: file}), nil
}

func (l *loader) addBackground(source xLevel) (err error) {
	if source.BgRelPath == "" || source.BgPos == nil {
		return nil
	}
	const name = "__background"
	crop, scale, corner := source.BgPos.CropRect, source.BgPos.Scale, source.BgPos.TopLeftPx
	added := &tilemap.Layer{
		Kind: tilemap.ImageLayer, Name: name, Path: name, Visible: true, Parallax: tilemap.Point{X: 1, Y: 1}, Look: tilemap.PlainLook,
		Offset: tilemap.Pixels(corner[0], corner[1]), ImageSize: tilemap.Pixels(float64(crop[2]*scale[0]), float64(crop[3]*scale[1])),
		Source: image.Rectangle{Min: tilemap.Pixels(crop[0], crop[1]), Max: tilemap.Pixels(crop[0]+crop[2], crop[1]+crop[3])},
	}
	added.Image, err = l.addImage(source.BgRelPath)
	l.level.Layers = append(l.level.Layers, added)
	return err
}
