package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
)

func (l *loader) addObjects(target *tilemap.Layer, source xLayer, place placement) error {
	first := len(l.result.Objects)
	for _, each := range source.Objects {
		added, err := l.resolveObject(each, l.path, true)
		if err != nil {
			return fmt.Errorf("object %d: %w", each.ID, err)
		}
		if l.result.Orientation == tilemap.Isometric {
			l.flattenIsometric(&added)
		}
		// Tiled saves a tile object's anchor; every other object's place is its top left.
		added.Layer, added.Corner = source.Name, tilemap.Point{
			X: added.Corner.X - float64(added.Anchor.X*added.Size.X) + place.offset.X,
			Y: added.Corner.Y - float64(added.Anchor.Y*added.Size.Y) + place.offset.Y,
		}
		if added.Shape == tilemap.TileShape {
			target.Shown = append(target.Shown, len(l.result.Objects))
		}
		l.result.Objects = append(l.result.Objects, added)
	}
	if source.DrawOrder != "index" {
		slices.SortStableFunc(target.Shown, func(a, b int) int { return cmp.Compare(source.Objects[a-first].Y, source.Objects[b-first].Y) })
	}
	return nil
}

// flattenIsometric moves an object to the pixels at which it is seen. The file measures along the two slanted axes, a cell's
// height for each cell. So a rectangle is seen as a diamond, and gets its corners as points.
func (l *loader) flattenIsometric(target *tilemap.Object) {
	cell := l.result.CellSize
	project := func(p tilemap.Point) tilemap.Point {
		return tilemap.Point{X: (p.X - p.Y) * float64(cell.X) / float64(2*cell.Y), Y: (p.X + p.Y) / 2}
	}
	target.Corner = project(target.Corner)
	target.Corner.X += float64(l.result.OriginX)
	outline := target.Points
	if slices.Contains([]tilemap.Shape{tilemap.RectangleShape, tilemap.EllipseShape, tilemap.CapsuleShape}, target.Shape) {
		outline = []tilemap.Point{{}, {X: target.Size.X}, target.Size, {Y: target.Size.Y}}
	}
	target.Points = nil
	for _, each := range outline {
		target.Points = append(target.Points, project(each))
	}
}

// resolveObject fills an object in from its template and then from its tile.
func (l *loader) resolveObject(source xObject, from string, withTile bool) (tilemap.Object, error) {
	base := xObject{}
	if source.Template != "" {
		template, err := l.readTemplate(source.Template, from)
		if err == nil && withTile && source.Tile == nil {
			source.Tile, err = l.templateTile(template)
		}
		if err != nil {
			return tilemap.Object{}, fmt.Errorf("template %q: %w", source.Template, err)
		}
		base = *template.Object
	}
	result := tilemap.Object{
		ID:         source.ID,
		Name:       valueOr(cmp.Or(source.Name, base.Name), ""),
		Class:      cmp.Or(source.class(), base.class()),
		Corner:     tilemap.Point{X: source.X, Y: source.Y},
		Size:       tilemap.Point{X: valueOr(cmp.Or(source.Width, base.Width), 0), Y: valueOr(cmp.Or(source.Height, base.Height), 0)},
		Rotation:   valueOr(cmp.Or(source.Rotation, base.Rotation), 0),
		Visible:    valueOr(cmp.Or(source.Visible, base.Visible), true),
		Properties: append(flatten(base.Properties), flatten(source.Properties)...),
	}
	takeShape(&result, base)
	takeShape(&result, source)
	if withTile && source.Tile != nil {
		l.takeTile(&result, tilemap.Cell(*source.Tile))
	}
	return result, nil
}

func takeShape(o *tilemap.Object, source xObject) {
	switch {
	case bool(source.Point):
		o.Shape = tilemap.PointShape
	case bool(source.Ellipse):
		o.Shape = tilemap.EllipseShape
	case bool(source.Capsule):
		o.Shape = tilemap.CapsuleShape
	case source.Polygon != nil:
		o.Shape, o.Points = tilemap.PolygonShape, source.Polygon
	case source.Polyline != nil:
		o.Shape, o.Points = tilemap.PolylineShape, source.Polyline
	case source.Text != nil:
		o.Shape, o.Text = tilemap.TextShape, source.Text.Text
	}
}

func (l *loader) takeTile(target *tilemap.Object, shown tilemap.Cell) {
	set, from := l.findTile(shown.Tile())
	if set == nil {
		if shown.Tile() != 0 {
			l.world.Warn("object %d shows tile %d, which no tileset has", target.ID, shown.Tile())
		}
		return
	}
	inherited := set.details[shown.Tile()]
	target.Shape, target.Cell = tilemap.TileShape, shown
	target.Class = cmp.Or(target.Class, inherited.Class)
	target.Properties = slices.Concat(inherited.Properties, target.Properties)
	target.Size = tilemap.Point{X: cmp.Or(target.Size.X, float64(from.Size.X)), Y: cmp.Or(target.Size.Y, float64(from.Size.Y))}
	target.Anchor = l.alignmentAnchor(set.alignment)
	target.TileCorner, target.TileSize = set.fit(*from, target.Size)
}

// alignmentAnchor gives an alignment as fractions of the width and the height.
func (l *loader) alignmentAnchor(alignment string) tilemap.Point {
	if alignment == "" || alignment == "unspecified" {
		if alignment = "bottomleft"; l.result.Orientation == tilemap.Isometric {
			alignment = "bottom"
		}
	}
	fraction := func(start, end string) float64 {
		switch {
		case strings.Contains(alignment, start):
			return 0
		case strings.Contains(alignment, end):
			return 1
		}
		return 0.5
	}
	return tilemap.Point{X: fraction("left", "right"), Y: fraction("top", "bottom")}
}

type template struct {
	xTemplate
	file string
}

func (l *loader) readTemplate(reference, from string) (*template, error) {
	file, err := tilemap.Resolve(l.project, from, reference)
	if err != nil {
		return nil, err
	}
	if known := l.templates[file]; known != nil {
		return known, nil
	}
	read := &template{file: file}
	if err := decodeFile(file, l.project.ReadPart, &read.xTemplate); err != nil {
		return nil, err
	}
	if read.Object == nil {
		return nil, errors.New("it has no object")
	}
	l.templates[file] = read
	return read, nil
}

// templateTile renumbers a template's tile from the template's ids to the map's,
// and adds its tileset if the map doesn't list it.
func (l *loader) templateTile(source *template) (*uint32, error) {
	if source.Object.Tile == nil || source.Tileset == nil {
		return nil, nil
	}
	file, err := tilemap.Resolve(l.project, source.file, source.Tileset.Source)
	if err != nil {
		return nil, err
	}
	position := slices.IndexFunc(l.tilesets, func(set *tileset) bool { return set.file == file })
	if position < 0 {
		position = len(l.tilesets)
		reference := *source.Tileset
		reference.FirstID = l.endID()
		if err := l.addTileset(reference, source.file); err != nil {
			return nil, err
		}
	}
	return new(*source.Object.Tile - uint32(source.Tileset.FirstID) + uint32(l.tilesets[position].firstID)), nil
}
