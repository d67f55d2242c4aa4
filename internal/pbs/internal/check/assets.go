package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// assetRoot is the name that starts an asset's path in source.
const assetRoot = "assets"

type assetNames struct {
	all []catalog.Asset
	// ids has the files that each name could mean.
	ids    map[string][]int64
	layers map[string]bool // of all the maps; nil if there are none
	tables map[string]hir.Expr
	onUse  func(id int64)
	// wanted is set while an operand is converted for a use that asks for one kind.
	wanted catalog.Kind
	fetch  *symbol
}

func (c *checker) nameAssets(assets []catalog.Asset, onUse func(id int64)) {
	c.assets = assetNames{all: assets, ids: map[string][]int64{}, tables: c.assetTables(assets), onUse: onUse}
	for index, asset := range assets {
		if asset.Name != "" {
			c.assets.ids[asset.Name] = append(c.assets.ids[asset.Name], int64(index+1))
		}
		if asset.Kind == catalog.Map && c.assets.layers == nil {
			c.assets.layers = map[string]bool{}
		}
		for _, layer := range asset.Layers {
			c.assets.layers[layer] = true
		}
	}
	// A file that is called coin_png.txt keeps its name beside coin.png.
	short := maps.Clone(c.assets.ids)
	for index, asset := range assets {
		if asset.FullName != "" && short[asset.FullName] == nil {
			c.assets.ids[asset.FullName] = append(c.assets.ids[asset.FullName], int64(index+1))
		}
	}
}

func (c *checker) assetValue(id int64) hir.Expr {
	if c.assets.onUse != nil {
		c.assets.onUse(id)
	}
	return &hir.Const{Typed: hir.Of(types.Asset), Bits: id}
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

func (b *body) asset(at ast.Node, path string) operand {
	switch ids := b.assets.ids[path]; len(ids) {
	case 0:
		return operand{value: b.reportUnknownAsset(at, path)}
	case 1:
		return operand{value: b.assetValue(ids[0])}
	default:
		return b.chooseAsset(at, path, ids)
	}
}

func (b *body) reportUnknownAsset(at ast.Node, path string) hir.Expr {
	entry := b.fail(at, diag.UnknownAsset, "there is no asset `%s`", path)
	if b.report.Crowded() {
		return invalid
	}
	dot := strings.LastIndexByte(path, '.')
	var inside []string
	for name, ids := range b.assets.ids {
		if strings.HasPrefix(name, path+".") && name == b.assets.all[ids[0]-1].Name {
			inside = append(inside, assetRoot+"."+name)
		}
	}
	slices.Sort(inside)
	switch near := b.report.Nearest(path, maps.Keys(b.assets.ids)); {
	case len(inside) > 0:
		entry.Hint("that is a folder, with %s", diag.Series(inside))
	case dot > 0 && b.assets.ids[path[:dot]] != nil && len(b.builtinMethodsOf(types.Asset, path[dot+1:])) > 0:
		entry.Hint("`%s` is a method: write `%s()`", path[dot+1:], b.quote(at))
	case dot > 0 && b.assets.ids[path[:dot]] != nil:
		entry.Hint("write `%s.%s`: an asset's name leaves out the file's extension", assetRoot, path[:dot])
	case near != "":
		entry.Hint("did you mean `%s.%s`?", assetRoot, near)
	default:
		entry.Hint("each file under a project's assets/ is one: assets/sfx/Big Jump.wav is `assets.sfx.big_jump`")
	}
	return invalid
}
