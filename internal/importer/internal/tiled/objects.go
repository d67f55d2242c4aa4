package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

func (l *loader) addObjects(source xLayer, place placement) error {
	for _, each := range source.Objects {
		added, err := l.resolveObject(each, l.path, true)
		if err != nil {
			return fmt.Errorf("object %d: %w", each.ID, err)
		}
		added.layer = source.Name
		added.corner = point{added.corner.X + place.offset.X, added.corner.Y + place.offset.Y}
		l.result.objects = append(l.result.objects, added)
	}
	return nil
}

// resolveObject fills an object in from its template and then from its tile.
func (l *loader) resolveObject(source xObject, from string, withTile bool) (object, error) {
	base := xObject{}
	if source.Template != "" {
		template, err := l.readTemplate(source.Template, from)
		if err == nil && withTile && source.Tile == nil {
			source.Tile, err = l.templateTile(template)
		}
		if err != nil {
			return object{}, fmt.Errorf("template %q: %w", source.Template, err)
		}
		base = *template.Object
	}
	result := object{
		id:         source.ID,
		name:       valueOr(cmp.Or(source.Name, base.Name), ""),
		class:      cmp.Or(source.class(), base.class()),
		corner:     point{source.X, source.Y},
		size:       point{valueOr(cmp.Or(source.Width, base.Width), 0), valueOr(cmp.Or(source.Height, base.Height), 0)},
		rotation:   valueOr(cmp.Or(source.Rotation, base.Rotation), 0),
		visible:    valueOr(cmp.Or(source.Visible, base.Visible), true),
		properties: append(flatten(base.Properties), flatten(source.Properties)...),
	}
	result.takeShape(base)
	result.takeShape(source)
	if withTile && source.Tile != nil {
		l.takeTile(&result, cell(*source.Tile))
	}
	return result, nil
}

func (o *object) takeShape(source xObject) {
	switch {
	case bool(source.Point):
		o.shape = pointShape
	case bool(source.Ellipse):
		o.shape = ellipseShape
	case bool(source.Capsule):
		o.shape = capsuleShape
	case source.Polygon != nil:
		o.shape, o.points = polygonShape, source.Polygon
	case source.Polyline != nil:
		o.shape, o.points = polylineShape, source.Polyline
	case source.Text != nil:
		o.shape, o.text = textShape, source.Text.Text
	}
}

func (l *loader) takeTile(target *object, shown cell) {
	set, from := l.result.findTile(shown.tile())
	if set == nil {
		if shown.tile() != 0 {
			l.warn("object %d shows tile %d, which no tileset has", target.id, shown.tile())
		}
		return
	}
	inherited := set.details[shown.tile()]
	target.shape, target.cell = tileShape, shown
	target.class = cmp.Or(target.class, inherited.class)
	target.properties = slices.Concat(inherited.properties, target.properties)
	target.size = point{cmp.Or(target.size.X, float64(from.size.X)), cmp.Or(target.size.Y, float64(from.size.Y))}

	// Tiled saves a tile object's anchor; every other object's place is its top left.
	anchor := alignmentAnchor(set.alignment)
	target.corner = point{target.corner.X - anchor.X*target.size.X, target.corner.Y - anchor.Y*target.size.Y}
}

// alignmentAnchor gives an alignment as fractions of the width and the height.
func alignmentAnchor(alignment string) point {
	if alignment == "" || alignment == "unspecified" {
		alignment = "bottomleft"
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
	return point{fraction("left", "right"), fraction("top", "bottom")}
}

type template struct {
	xTemplate
	file string
}

func (l *loader) readTemplate(reference, from string) (*template, error) {
	file, err := l.resolve(from, reference)
	if err != nil {
		return nil, err
	}
	if known := l.templates[file]; known != nil {
		return known, nil
	}
	read := &template{file: file}
	if err := decodeFile(l, file, &read.xTemplate); err != nil {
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
	file, err := l.resolve(source.file, source.Tileset.Source)
	if err != nil {
		return nil, err
	}
	position := slices.IndexFunc(l.result.tilesets, func(set *tileset) bool { return set.file == file })
	if position < 0 {
		position = len(l.result.tilesets)
		reference := *source.Tileset
		reference.FirstID = l.result.endID()
		if err := l.addTileset(reference, source.file); err != nil {
			return nil, err
		}
	}
	return new(*source.Object.Tile - uint32(source.Tileset.FirstID) + uint32(l.result.tilesets[position].firstID)), nil
}
