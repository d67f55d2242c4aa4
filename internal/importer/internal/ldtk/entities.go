package ldtk

import (
	"encoding/json"
	"strconv"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
)

func (l *loader) addEntities(target *tilemap.Layer, source xLayer) (err error) {
	target.Kind = tilemap.ObjectLayer
	for _, each := range source.EntityInstances {
		added := tilemap.Object{
			ID: len(l.level.Objects) + 1, Name: each.Identifier, Class: each.Identifier, Layer: source.Identifier, IID: each.IID,
			Visible: true, Size: tilemap.Point{X: each.Width, Y: each.Height}, Anchor: tilemap.Point{X: each.Pivot[0], Y: each.Pivot[1]},
			Corner: tilemap.Point{
				X: each.Px[0] - float64(each.Pivot[0]*each.Width) + source.OffsetX,
				Y: each.Px[1] - float64(each.Pivot[1]*each.Height) + source.OffsetY,
			},
		}
		if added.Properties, err = l.fields(each.FieldInstances); err != nil {
			return err
		}
		if each.Tile != nil {
			if err := l.showTile(&added, *each.Tile, l.renderModes[each.DefUID]); err != nil {
				return err
			}
		}
		if added.Cell != 0 {
			target.Shown = append(target.Shown, len(l.level.Objects))
		}
		l.level.Objects = append(l.level.Objects, added)
	}
	return nil
}

// showTile places an entity's picture about its pivot, as its mode says.
func (l *loader) showTile(entity *tilemap.Object, part xRect, mode string) error {
	size, pivot, own := entity.Size, entity.Anchor, tilemap.Point{X: float64(part.W), Y: float64(part.H)}
	scale := 1.0
	switch mode {
	case "FitInside":
		scale = min(size.X/own.X, size.Y/own.Y)
	case "Cover":
		scale = max(size.X/own.X, size.Y/own.Y)
	}
	if mode == "Cover" || mode == "FullSizeCropped" {
		kept := tilemap.Pixels(min(size.X/scale, own.X), min(size.Y/scale, own.Y))
		cut := tilemap.Pixels(float64(pivot.X*float64(part.W-kept.X)), float64(pivot.Y*float64(part.H-kept.Y)))
		part = xRect{part.TilesetUID, part.X + cut.X, part.Y + cut.Y, kept.X, kept.Y}
	}
	entity.TileSize = tilemap.Point{X: 1, Y: 1}
	switch mode {
	case "FitInside", "FullSizeCropped", "FullSizeUncropped":
		entity.TileSize = tilemap.Point{X: float64(part.W) * scale / size.X, Y: float64(part.H) * scale / size.Y}
		entity.TileCorner = tilemap.Point{X: pivot.X * (1 - entity.TileSize.X), Y: pivot.Y * (1 - entity.TileSize.Y)}
	case "Repeat", "NineSlice":
		if size != own {
			l.world.Warn("the tile of the entity %q is stretched, and not drawn as %q", entity.Name, mode)
		}
	}
	id, err := l.tileOf(part)
	if entity.Cell = tilemap.Cell(id); id != 0 {
		entity.Shape = tilemap.TileShape
	}
	return err
}

// fields names the items of an array "name.0" and so on, beside "name.count". A field that is null is left out.
func (l *loader) fields(sources []xField) (flat []tilemap.Property, err error) {
	for _, each := range sources {
		var items []json.RawMessage
		if json.Unmarshal(each.Value, &items) != nil || items == nil {
			flat, err = l.appendValue(flat, each.Identifier, each.Value)
		} else {
			flat = append(flat, tilemap.Property{Name: each.Identifier + ".count", Text: strconv.Itoa(len(items))})
		}
		for index := 0; index < len(items) && err == nil; index++ {
			flat, err = l.appendValue(flat, each.Identifier+"."+strconv.Itoa(index), items[index])
		}
		if err != nil {
			return nil, err
		}
	}
	return flat, nil
}

func (l *loader) appendValue(flat []tilemap.Property, name string, value json.RawMessage) ([]tilemap.Property, error) {
	add := func(suffix, text string) { flat = append(flat, tilemap.Property{Name: name + suffix, Text: text}) }
	var text string
	var compound struct {
		xRect
		Cx, Cy              int
		EntityIID, LevelIID string
	}
	switch {
	case len(value) == 0 || string(value) == "null":
	case json.Unmarshal(value, &text) == nil:
		add("", text)
	case json.Unmarshal(value, &compound) != nil:
		add("", string(value))
	case compound.EntityIID != "":
		add("", compound.EntityIID)
		add(".level", compound.LevelIID)
	case compound.W > 0:
		id, err := l.tileOf(compound.xRect)
		add("", strconv.Itoa(id))
		return flat, err
	default:
		add(".cx", strconv.Itoa(compound.Cx))
		add(".cy", strconv.Itoa(compound.Cy))
	}
	return flat, nil
}
