// Package importer turns the files under a project's assets/ folder into a pack.
//
// A file's path gives its asset's names, and its extension gives the kind, or for JSON its content. Maps and sheets
// are imported first, since they decide which other files are their parts and which images they bring. Files are
// imported in parallel, and only those whose bytes have changed since the last import (cache.go).
//
// A file that can't be imported stops nothing. It is left out of the pack and listed as a Fault, and the build
// decides from the program whether that is an error.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// Folder is where a project keeps its assets.
const Folder = "assets"

// Warning names something in a file that the console shows differently.
type Warning struct{ Path, Message string }

// Fault is a file that can't be imported. The error names it.
type Fault struct {
	ID  int64 // among the Assets
	Err error
}

// Result is a project's assets, imported.
type Result struct {
	// Pack is empty if there are no assets, or if LargePack stands for it.
	Pack      []byte
	LargePack *io.SectionReader
	// Assets has those of the pack, where the one at index i has the id i+1, and then the files at fault.
	Assets   []catalog.Asset
	Faults   []Fault
	Warnings []Warning
	// Sources are the paths of all the files that were read, found or not.
	Sources []string
	// Imported counts the files that were imported, and not reused.
	Imported int
}

// Importer imports projects. The zero value is ready, and one goroutine may use it.
type Importer struct {
	// Cache, if set, is a folder that keeps one project's products between runs.
	Cache string
	// Progress, if set, is told when an import begins and of each file that is done, from one goroutine at a time.
	Progress func(done, total int)

	previous map[recipe]*product
}

// entry is a file on its way into the pack.
type entry struct {
	// name is the pack's. short and full are a program's.
	name, short, full string
	recipe            recipe
	preload           *bool // nil leaves it to the build
	isHidden          bool  // an image that only maps use
	onDemand          bool
	yieldsName        bool // to the sheet whose picture it is
	product           *product
	fault             error
}

// Import imports the project at the root of files. An error is of the project as a whole, such as its
// settings, and the result then has all but the pack.
func (i *Importer) Import(files fs.FS, settings map[string]Settings) (*Result, error) {
	result, err := i.importOnce(files, settings)
	if errors.Is(err, errStaleCache) {
		return i.importOnce(files, settings)
	}
	return result, err
}

func (i *Importer) importOnce(files fs.FS, settings map[string]Settings) (*Result, error) {
	found, err := listAssets(files)
	if err != nil {
		return &Result{}, err
	}
	r := newRun(files, len(found.paths), i.Progress)
	if found.isWorthCaching() {
		r.cache = openCache(i.Cache)
	}
	if i.previous == nil {
		i.previous = r.cache.load()
	}
	r.previous = i.previous
	result, err := r.importAll(found.paths, settings)
	if err != nil || len(result.Faults) > 0 {
		// What was not reached this time is still good for the next.
		for key, kept := range i.previous {
			if _, isListed := slices.BinarySearch(found.paths, key.Path); isListed || key.CutOut.Path != "" {
				r.products[key] = cmp.Or(r.products[key], kept)
			}
		}
	}
	if r.isChanged || len(r.products) != len(i.previous) {
		r.cache.save(r.products, i.previous)
	}
	i.previous = r.products
	result.Sources, result.Imported = slices.Sorted(maps.Keys(r.touched)), r.imported
	return result, err
}

func (r *run) importAll(paths []string, settings map[string]Settings) (*Result, error) {
	var entries, first, rest []*entry
	for _, path := range paths {
		added := newEntry(path, settings)
		if entries = append(entries, added); added.recipe.Kind == pack.Map || added.recipe.Kind == jsonKind {
			first = append(first, added)
		}
	}
	if err := r.makeAll(first); err != nil {
		return &Result{}, err
	}
	entries = r.withoutParts(entries, settings)
	settingsErr := applySettings(entries, settings)
	entries, images := addMapImages(entries)
	for _, each := range entries {
		if each.product == nil {
			rest = append(rest, each)
		}
	}
	if err := r.makeAll(rest); err != nil {
		return &Result{}, err
	}
	good, bad := sortOut(entries, images)
	chooseResidency(good, images)
	result := describe(good, bad)
	if settingsErr != nil {
		return result, settingsErr
	}
	return result, r.writePack(result, good, images)
}

