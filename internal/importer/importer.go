// Package importer turns the files under a project's assets/ folder into a pack.
//
// A file's path gives its asset's name and its extension gives the kind. Maps
// are imported first, since they decide which other files are their parts and
// which images they bring. Files are imported in parallel, and an Importer that
// is used again imports only those whose bytes have changed.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tiled"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// Folder is where a project keeps its assets.
const Folder = "assets"

// Asset describes one asset that a program can name.
type Asset struct {
	Name, Path string
	Kind       pack.Kind
	// Only an image has sizes.
	Width, Height, TileWidth, TileHeight int
}

// Warning names something in a file that the console shows differently.
type Warning struct{ Path, Message string }

// Result is a project's assets, imported.
type Result struct {
	Pack     []byte  // empty if there are no assets
	Assets   []Asset // the one at index i has the id i+1
	Warnings []Warning
	// Sources are the paths of all the files that were read, found or not.
	Sources []string
	// Imported counts the files that were imported, and not reused.
	Imported int
}

// Importer imports projects. The zero value is ready, and one goroutine may use it.
type Importer struct {
	previous map[cacheKey]*product
}

// entry is an asset on its way into the pack.
type entry struct {
	name     string
	cacheKey cacheKey
	preload  bool
	product  *product
}

// Import imports the project at the root of files. The error joins one for each
// file at fault, and the result then has all but the pack.
func (i *Importer) Import(files fs.FS, settings map[string]Settings) (*Result, error) {
	run := newRun(files, i.previous)
	result, err := run.importAll(settings)
	if err != nil {
		// What was not reached this time is still good for the next.
		for key, kept := range i.previous {
			run.products[key] = cmp.Or(run.products[key], kept)
		}
	}
	i.previous = run.products
	result.Sources, result.Imported = slices.Sorted(maps.Keys(run.touched)), run.imported
	return result, err
}

func (r *run) importAll(settings map[string]Settings) (*Result, error) {
	paths, err := listAssets(r.files)
	if err != nil {
		return &Result{}, err
	}
	var mapRecipes []cacheKey
	for _, path := range paths {
		if kindOf(path) == pack.Map && !isRaw(path, settings) {
			mapRecipes = append(mapRecipes, cacheKey{kind: pack.Map, path: path})
		}
	}
	mapProducts, mapsErr := r.makeAll(mapRecipes)
	isPart := map[string]bool{}
	for _, made := range mapProducts {
		for _, path := range made.parts {
			isPart[path] = true
		}
	}
	for _, page := range r.fontPages(paths, settings) {
		isPart[page] = true
	}
	entries, namesErr := nameEntries(slices.DeleteFunc(paths, func(path string) bool { return isPart[path] }))
	settingsErr := applySettings(entries, settings)
	entries, imageIDs := addMapImages(entries, mapProducts)

	var others []cacheKey
	for _, each := range entries {
		if each.cacheKey.kind != pack.Map {
			others = append(others, each.cacheKey)
		}
	}
	_, othersErr := r.makeAll(others)
	for _, each := range entries {
		each.product = cmp.Or(r.products[each.cacheKey], &product{})
	}
	result := describe(entries)
	if err = errors.Join(namesErr, settingsErr, mapsErr, othersErr); err == nil {
		result.Pack, err = writePack(entries, imageIDs)
	}
	return result, err
}

// addMapImages adds the images that only maps use, sorts the entries, and gives
// the id of every image that a map can ask for. An image that is an asset in its
// own right is shared.
func addMapImages(entries []*entry, mapProducts []*product) ([]*entry, map[tiled.Image]int64) {
	byImage := map[tiled.Image]*entry{}
	for _, each := range entries {
		if each.cacheKey.kind == pack.Image {
			byImage[tiled.Image{Path: each.cacheKey.path}] = each
		}
	}
	for _, made := range mapProducts {
		for _, image := range made.images {
			if byImage[image] == nil {
				name := pack.HiddenPrefix + image.Path
				if image.HasTransparent {
					name += fmt.Sprintf("#%06x", image.Transparent)
				}
				byImage[image] = &entry{name: name, cacheKey: cacheKey{kind: pack.Image, path: image.Path, cutOut: image}}
				entries = append(entries, byImage[image])
			}
		}
	}
	slices.SortFunc(entries, func(a, b *entry) int { return pack.CompareNames(a.name, b.name) })
	ids := map[tiled.Image]int64{}
	for index, each := range entries {
		if each.cacheKey.kind == pack.Image {
			ids[cmp.Or(each.cacheKey.cutOut, tiled.Image{Path: each.cacheKey.path})] = int64(index + 1)
		}
	}
	return entries, ids
}

// describe lists the assets that a program can name, and every file's warnings.
func describe(entries []*entry) *Result {
	result := &Result{}
	for _, each := range entries {
		made := each.product
		for _, message := range made.warnings {
			result.Warnings = append(result.Warnings, Warning{each.cacheKey.path, message})
		}
		if !strings.HasPrefix(each.name, pack.HiddenPrefix) {
			result.Assets = append(result.Assets, Asset{
				Name: each.name, Path: each.cacheKey.path, Kind: packKind(each.cacheKey.kind),
				Width: made.size.X, Height: made.size.Y, TileWidth: made.tile.X, TileHeight: made.tile.Y,
			})
		}
	}
	return result
}

func writePack(entries []*entry, imageIDs map[tiled.Image]int64) ([]byte, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	packed := make([]pack.Asset, len(entries))
	for index, each := range entries {
		asset := pack.Asset{Name: each.name, Kind: packKind(each.cacheKey.kind), Preload: each.preload, Payload: each.product.payload}
		// A map has no file in the pack, so that it gives the same one in whichever format it is saved.
		if asset.Kind != pack.Map {
			asset.File = norm.NFC.String(each.cacheKey.path)
		} else {
			for _, image := range each.product.images {
				asset.Needs = append(asset.Needs, imageIDs[image])
			}
			asset.Payload = tiled.Link(asset.Payload, asset.Needs)
			slices.Sort(asset.Needs)
		}
		packed[index] = asset
	}
	if total := residentAtBoot(packed); total > pack.MaxResident {
		return nil, textfile.Errorf(SettingsFile, `the preloaded assets take %d MiB, over the limit of %d MiB; give some "preload": false`,
			total>>20, pack.MaxResident>>20)
	}
	return pack.Write(packed)
}

func residentAtBoot(assets []pack.Asset) (bytes int64) {
	resident := make([]bool, len(assets))
	for index, asset := range assets {
		if asset.Preload {
			resident[index] = true
			for _, id := range asset.Needs {
				resident[id-1] = true
			}
		}
	}
	for index, asset := range assets {
		if resident[index] {
			bytes += int64(len(asset.Payload))
		}
	}
	return bytes
}
