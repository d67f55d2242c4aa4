package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"sort"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
)

type tileset struct {
	file      string // empty if the tileset is inside the map
	firstID   int
	endID     int             // one past the last tile
	sheets    []tilemap.Sheet // by ascending first id
	details   map[int]tilemap.Detail
	alignment string
	// fillsCell scales its tiles to the grid, and keepsAspect fits them inside whatever they are scaled to.
	fillsCell, keepsAspect bool
}

// addTileset adds a tileset whose ids start above those of all before it.
func (l *loader) addTileset(reference xTileset, from string) error {
	set, err := l.readTileset(reference, from)
	if err != nil {
		return fmt.Errorf("tileset %q: %w", cmp.Or(reference.Source, reference.Name), err)
	}
	if count := len(l.tilesets); count > 0 {
		l.tilesets[count-1].endAt(set.firstID)
	}
	l.tilesets = append(l.tilesets, set)
	return nil
}

func (l *loader) readTileset(source xTileset, from string) (*tileset, error) {
	set := &tileset{firstID: source.FirstID, endID: source.FirstID, details: map[int]tilemap.Detail{}}
	if set.firstID < 1 || set.firstID > tilemap.MaxTiles {
		return nil, fmt.Errorf(`"firstgid" is %d, and must be 1 to %d`, set.firstID, tilemap.MaxTiles)
	}
	if source.Source != "" {
		var err error
		if set.file, err = tilemap.Resolve(l.project, from, source.Source); err != nil {
			return nil, err
		}
		source, from = xTileset{}, set.file
		if err := decodeFile(from, l.project.ReadPart, &source); err != nil {
			return nil, err
		}
	}
	set.alignment = source.ObjectAlignment
	if !tilemap.WithinLimits(source.Margin, source.Spacing, source.Offset.X, source.Offset.Y) || min(source.Margin, source.Spacing) < 0 {
		return nil, errors.New("its margin, spacing or offset is out of range")
	}
	set.fillsCell, set.keepsAspect = source.RenderSize == "grid", source.FillMode == "preserve-aspect-fit"
	atlas, isAtlas := source.picture()
	if isAtlas {
		if err := l.cutAtlas(set, source, atlas, from); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(source.Tiles, func(a, b xTile) int { return cmp.Compare(a.ID, b.ID) })
	for _, tile := range source.Tiles {
		if tile.ID < 0 || tile.ID > tilemap.MaxTiles {
			return nil, fmt.Errorf("the tile id %d is out of range", tile.ID)
		}
		if own, present := tile.picture(); present && !isAtlas && set.firstID+tile.ID >= set.endID {
			if err := l.addSingleTile(set, source, tile, own, from); err != nil {
				return nil, err
			}
		}
	}
	if set.endID > tilemap.MaxTiles {
		return nil, fmt.Errorf("the map's tile ids pass the limit of %d", tilemap.MaxTiles)
	}
	for _, tile := range source.Tiles {
		if err := l.addDetail(set, source, tile, from); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// cutAtlas counts tiles by the image as it is now, as Tiled does, and not by
// the size that was saved with the tileset.
func (l *loader) cutAtlas(set *tileset, source xTileset, atlas picture, from string) error {
	if err := tilemap.CheckTileSize(source.TileWidth, source.TileHeight); err != nil {
		return err
	}
	index, size, err := l.addImage(atlas, from)
	if err != nil {
		return err
	}
	stride := image.Pt(source.TileWidth+source.Spacing, source.TileHeight+source.Spacing)
	columns := max(0, size.X-source.Margin+source.Spacing) / stride.X
	rows := max(0, size.Y-source.Margin+source.Spacing) / stride.Y
	if columns*rows == 0 {
		return fmt.Errorf("no tile of %d x %d pixels fits in %s, which is %d x %d", source.TileWidth,
			source.TileHeight, atlas.file, size.X, size.Y)
	}
	if source.Columns != 0 && source.Columns != columns {
		l.world.Warn("tileset %q was saved with %d columns, but %s now has %d, so its tiles have moved; open the map in Tiled to adjust them",
			source.Name, source.Columns, atlas.file, columns)
	}
	set.add(tilemap.Sheet{
		FirstID: set.firstID, Count: columns * rows, Columns: columns, Image: index, Stride: stride,
		Origin: image.Pt(source.Margin, source.Margin), Size: image.Pt(source.TileWidth, source.TileHeight),
		Offset: image.Point(source.Offset),
	})
	return nil
}

func (l *loader) addSingleTile(set *tileset, source xTileset, tile xTile, own picture, from string) error {
	index, size, err := l.addImage(own, from)
	if err != nil {
		return err
	}
	part := image.Rect(tile.X, tile.Y, tile.X+cmp.Or(tile.Width, size.X), tile.Y+cmp.Or(tile.Height, size.Y)).
		Intersect(image.Rectangle{Max: size})
	set.add(tilemap.Sheet{FirstID: set.firstID + tile.ID, Count: 1, Columns: 1, Image: index, Origin: part.Min,
		Size: part.Size(), Offset: image.Point(source.Offset)})
	return nil
}

func (l *loader) addDetail(set *tileset, source xTileset, tile xTile, from string) error {
	if set.sheetOf(set.firstID+tile.ID) == nil {
		return nil // Tiled keeps the notes on tiles that a smaller image has lost.
	}
	added := tilemap.Detail{Class: tile.class(), Properties: flatten(tile.Properties)}
	for _, step := range tile.Animation {
		if !tilemap.WithinLimits(step.TileID, step.Duration) || step.Duration < 0 || set.sheetOf(set.firstID+step.TileID) == nil {
			l.world.Warn("tileset %q: the animation of tile %d has a frame that doesn't exist, and is left out", source.Name, tile.ID)
			added.Frames = nil
			break
		}
		added.Frames = append(added.Frames, tilemap.Frame{Tile: set.firstID + step.TileID, Milliseconds: step.Duration})
	}
	for _, outline := range tile.Shapes.Objects {
		// An outline draws nothing, and a tile in one could lead back to this tileset.
		shape, err := l.resolveObject(outline, from, false)
		if err != nil {
			return err
		}
		added.Shapes = append(added.Shapes, shape)
	}
	if added.Class != "" || len(added.Properties)+len(added.Frames)+len(added.Shapes) > 0 {
		set.details[set.firstID+tile.ID] = added
	}
	return nil
}

func (t *tileset) add(added tilemap.Sheet) {
	t.sheets = append(t.sheets, added)
	t.endID = added.FirstID + added.Count
}

// fit gives the corner and the size of a sheet's tile in a box, as fractions of the box. Its offset is scaled with it.
func (t *tileset) fit(from tilemap.Sheet, box tilemap.Point) (corner, size tilemap.Point) {
	own := tilemap.Point{X: float64(from.Size.X), Y: float64(from.Size.Y)}
	if size = (tilemap.Point{X: 1, Y: 1}); t.keepsAspect {
		scale := min(box.X/own.X, box.Y/own.Y)
		size = tilemap.Point{X: own.X * scale / box.X, Y: own.Y * scale / box.Y}
	}
	return tilemap.Point{
		X: float64((1-size.X)/2) + float64(from.Offset.X)*size.X/own.X, Y: float64((1-size.Y)/2) + float64(from.Offset.Y)*size.Y/own.Y,
	}, size
}

// inCell gives a sheet as a tile layer shows it.
func (t *tileset) inCell(from tilemap.Sheet, cell image.Point) tilemap.Sheet {
	if t.fillsCell {
		width, height := float64(cell.X), float64(cell.Y)
		corner, size := t.fit(from, tilemap.Point{X: width, Y: height})
		from.Scaled = tilemap.Pixels(size.X*width, size.Y*height)
		from.Offset = tilemap.Pixels(corner.X*width, (corner.Y+size.Y-1)*height)
	}
	return from
}

// endAt gives up the ids that belong to the next tileset. They overlap when an
// image has grown since the map was saved.
func (t *tileset) endAt(endID int) {
	if t.endID <= endID {
		return
	}
	t.endID = endID
	t.sheets = slices.DeleteFunc(t.sheets, func(s tilemap.Sheet) bool { return s.FirstID >= endID })
	if last := len(t.sheets) - 1; last >= 0 {
		t.sheets[last].Count = min(t.sheets[last].Count, endID-t.sheets[last].FirstID)
	}
	maps.DeleteFunc(t.details, func(id int, _ tilemap.Detail) bool { return id >= endID })
	for id, kept := range t.details {
		kept.Frames = slices.DeleteFunc(kept.Frames, func(f tilemap.Frame) bool { return f.Tile >= endID })
		t.details[id] = kept
	}
}

func (t *tileset) sheetOf(id int) *tilemap.Sheet {
	after := sort.Search(len(t.sheets), func(i int) bool { return t.sheets[i].FirstID > id })
	if after == 0 || id >= t.sheets[after-1].FirstID+t.sheets[after-1].Count {
		return nil
	}
	return &t.sheets[after-1]
}

// findTile returns where a tile comes from, or nils.
func (l *loader) findTile(id int) (*tileset, *tilemap.Sheet) {
	after := sort.Search(len(l.tilesets), func(i int) bool { return l.tilesets[i].firstID > id })
	if after == 0 {
		return nil, nil
	}
	set := l.tilesets[after-1]
	if found := set.sheetOf(id); found != nil {
		return set, found
	}
	return nil, nil
}

// endID returns one past the highest id that any tileset has claimed.
func (l *loader) endID() int {
	if len(l.tilesets) == 0 {
		return 1
	}
	return l.tilesets[len(l.tilesets)-1].endID
}
