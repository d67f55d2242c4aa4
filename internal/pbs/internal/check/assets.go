package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// assetRoot is the name that starts an asset's path in source.
const assetRoot = "assets"

type assetNames struct {
	ids map[string]int64
	// sizes is the table behind Asset.width and the like, by id. The library reads it as asset_sizes.
	sizes *hir.Data
}

func (c *checker) nameAssets(assets []Asset) {
	size := c.table.Tuple([]types.Field{
		{Name: "width", Type: types.Int}, {Name: "height", Type: types.Int},
		{Name: "tile_width", Type: types.Int}, {Name: "tile_height", Type: types.Int},
	})
	c.assets = assetNames{ids: map[string]int64{}, sizes: newData(c.table.Array(size), nil)}
	for id, asset := range append([]Asset{{}}, assets...) {
		row := &hir.Tuple{Typed: hir.Of(size)}
		for _, length := range []int{asset.Width, asset.Height, cmp.Or(asset.TileWidth, asset.Width),
			cmp.Or(asset.TileHeight, asset.Height)} {
			row.Parts = append(row.Parts, intConst(int64(length)))
		}
		c.assets.sizes.Elements = append(c.assets.sizes.Elements, row)
		if id > 0 {
			c.assets.ids[asset.Name] = int64(id)
		}
	}
}

// assetPath returns the dotted name in an expression such as assets.sfx.jump, if it is one.
func (b *body) assetPath(selector *ast.Selector) (path string, isAsset bool) {
	const deepest = 64
	root := ast.Expr(selector)
	for range deepest {
		inner, isSelector := root.(*ast.Selector)
		if !isSelector {
			break
		}
		root = inner.Base
	}
	if name, isName := root.(*ast.Name); !isName || name.Text != assetRoot || b.isDeclared(assetRoot) {
		return "", false
	}
	for isSelector := true; isSelector; selector, isSelector = selector.Base.(*ast.Selector) {
		path = "." + selector.Member.Text + path
	}
	return path[1:], true
}

func (b *body) asset(at ast.Node, path string) hir.Expr {
	if id, exists := b.assets.ids[path]; exists {
		return &hir.Const{Typed: hir.Of(types.Asset), Bits: id}
	}
	entry := b.fail(at, diag.UnknownAsset, "there is no asset `%s`", path)
	if b.report.Crowded() {
		return invalid
	}
	dot := strings.LastIndexByte(path, '.')
	var inside []string
	for name := range b.assets.ids {
		if strings.HasPrefix(name, path+".") {
			inside = append(inside, assetRoot+"."+name)
		}
	}
	slices.Sort(inside)
	switch near := b.report.Nearest(path, maps.Keys(b.assets.ids)); {
	case len(inside) > 0:
		entry.Hint("that is a folder, with %s", diag.Series(inside))
	case dot > 0 && b.assets.ids[path[:dot]] > 0 && len(b.builtinMethodsOf(types.Asset, path[dot+1:])) > 0:
		entry.Hint("`%s` is a method: write `%s()`", path[dot+1:], b.quote(at))
	case dot > 0 && b.assets.ids[path[:dot]] > 0:
		entry.Hint("write `%s.%s`: an asset's name leaves out the file's extension", assetRoot, path[:dot])
	case near != "":
		entry.Hint("did you mean `%s.%s`?", assetRoot, near)
	default:
		entry.Hint("each file under a project's assets/ is one: assets/sfx/Big Jump.wav is `assets.sfx.big_jump`")
	}
	return invalid
}
