package tiled

import (
	"cmp"
	"fmt"
	"image"
	"path"
	"strings"
)

// placement is what a layer inherits from the groups around it.
type placement struct {
	path     string
	offset   point
	parallax point
	opacity  float64
	tint     string
	hidden   bool
	depth    int
}

const maxGroupDepth = 100

var rootPlacement = placement{parallax: point{1, 1}, opacity: 1}

func (p placement) enter(source xLayer) placement {
	p.path = path.Join(p.path, source.Name)
	p.offset = point{p.offset.X + source.OffsetX, p.offset.Y + source.OffsetY}
	p.parallax = point{p.parallax.X * valueOr(source.ParallaxX, 1), p.parallax.Y * valueOr(source.ParallaxY, 1)}
	p.opacity *= valueOr(source.Opacity, 1)
	if strings.Trim(strings.ToLower(source.Tint), "#f") != "" {
		p.tint = source.Tint
	}
	p.hidden = p.hidden || !valueOr(source.Visible, true)
	p.depth++
	return p
}

func (l *loader) addLayers(sources []xLayer, parent placement) error {
	if parent.depth > maxGroupDepth {
		return fmt.Errorf("groups nest deeper than the limit of %d", maxGroupDepth)
	}
	for _, source := range sources {
		place := parent.enter(source)
		added := &layer{
			name: source.Name, path: place.path, visible: valueOr(source.Visible, true),
			offset: pixels(place.offset.X, place.offset.Y), parallax: place.parallax, properties: flatten(source.Properties),
		}
		position := len(l.result.layers)
		l.result.layers = append(l.result.layers, added)
		var err error
		switch kind := cmp.Or(source.JSONType, source.XMLName.Local); kind {
		case "layer", "tilelayer":
			added.kind = tileLayer
			l.checkBlending(added, source, place)
			added.chunks, err = l.readChunks(source)
		case "imagelayer":
			l.checkBlending(added, source, place)
			err = l.readImageLayer(added, source)
		case "objectgroup":
			added.kind = objectLayer
			err = l.addObjects(source, place)
		case "group":
			added.kind = groupLayer
			if err := l.addLayers(source.Layers, place); err != nil {
				return err
			}
			added.members = len(l.result.layers) - position - 1
		default:
			l.result.layers = l.result.layers[:position]
			if kind != "editorsettings" {
				l.warn("%q is not a kind of layer that can be drawn, and is left out", kind)
			}
		}
		if err != nil {
			return fmt.Errorf("layer %q: %w", place.path, err)
		}
	}
	return nil
}

// checkBlending names the effects that the console lacks. A layer's opacity is
// treated as a pixel's alpha is.
func (l *loader) checkBlending(target *layer, source xLayer, place placement) {
	if place.opacity < 0.5 {
		target.visible = false
	}
	if place.hidden || place.opacity == 0 {
		return
	}
	if place.opacity < 0.5 {
		l.warn("layer %q has opacity %.2g; the console doesn't blend, so it is hidden", place.path, place.opacity)
	} else if place.opacity < 1 {
		l.warn("layer %q has opacity %.2g; the console doesn't blend, so it is drawn solid", place.path, place.opacity)
	}
	if place.tint != "" {
		l.warn("layer %q has the tint %q; it is drawn without it", place.path, place.tint)
	}
	if source.BlendMode != "" && source.BlendMode != "normal" {
		l.warn("layer %q has the blend mode %q; it is drawn without it", place.path, source.BlendMode)
	}
}

func (l *loader) readImageLayer(target *layer, source xLayer) (err error) {
	shown, present := source.picture()
	if !present {
		target.kind = groupLayer // With no image there is nothing to draw.
		return nil
	}
	target.kind, target.repeatX, target.repeatY = imageLayer, source.RepeatX, source.RepeatY
	target.image, target.imageSize, err = l.addImage(shown, l.path)
	return err
}

// measure finds the cells that the map covers: an infinite map covers its chunks.
func (l *loader) measure(source xMap) error {
	m := l.result
	if !source.Infinite {
		if min(source.Width, source.Height) < 1 {
			return fmt.Errorf("the map is %d x %d cells, and each side must be at least 1", source.Width, source.Height)
		}
		if !withinLimits(source.Width, source.Height) {
			return errTooManyCells
		}
		m.bounds = image.Rect(0, 0, source.Width, source.Height)
	}
	tileLayers := 0
	for _, each := range m.layers {
		if each.kind == tileLayer {
			tileLayers++
		}
		for _, part := range each.chunks {
			if source.Infinite {
				m.bounds = m.bounds.Union(part.area)
			}
		}
	}
	if tileLayers > 0 && m.bounds.Dx()*m.bounds.Dy() > maxCells/tileLayers {
		return fmt.Errorf("%w: %d of %d x %d", errTooManyCells, tileLayers, m.bounds.Dx(), m.bounds.Dy())
	}
	return nil
}

// dropUnknownTiles empties the cells whose tile no tileset has, so that a game
// can index its table of tiles with any cell.
func (l *loader) dropUnknownTiles() {
	exists := make([]bool, l.result.endID())
	for _, set := range l.result.tilesets {
		for _, each := range set.sheets {
			for id := range each.count {
				exists[each.firstID+id] = true
			}
		}
	}
	for _, each := range l.result.layers {
		reported := false
		for _, part := range each.chunks {
			for index, found := range part.cells {
				if id := found.tile(); id < len(exists) && exists[id] {
					continue
				} else if id != 0 && !reported {
					reported = true
					l.warn("layer %q has tiles that no tileset has, first %d at column %d, row %d; they are left empty",
						each.path, id, part.area.Min.X+index%part.area.Dx(), part.area.Min.Y+index/part.area.Dx())
				}
				part.cells[index] = 0
			}
		}
	}
}
