package ldtk

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
)

var errTooManyTiles = fmt.Errorf("the tile ids pass the limit of %d", tilemap.MaxTiles)

type tileset struct {
	xTileset
	sheet tilemap.Sheet
}

func (l *loader) numberTiles(source xTileset) error {
	if source.RelPath == "" { // as with the editor's own icons, which are in no file
		return nil
	}
	size, stride := source.TileGridSize, source.TileGridSize+source.Spacing
	if err := tilemap.CheckTileSize(size, size); err != nil {
		return err
	}
	if !tilemap.WithinLimits(source.PxWid, source.PxHei, source.Spacing, source.Padding) || min(source.Spacing, source.Padding) < 0 {
		return errors.New("its size, spacing or padding is out of range")
	}
	count := func(pixels int) int { return max(1, (pixels-2*source.Padding+stride-1)/stride) }
	set := &tileset{source, tilemap.Sheet{
		FirstID: l.endID, Count: count(source.PxWid) * count(source.PxHei), Columns: count(source.PxWid),
		Origin: image.Pt(source.Padding, source.Padding), Size: image.Pt(size, size), Stride: image.Pt(stride, stride),
	}}
	if l.endID += set.sheet.Count; l.endID > tilemap.MaxTiles {
		return errTooManyTiles
	}
	l.tilesets[source.UID] = set
	return nil
}

// useTileset adds a tileset to the level, so that a project needs only the images that it uses. It may give nil.
func (l *loader) useTileset(uid int) (set *tileset, err error) {
	if set = l.tilesets[uid]; set == nil || l.added[set] {
		return set, nil
	}
	if set.sheet.Image, err = l.addImage(set.RelPath); err != nil {
		return nil, fmt.Errorf("tileset %q: %w", set.Identifier, err)
	}
	l.added[set], l.level.Sheets = true, append(l.level.Sheets, set.sheet)
	note := func(tile int, class string, property tilemap.Property) {
		if tile >= 0 && tile < set.sheet.Count {
			detail := l.level.Details[set.sheet.FirstID+tile]
			detail.Class, detail.Properties = cmp.Or(detail.Class, class), append(detail.Properties, property)
			l.level.Details[set.sheet.FirstID+tile] = detail
		}
	}
	for _, tag := range set.EnumTags {
		for _, tile := range tag.TileIDs {
			note(tile, tag.EnumValueID, tilemap.Property{Name: tag.EnumValueID, Text: "true"})
		}
	}
	for _, each := range set.CustomData {
		note(each.TileID, "", tilemap.Property{Name: "data", Text: each.Data})
	}
	return set, nil
}

// tileAt gives the id of the tile at a pixel of the tileset, or 0.
func (t *tileset) tileAt(x, y int) int {
	column, row := (x-t.Padding)/t.sheet.Stride.X, (y-t.Padding)/t.sheet.Stride.Y
	if min(column, row) < 0 || column >= t.sheet.Columns || row >= t.sheet.Count/t.sheet.Columns {
		return 0
	}
	return t.sheet.FirstID + row*t.sheet.Columns + column
}

// tileOf gives the id of any rectangle of a tileset, or 0.
func (l *loader) tileOf(part xRect) (int, error) {
	set, err := l.useTileset(part.TilesetUID)
	if set == nil || min(part.W, part.H) < 1 || !tilemap.WithinLimits(part.X, part.Y, part.W, part.H) {
		return 0, err
	}
	size, corner := image.Pt(part.W, part.H), image.Pt(part.X, part.Y)
	if size == set.sheet.Size && (part.X-set.Padding)%set.sheet.Stride.X == 0 && (part.Y-set.Padding)%set.sheet.Stride.Y == 0 {
		return set.tileAt(part.X, part.Y), nil
	}
	if l.rectangles[part] == 0 {
		l.rectangles[part] = l.level.EndID
		l.level.Sheets = append(l.level.Sheets,
			tilemap.Sheet{FirstID: l.level.EndID, Count: 1, Columns: 1, Image: set.sheet.Image, Origin: corner, Size: size})
		if l.level.EndID++; l.level.EndID > tilemap.MaxTiles {
			return 0, errTooManyTiles
		}
	}
	return l.rectangles[part], nil
}