// withoutParts takes out the tilesets, levels and pages of fonts. A sheet's picture stays, but yields a name that they share.
func (r *run) withoutParts(entries []*entry, settings map[string]Settings) []*entry {
	isPart, sheetOf := map[string]bool{}, map[[2]string]bool{}
	var paths []string
	for _, each := range entries {
		if paths = append(paths, each.recipe.Path); each.product == nil {
			continue
		}
		for _, path := range each.product.Parts {
			isPart[path] = true
		}
		for _, path := range each.product.Pages {
			sheetOf[[2]string{path, each.short}] = true
		}
	}
	for _, page := range r.fontPages(paths, settings) {
		isPart[page] = true
	}
	for _, each := range entries {
		each.yieldsName = sheetOf[[2]string{each.recipe.Path, each.short}]
	}
	return slices.DeleteFunc(entries, func(each *entry) bool { return isPart[each.recipe.Path] })
}

// addMapImages adds the images that only maps use, and gives the entry of every image that a map can ask for.
// An image that is an asset in its own right is shared.
func addMapImages(entries []*entry) ([]*entry, map[tilemap.Image]*entry) {
	images := map[tilemap.Image]*entry{}
	for _, each := range entries {
		if each.recipe.Kind == pack.Image && each.fault == nil {
			images[tilemap.Image{Path: each.recipe.Path}] = each
		}
	}
	for _, each := range entries {
		for _, image := range each.images() {
			if images[image] == nil {
				name := pack.HiddenPrefix + image.Path
				if image.HasTransparent {
					name += fmt.Sprintf("#%06x", image.Transparent)
				}
				wanted := recipe{Kind: pack.Image, Path: image.Path, CutOut: image}
				images[image] = &entry{name: name, recipe: wanted, isHidden: true, preload: new(false)}
				entries = append(entries, images[image])
			}
		}
	}
	return entries, images
}

// images gives those that a map draws from.
func (e *entry) images() []tilemap.Image {
	if e.product == nil {
		return nil
	}
	return e.product.Images
}

// sortOut gives the entries of the pack, named and in order, and the files at fault.
func sortOut(entries []*entry, images map[tilemap.Image]*entry) (good, bad []*entry) {
	for _, each := range entries {
		for _, image := range each.images() {
			if fault := images[image].fault; fault != nil {
				each.fault = textfile.Errorf(each.recipe.Path, "its image %v", fault)
			}
		}
		if each.fault == nil {
			good = append(good, each)
		} else if !each.isHidden {
			bad = append(bad, each)
		}
	}
	nameInPack(good)
	slices.SortFunc(good, func(a, b *entry) int { return pack.CompareNames(a.name, b.name) })
	return good, bad
}

func describe(good, bad []*entry) *Result {
	result := &Result{}
	isTaken := map[string]bool{}
	for _, each := range good {
		for _, message := range each.product.Warnings {
			result.Warnings = append(result.Warnings, Warning{each.recipe.Path, message})
		}
		asset := each.product.Description
		if asset.Name, asset.FullName, asset.Path = each.short, each.full, each.recipe.Path; each.yieldsName {
			asset.Name = ""
		}
		if each.onDemand {
			asset.OnDemand = max(each.product.Size, 1)
		}
		isTaken[each.short], result.Assets = true, append(result.Assets, asset)
	}
	for _, each := range bad {
		asset := catalog.Asset{Name: each.short, FullName: each.full, Path: each.recipe.Path, Kind: catalogKinds[each.recipe.Kind]}
		if each.recipe.Kind == workingKind && isTaken[each.short] {
			asset.Name = "" // hero.psd is no rival to hero.png
		}
		result.Assets = append(result.Assets, asset)
		result.Faults = append(result.Faults, Fault{int64(len(result.Assets)), each.fault})
	}
	return result
}
