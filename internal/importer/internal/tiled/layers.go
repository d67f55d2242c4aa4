package tiled

import (
	"cmp"
	"fmt"
	"image"
	"path"
	"strconv"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
)

// placement is what a layer inherits from the groups around it.
type placement struct {
	path     string
	offset   tilemap.Point
	parallax tilemap.Point
	opacity  float64
	tint     int64
	mode     string
	depth    int
}

const maxGroupDepth = 100

var rootPlacement = placement{parallax: tilemap.Point{X: 1, Y: 1}, opacity: 1, tint: 0xFFFFFF}

func (p placement) enter(source xLayer) placement {
	p.path = path.Join(p.path, source.Name)
	p.offset = tilemap.Point{X: p.offset.X + source.OffsetX, Y: p.offset.Y + source.OffsetY}
	p.parallax = tilemap.Point{X: p.parallax.X * valueOr(source.ParallaxX, 1), Y: p.parallax.Y * valueOr(source.ParallaxY, 1)}
	p.opacity *= valueOr(source.Opacity, 1)
	if tint, ok := tilemap.ParseColor(source.Tint); ok {
		channel := func(shift int) int64 { return (p.tint>>shift&255*(tint>>shift&255) + 127) / 255 << shift }
		p.tint = channel(16) | channel(8) | channel(0)
		if withAlpha, _ := strconv.ParseUint(source.Tint[1:], 16, 32); len(source.Tint) == len("#AARRGGBB") {
			p.opacity *= float64(withAlpha>>24) / 255
		}
	}
	if source.BlendMode != "" && source.BlendMode != "normal" {
		p.mode = source.BlendMode
	}
	p.depth++
	return p
}

func (l *loader) addLayers(sources []xLayer, parent placement) error {
	if parent.depth > maxGroupDepth {
		return fmt.Errorf("groups nest deeper than the limit of %d", maxGroupDepth)
	}
	for _, source := range sources {
		place := parent.enter(source)
		added := &tilemap.Layer{
			Name: source.Name, Path: place.path, Visible: valueOr(source.Visible, true),
			Offset: tilemap.Pixels(place.offset.X, place.offset.Y), Parallax: place.parallax, Properties: flatten(source.Properties),
		}
		added.Look = l.look(place)
		position := len(l.result.Layers)
		l.result.Layers = append(l.result.Layers, added)
		var err error
		switch kind := cmp.Or(source.JSONType, source.XMLName.Local); kind {
		case "layer", "tilelayer":
			added.Kind = tilemap.TileLayer
			added.Chunks, err = l.readChunks(source)
		case "imagelayer":
			err = l.readImageLayer(added, source)
		case "objectgroup":
			added.Kind = tilemap.ObjectLayer
			err = l.addObjects(added, source, place)
		case "group":
			added.Kind = tilemap.GroupLayer
			if err := l.addLayers(source.Layers, place); err != nil {
				return err
			}
			added.Members = len(l.result.Layers) - position - 1
		default:
			l.result.Layers = l.result.Layers[:position]
			if kind != "editorsettings" {
				l.world.Warn("%q is not a kind of layer that can be drawn, and is left out", kind)
			}
		}
		if err != nil {
			return fmt.Errorf("layer %q: %w", place.path, err)
		}
	}
	return nil
}

// look gives the console's nearest to a layer's blending.
func (l *loader) look(place placement) tilemap.Look {
	look := tilemap.Look{Alpha: tilemap.Alpha(place.opacity), Tint: place.tint}
	nearest := "normal"
	switch place.mode {
	case "add", "screen", "lighten", "color-dodge":
		look.Blend, nearest = tilemap.Add, "add"
	case "multiply", "darken", "color-burn":
		look.Blend, nearest = tilemap.Multiply, "multiply"
	}
	if place.mode != "" && place.mode != nearest {
		l.world.Warn("layer %q has the blend mode %q, which the console lacks; it is drawn with %q", place.path, place.mode, nearest)
	}
	return look
}

func (l *loader) readImageLayer(target *tilemap.Layer, source xLayer) (err error) {
	shown, present := source.picture()
	if !present {
		target.Kind = tilemap.GroupLayer // With no image there is nothing to draw.
		return nil
	}
	target.Kind, target.RepeatX, target.RepeatY = tilemap.ImageLayer, source.RepeatX, source.RepeatY
	target.Image, target.ImageSize, err = l.addImage(shown, l.path)
	target.Source.Max = target.ImageSize
	return err
}

// measure finds the cells that the map covers: an infinite map covers its chunks.
func (l *loader) measure(source xMap) error {
	m := l.result
	if !source.Infinite {
		if min(source.Width, source.Height) < 1 {
			return fmt.Errorf("the map is %d x %d cells, and each side must be at least 1", source.Width, source.Height)
		}
		if !tilemap.WithinLimits(source.Width, source.Height) {
			return tilemap.ErrTooManyCells
		}
		m.Bounds = image.Rect(0, 0, source.Width, source.Height)
	}
	tileLayers := 0
	for _, each := range m.Layers {
		if each.Kind == tilemap.TileLayer {
			tileLayers++
		}
		for _, part := range each.Chunks {
			if source.Infinite {
				m.Bounds = m.Bounds.Union(part.Area)
			}
		}
	}
	if tileLayers > 0 && m.Bounds.Dx()*m.Bounds.Dy() > tilemap.MaxCells/tileLayers {
		return fmt.Errorf("%w: %d of %d x %d", tilemap.ErrTooManyCells, tileLayers, m.Bounds.Dx(), m.Bounds.Dy())
	}
	return nil
}

// dropUnknownTiles empties the cells whose tile no tileset has, so that a game
// can index its table of tiles with any cell.
func (l *loader) dropUnknownTiles() {
	exists := make([]bool, l.result.EndID)
	for _, each := range l.result.Sheets {
		for id := range each.Count {
			exists[each.FirstID+id] = true
		}
	}
	for _, each := range l.result.Layers {
		reported := false
		for _, part := range each.Chunks {
			for index, found := range part.Cells {
				if id := found.Tile(); id < len(exists) && exists[id] {
					continue
				} else if id != 0 && !reported {
					reported = true
					l.world.Warn("layer %q has tiles that no tileset has, first %d at column %d, row %d; they are left empty",
						each.Path, id, part.Area.Min.X+index%part.Area.Dx(), part.Area.Min.Y+index/part.Area.Dx())
				}
				part.Cells[index] = 0
			}
		}
	}
}