func (l *loader) addLayer(source xLayer) error {
	def := l.layerDefs[source.LayerDefUID]
	added := &tilemap.Layer{
		Name: source.Identifier, Path: source.Identifier, Visible: source.Visible == nil || *source.Visible, Look: tilemap.PlainLook,
		Offset: tilemap.Pixels(source.OffsetX, source.OffsetY), Parallax: tilemap.Point{X: 1 - def.ParallaxFactorX, Y: 1 - def.ParallaxFactorY},
	}
	added.Look.Alpha = alphaOf(source.Opacity)
	l.level.Layers = append(l.level.Layers, added)
	if source.Type == "Entities" {
		return l.addEntities(added, source)
	}
	if err := tilemap.CheckTileSize(source.GridSize, source.GridSize); err != nil {
		return err
	}
	if !tilemap.WithinLimits(source.Columns, source.Rows) || min(source.Columns, source.Rows) < 1 {
		return fmt.Errorf("%d x %d cells are out of range", source.Columns, source.Rows)
	}
	if l.cellsLeft -= source.Columns * source.Rows; l.cellsLeft < 0 {
		return tilemap.ErrTooManyCells
	}
	added.Grid = &tilemap.Grid{Bounds: image.Rect(0, 0, source.Columns, source.Rows), CellSize: image.Pt(source.GridSize, source.GridSize)}
	if source.Type == "IntGrid" {
		if added.Values = source.IntGridCSV; len(added.Values) != source.Columns*source.Rows {
			return fmt.Errorf("it has %d values for %d x %d cells", len(added.Values), source.Columns, source.Rows)
		}
		for _, each := range def.IntGridValues {
			// The editor shows the values' colours only where no rules stand for them.
			color, ok := tilemap.ParseColor(each.Color)
			if !ok || source.Tileset != nil {
				color = -1
			}
			added.Legend = append(added.Legend, tilemap.Meaning{Value: each.Value, Name: each.Identifier, Color: color})
		}
	}
	if source.Tileset == nil {
		return nil
	}
	set, err := l.useTileset(*source.Tileset)
	if set != nil {
		l.addTiles(added, source, set)
	} else if err == nil && len(source.GridTiles)+len(source.AutoLayerTiles) > 0 {
		l.world.Warn("layer %q draws from a tileset that has no image file, and is left empty", source.Identifier)
	}
	return err
}

func alphaOf(opacity *float64) int { return tilemap.Alpha(*cmp.Or(opacity, new(1.0))) }

func (l *loader) addTiles(target *tilemap.Layer, source xLayer, set *tileset) {
	def, grid := l.layerDefs[source.LayerDefUID], source.GridSize
	spare := float64(grid - set.TileGridSize)
	pivot := tilemap.Pixels(float64(def.TilePivotX*spare), float64(def.TilePivotY*spare))
	cells, isPlain := make([]tilemap.Cell, source.Columns*source.Rows), set.TileGridSize == grid
	for _, tile := range append(source.AutoLayerTiles, source.GridTiles...) {
		id := set.tileAt(tile.Src[0], tile.Src[1])
		if id == 0 || !tilemap.WithinLimits(tile.Px[:]...) {
			continue
		}
		// A shifted tile belongs to the cell that its middle is in.
		column, row := max(0, min((tile.Px[0]+grid/2)/grid, source.Columns-1)), max(0, min((tile.Px[1]+grid/2)/grid, source.Rows-1))
		piece := tilemap.Piece{
			Index: row*source.Columns + column, Alpha: alphaOf(tile.A),
			Cell: tilemap.Cell(id) | tilemap.Cell(tile.F&1)*tilemap.FlippedAcrossX | tilemap.Cell(tile.F>>1&1)*tilemap.FlippedAcrossY,
			// LDtk hangs a tile from its top, where the library stands it on the bottom of its cell.
			Offset: image.Pt(tile.Px[0]-column*grid, tile.Px[1]-(row+1)*grid+set.TileGridSize).Add(pivot),
		}
		isPlain = isPlain && cells[piece.Index] == 0 && piece.Offset == image.Point{} && piece.Alpha == tilemap.PlainLook.Alpha
		cells[piece.Index], target.Pieces = piece.Cell, append(target.Pieces, piece)
	}
	if isPlain {
		target.Pieces, target.Chunks = nil, []tilemap.Chunk{{Area: target.Grid.Bounds, Cells: cells}}
	}
}
