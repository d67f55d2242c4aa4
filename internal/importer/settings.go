package importer

import (
	"errors"
	"image"
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// SettingsFile is where a project keeps its Settings.
const SettingsFile = "prometeu.json"

// Settings is what prometeu.json says about one asset, or about all in a folder.
type Settings struct {
	// Preload is whether the asset is resident from boot. It is, unless this is false.
	Preload *bool `json:"preload"`
	// Tile is the width and the height of an image's sprites.
	Tile []int `json:"tile"`
}

// applySettings applies the settings of each entry's folders, outermost first, then its own.
func applySettings(entries []*entry, settings map[string]Settings) error {
	used := map[string]bool{}
	cut := map[string]bool{}
	for _, each := range entries {
		for end, character := range each.name + "." {
			if character != '.' {
				continue
			}
			key := each.name[:end]
			setting, present := settings[key]
			if !present {
				continue
			}
			used[key] = true
			if setting.Preload != nil {
				each.preload = *setting.Preload
			}
			if len(setting.Tile) == 2 && each.cacheKey.kind == pack.Image {
				each.cacheKey.tile = image.Pt(setting.Tile[0], setting.Tile[1])
				cut[key] = true
			}
		}
	}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		switch tile := settings[key].Tile; {
		case !used[key]:
			faults = append(faults, unknownAsset(key, entries))
		case tile != nil && (len(tile) != 2 || slices.Min(tile) < 1):
			faults = append(faults, textfile.Errorf(SettingsFile,
				`the "tile" of %q must be a width and a height above 0, such as [16, 16]`, key))
		case tile != nil && !cut[key]:
			faults = append(faults, textfile.Errorf(SettingsFile, `%q has a "tile", but is not an image`, key))
		}
	}
	return errors.Join(faults...)
}

func unknownAsset(key string, entries []*entry) error {
	for _, each := range entries {
		if path := each.cacheKey.path; key == path || Folder+"/"+key == path || key == Folder+"."+each.name ||
			identifier(key) == identifier(each.name) {
			return textfile.Errorf(SettingsFile, "there is no asset %q; write %q for %s", key, each.name, path)
		}
	}
	return textfile.Errorf(SettingsFile, "there is no asset %q under %s/", key, Folder)
}
