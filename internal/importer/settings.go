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
	// Preload is whether the asset is resident from boot. With none it is, unless the game is
	// so large that it is fetched when it is first used.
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

// settings gives, with their keys, the settings of a file's folders, outermost first, then of its short name and its full one.
func (e *entry) settings(all map[string]Settings) iter.Seq2[string, Settings] {
	return func(yield func(string, Settings) bool) {
		for end, character := range e.short + "." {
			if setting, present := all[e.short[:end]]; character == '.' && present && !yield(e.short[:end], setting) {
				return
			}
		}
		if setting, present := all[e.full]; present && e.full != e.short {
			yield(e.full, setting)
		}
	}
}

func applySettings(entries []*entry, settings map[string]Settings) error {
	used, cut, rasterized := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, each := range entries {
		wanted := &each.recipe
		for key, setting := range each.settings(settings) {
			used[key] = true
			if setting.Preload != nil {
				each.preload = setting.Preload
			}
			if len(setting.Tile) == 2 && wanted.Kind == pack.Image {
				wanted.Tile, cut[key] = image.Pt(setting.Tile[0], setting.Tile[1]), true
			}
			if wanted.Kind != fontKind || isBMFont(wanted.Path) {
				continue
			}
			if rasterized[key] = true; setting.Size != nil && isFontSize(*setting.Size) {
				wanted.FontSize = *setting.Size
			}
			if setting.Characters != nil {
				wanted.Characters = *setting.Characters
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
		if path := each.recipe.Path; key == path || Folder+"/"+key == path || key == Folder+"."+each.short ||
			identifier(key) == identifier(each.short) {
			return textfile.Errorf(SettingsFile, "there is no asset %q; write %q for %s", key, each.short, path)
		}
	}
	return textfile.Errorf(SettingsFile, "there is no asset %q under %s/", key, Folder)
}
