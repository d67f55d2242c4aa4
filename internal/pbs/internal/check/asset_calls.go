package check

import (
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/library"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// All assets have one type. What a call of the library wants is told by the names of its parameters.
var kindOfParameter = map[string]catalog.Kind{
	"image": catalog.Image, "font": catalog.Font, "sound": catalog.Sound, "music": catalog.Sound, "map": catalog.Map,
}

// libraryArguments is arguments for a game's call of the library, which also holds them to the catalog.
func (b *body) libraryArguments(f *function, args []operand) (values []hir.Expr, fit bool) {
	var subject *catalog.Asset
	for i, param := range f.signature.Params {
		wanted := kindOfParameter[param.Name]
		if b.assets.wanted = wanted; f.external != nil && f.external.Domain == "assets" && f.external.Name == "read" {
			b.assets.wanted = catalog.Data
		}
		value := b.convert(args[i], param.Type)
		b.assets.wanted = ""
		switch constant, isConst := value.(*hir.Const); {
		case !isConst:
		case param.Type == types.Asset && constant.Bits > 0:
			if subject = &b.assets.all[constant.Bits-1]; wanted != "" && subject.Kind != "" && subject.Kind != wanted {
				b.fail(args[i].at, diag.AssetKind, "%s is %s, and `%s` wants %s", subject.Path, subject.Kind, f.Name, wanted)
			}
		case param.Type == types.Str && param.Name == "layer" && b.assets.layers != nil:
			b.warnOfUnknown(args[i].at, "no map has", "layer", constant.Text, b.assets.layers)
		case param.Type == types.Str && param.Name == "tag" && subject != nil && constant.Text != "":
			names := map[string]bool{}
			for _, tag := range subject.Tags {
				names[tag.Name] = true
			}
			b.warnOfUnknown(args[i].at, subject.Path+" doesn't have", "tag", constant.Text, names)
		}
		values = append(values, value)
	}
	return values, !slices.ContainsFunc(values, isInvalid)
}

func (b *body) warnOfUnknown(at ast.Node, owner, what, name string, names map[string]bool) {
	if names[name] || b.report.Crowded() {
		return
	}
	var real []string
	for each := range names {
		if each != "" {
			real = append(real, each)
		}
	}
	slices.Sort(real)
	listing := "there are none"
	if len(real) > 0 {
		listing = "the " + what + "s are " + diag.Series(real)
	}
	entry := b.report.Report(at.Where(), diag.UnknownPart, "%s the %s %q; %s", owner, what, name, listing)
	if near := b.report.Nearest(name, slices.Values(real)); near != "" {
		entry.Hint("did you mean %q?", near)
	}
}

// chooseAsset stands for a name that several files share. The kind that is wanted where it is used may settle it.
func (b *body) chooseAsset(at ast.Node, name string, ids []int64) operand {
	build := func(*types.Type) hir.Expr {
		fitting := slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return b.assets.all[id-1].Kind != b.assets.wanted })
		if len(fitting) == 1 {
			return b.assetValue(fitting[0])
		}
		if len(fitting) == 0 {
			fitting = ids
		}
		var paths, names []string
		for _, id := range fitting {
			asset := b.assets.all[id-1]
			if paths = append(paths, asset.Path); len(b.assets.ids[asset.FullName]) == 1 {
				names = append(names, assetRoot+"."+asset.FullName)
			}
		}
		entry := b.fail(at, diag.Ambiguous, "`%s.%s` could be %s", assetRoot, name, strings.Join(paths, " or "))
		if entry.Hint("rename one of the files"); len(names) == len(paths) {
			entry.Hint("add the extension: %s", diag.Series(names))
		}
		return invalid
	}
	return operand{untyped: &untyped{what: "an asset", defaultType: types.Asset, accepts: isKind(types.KindAsset), fits: always, build: build}}
}

// receiver checks what a method is called on. An asset's methods are those of an image.
func (b *body) receiver(expr ast.Expr) hir.Expr {
	o := b.operand(expr)
	b.assets.wanted = catalog.Image
	value := b.withDefaultType(o)
	b.assets.wanted = ""
	return value
}

// fetchOnDemand makes a host call of a large game fetch its assets first. See sdk/assets/demand.pbs in the library.
func (b *body) fetchOnDemand(at ast.Node, f *function, args []hir.Expr) {
	fetch := b.assets.fetch
	if fetch == nil || b.file == fetch.file || f.external.Domain == "assets" && f.external.Name == "size" {
		return
	}
	for i, arg := range args {
		if arg.Type() == types.Asset {
			args[i] = b.invoke(at, fetch.function, []hir.Expr{arg})
		}
	}
}

// findFetch finds the library's function for that, if any asset is on demand.
func (c *checker) findFetch() {
	for loaded, m := range c.modules {
		if loaded.Path == library.Assets && c.loader.OnDemand {
			c.assets.fetch = m.all["on_demand"][0]
		}
	}
}
