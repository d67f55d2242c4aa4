package importer

import (
	"errors"
	"image"
	"iter"
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/internal/importer/internal/fonts"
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
	// Size is the pixels of an em, in a TrueType or OpenType font.
	Size *int `json:"size"`
	// Characters limits such a font to these.
	Characters *string `json:"characters"`
	// Raw keeps a file as its own bytes, whatever its extension.
	Raw *bool `json:"raw"`
}

// settingsOf gives, with their keys, the settings of an asset's folders, outermost first, then its own.
func settingsOf(name string, settings map[string]Settings) iter.Seq2[string, Settings] {
	return func(yield func(string, Settings) bool) {
		for end, character := range name + "." {
			if setting, present := settings[name[:end]]; character == '.' && present && !yield(name[:end], setting) {
				return
			}
		}
	}
}

func isRaw(file string, settings map[string]Settings) (raw bool) {
	name, _ := assetName(file) // A file with no name has no settings, and is reported later.
	for _, setting := range settingsOf(name, settings) {
		if setting.Raw != nil {
			raw = *setting.Raw
		}
	}
	return raw
}

func applySettings(entries []*entry, settings map[string]Settings) error {
	used, cut, rasterized := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, each := range entries {
		wanted := &each.cacheKey
		if isRaw(wanted.path, settings) {
			wanted.kind = pack.Data
		}
		for key, setting := range settingsOf(each.name, settings) {
			used[key] = true
			if setting.Preload != nil {
				each.preload = *setting.Preload
			}
			if len(setting.Tile) == 2 && wanted.kind == pack.Image {
				wanted.tile, cut[key] = image.Pt(setting.Tile[0], setting.Tile[1]), true
			}
			if wanted.kind != fontKind || isBMFont(wanted.path) {
				continue
			}
			if rasterized[key] = true; setting.Size != nil && isFontSize(*setting.Size) {
				wanted.fontSize = *setting.Size
			}
			if setting.Characters != nil {
				wanted.characters = *setting.Characters
			}
		}
	}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		switch tile, size := settings[key].Tile, settings[key].Size; {
		case !used[key]:
			faults = append(faults, unknownAsset(key, entries))
		case tile != nil && (len(tile) != 2 || slices.Min(tile) < 1):
			faults = append(faults, textfile.Errorf(SettingsFile,
				`the "tile" of %q must be a width and a height above 0, such as [16, 16]`, key))
		case tile != nil && !cut[key]:
			faults = append(faults, textfile.Errorf(SettingsFile, `%q has a "tile", but is not an image`, key))
		case size != nil && !isFontSize(*size):
			faults = append(faults, textfile.Errorf(SettingsFile, `the "size" of %q must be 1 to %d pixels`, key, fonts.MaxSize))
		case (size != nil || settings[key].Characters != nil) && !rasterized[key]:
			faults = append(faults, textfile.Errorf(SettingsFile, `%q has a "size" or "characters", but is not a TTF or OTF font`, key))
		}
	}
	return errors.Join(faults...)
}

func isFontSize(size int) bool { return size >= 1 && size <= fonts.MaxSize }

func unknownAsset(key string, entries []*entry) error {
	for _, each := range entries {
		if path := each.cacheKey.path; key == path || Folder+"/"+key == path || key == Folder+"."+each.name ||
			identifier(key) == identifier(each.name) {
			return textfile.Errorf(SettingsFile, "there is no asset %q; write %q for %s", key, each.name, path)
		}
	}
	return textfile.Errorf(SettingsFile, "there is no asset %q under %s/", key, Folder)
}
