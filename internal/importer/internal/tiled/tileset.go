package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"sort"
)

type tileset struct {
	file      string // empty if the tileset is inside the map
	firstID   int
	endID     int     // one past the last tile
	sheets    []sheet // by ascending first id
	details   map[int]detail
	alignment string
}

// addTileset adds a tileset whose ids start above those of all before it.
func (l *loader) addTileset(reference xTileset, from string) error {
	set, err := l.readTileset(reference, from)
	if err != nil {
		return fmt.Errorf("tileset %q: %w", cmp.Or(reference.Source, reference.Name), err)
	}
	if count := len(l.result.tilesets); count > 0 {
		l.result.tilesets[count-1].endAt(set.firstID)
	}
	l.result.tilesets = append(l.result.tilesets, set)
	return nil
}

func (l *loader) readTileset(source xTileset, from string) (*tileset, error) {
	set := &tileset{firstID: source.FirstID, endID: source.FirstID, details: map[int]detail{}}
	if set.firstID < 1 || set.firstID > maxTiles {
		return nil, fmt.Errorf(`"firstgid" is %d, and must be 1 to %d`, set.firstID, maxTiles)
	}
	if source.Source != "" {
		var err error
		if set.file, err = l.resolve(from, source.Source); err != nil {
			return nil, err
		}
		source, from = xTileset{}, set.file
		if err := decodeFile(l, from, &source); err != nil {
			return nil, err
		}
	}
	set.alignment = source.ObjectAlignment
	if !withinLimits(source.Margin, source.Spacing, source.Offset.X, source.Offset.Y) || min(source.Margin, source.Spacing) < 0 {
		return nil, errors.New("its margin, spacing or offset is out of range")
	}
	if source.RenderSize == "grid" {
		l.warn("tileset %q scales its tiles to the grid; they are drawn at their own size", source.Name)
	}
	atlas, isAtlas := source.picture()
	if isAtlas {
		if err := l.cutAtlas(set, source, atlas, from); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(source.Tiles, func(a, b xTile) int { return cmp.Compare(a.ID, b.ID) })
	for _, tile := range source.Tiles {
		if tile.ID < 0 || tile.ID > maxTiles {
			return nil, fmt.Errorf("the tile id %d is out of range", tile.ID)
		}
		if own, present := tile.picture(); present && !isAtlas && set.firstID+tile.ID >= set.endID {
			if err := l.addSingleTile(set, source, tile, own, from); err != nil {
				return nil, err
			}
		}
	}
	if set.endID > maxTiles {
		return nil, fmt.Errorf("the map's tile ids pass the limit of %d", maxTiles)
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
	if err := checkTileSize(source.TileWidth, source.TileHeight); err != nil {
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
		l.warn("tileset %q was saved with %d columns, but %s now has %d, so its tiles have moved; open the map in Tiled to adjust them",
			source.Name, source.Columns, atlas.file, columns)
	}
	set.add(sheet{
		firstID: set.firstID, count: columns * rows, columns: columns, image: index, stride: stride,
		origin: image.Pt(source.Margin, source.Margin), size: image.Pt(source.TileWidth, source.TileHeight),
		offset: image.Point(source.Offset),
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
	set.add(sheet{firstID: set.firstID + tile.ID, count: 1, columns: 1, image: index, origin: part.Min,
		size: part.Size(), offset: image.Point(source.Offset)})
	return nil
}

func (l *loader) addDetail(set *tileset, source xTileset, tile xTile, from string) error {
	if set.sheetOf(set.firstID+tile.ID) == nil {
		return nil // Tiled keeps the notes on tiles that a smaller image has lost.
	}
	added := detail{class: tile.class(), properties: flatten(tile.Properties)}
	for _, step := range tile.Animation {
		if !withinLimits(step.TileID, step.Duration) || step.Duration < 0 || set.sheetOf(set.firstID+step.TileID) == nil {
			l.warn("tileset %q: the animation of tile %d has a frame that doesn't exist, and is left out", source.Name, tile.ID)
			added.frames = nil
			break
		}
		added.frames = append(added.frames, frame{set.firstID + step.TileID, step.Duration})
	}
	for _, outline := range tile.Shapes.Objects {
		// An outline draws nothing, and a tile in one could lead back to this tileset.
		shape, err := l.resolveObject(outline, from, false)
		if err != nil {
			return err
		}
		added.shapes = append(added.shapes, shape)
	}
	if added.class != "" || len(added.properties)+len(added.frames)+len(added.shapes) > 0 {
		set.details[set.firstID+tile.ID] = added
	}
	return nil
}

func (t *tileset) add(added sheet) {
	t.sheets = append(t.sheets, added)
	t.endID = added.firstID + added.count
}

// endAt gives up the ids that belong to the next tileset. They overlap when an
// image has grown since the map was saved.
func (t *tileset) endAt(endID int) {
	if t.endID <= endID {
		return
	}
	t.endID = endID
	t.sheets = slices.DeleteFunc(t.sheets, func(s sheet) bool { return s.firstID >= endID })
	if last := len(t.sheets) - 1; last >= 0 {
		t.sheets[last].count = min(t.sheets[last].count, endID-t.sheets[last].firstID)
	}
	maps.DeleteFunc(t.details, func(id int, _ detail) bool { return id >= endID })
	for id, kept := range t.details {
		kept.frames = slices.DeleteFunc(kept.frames, func(f frame) bool { return f.tile >= endID })
		t.details[id] = kept
	}
}

func (t *tileset) sheetOf(id int) *sheet {
	after := sort.Search(len(t.sheets), func(i int) bool { return t.sheets[i].firstID > id })
	if after == 0 || id >= t.sheets[after-1].firstID+t.sheets[after-1].count {
		return nil
	}
	return &t.sheets[after-1]
}

// findTile returns where a tile comes from, or nils.
func (m *Map) findTile(id int) (*tileset, *sheet) {
	after := sort.Search(len(m.tilesets), func(i int) bool { return m.tilesets[i].firstID > id })
	if after == 0 {
		return nil, nil
	}
	set := m.tilesets[after-1]
	if found := set.sheetOf(id); found != nil {
		return set, found
	}
	return nil, nil
}

// endID returns one past the highest id that any tileset has claimed.
func (m *Map) endID() int {
	if len(m.tilesets) == 0 {
		return 1
	}
	return m.tilesets[len(m.tilesets)-1].endID
}
