package check

import (
	"cmp"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// assetTables writes the catalog as constants, by the names under which the library reads them.
// A program holds only those that it reaches.
func (c *checker) assetTables(assets []catalog.Asset) map[string]hir.Expr {
	sizes := c.newTable("width", "height", "tile_width", "tile_height")
	onDemand := c.newTable("size", "is_sound")
	sheets := c.newTable("first_duration", "sprites", "first_tag", "end_tag", "first_slice", "end_slice")
	durations := c.newTable("milliseconds")
	tags := c.newTable("name", "first_step", "end_step", "once")
	steps := c.newTable("sprite", "until")
	parts := c.newTable("name", "sprite", "x", "y", "width", "height", "pivot_x", "pivot_y",
		"center_x", "center_y", "center_width", "center_height")
	for _, asset := range append([]catalog.Asset{{}}, assets...) {
		sizes.add(asset.Width, asset.Height, cmp.Or(asset.TileWidth, asset.Width), cmp.Or(asset.TileHeight, asset.Height))
		onDemand.add(int(asset.OnDemand), oneIf(asset.Kind == catalog.Sound))
		sheets.add(durations.len(), len(asset.Durations), tags.len(), tags.len()+len(asset.Tags),
			parts.len(), parts.len()+len(asset.Slices))
		for _, milliseconds := range asset.Durations {
			durations.add(milliseconds)
		}
		for _, tag := range asset.Tags {
			tags.addNamed(tag.Name, steps.len(), steps.len()+len(tag.Sprites), oneIf(tag.Once))
			until := 0
			for _, sprite := range tag.Sprites {
				until += asset.Durations[sprite]
				steps.add(sprite, until)
			}
		}
		for _, s := range asset.Slices {
			parts.addNamed(s.Name, s.Sprite, s.X, s.Y, s.Width, s.Height, s.PivotX, s.PivotY,
				s.CenterX, s.CenterY, s.CenterWidth, s.CenterHeight)
		}
	}
	return map[string]hir.Expr{
		"asset_sizes": sizes.data, "assets_on_demand": onDemand.data, "asset_sheets": sheets.data, "sheet_durations": durations.data,
		"sheet_tags": tags.data, "sheet_steps": steps.data, "sheet_slices": parts.data,
		"maps_have_effects": boolConst(slices.ContainsFunc(assets, func(asset catalog.Asset) bool { return asset.HasEffects })),
	}
}

// assetTable is a constant array of tuples. The column "name" is text, and the others are ints.
type assetTable struct {
	row  *types.Type
	data *hir.Data
}

func (c *checker) newTable(columns ...string) assetTable {
	fields := make([]types.Field, len(columns))
	for i, column := range columns {
		if fields[i] = (types.Field{Name: column, Type: types.Int}); column == "name" {
			fields[i].Type = types.Str
		}
	}
	row := c.table.Tuple(fields)
	return assetTable{row, newData(c.table.Array(row), nil)}
}

func (t assetTable) len() int { return len(t.data.Elements) }

func (t assetTable) add(numbers ...int) *hir.Tuple {
	row := &hir.Tuple{Typed: hir.Of(t.row)}
	for _, number := range numbers {
		row.Parts = append(row.Parts, intConst(int64(number)))
	}
	t.data.Elements = append(t.data.Elements, row)
	return row
}

func (t assetTable) addNamed(name string, numbers ...int) {
	row := t.add(numbers...)
	row.Parts = append([]hir.Expr{strConst(name)}, row.Parts...)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
