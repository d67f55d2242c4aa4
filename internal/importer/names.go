package importer

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// listing is the files under Folder, sorted, and their size together.
type listing struct {
	paths []string
	size  int64
}

// isWorthCaching leaves out a project that is imported about as fast as it would be read back.
func (l listing) isWorthCaching() bool { return len(l.paths) > 64 || l.size > 256<<10 }

// listAssets follows links. One that leads nowhere is listed, and is found at fault later.
func listAssets(files fs.FS) (found listing, err error) {
	var visit func(name string, ancestors []fs.FileInfo) error
	visit = func(name string, ancestors []fs.FileInfo) error {
		info, err := fs.Stat(files, name)
		if err != nil && name == Folder {
			return describeFileError(name, err)
		}
		if err != nil || !info.IsDir() {
			if !belongsToEditor(name) {
				found.paths = append(found.paths, name)
			}
			if err == nil {
				found.size += info.Size()
			}
			if len(found.paths) > pack.MaxAssets {
				return textfile.Errorf(Folder, "it has more than the limit of %d files", pack.MaxAssets)
			}
			return nil
		}
		if slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }) {
			return textfile.Errorf(name, "this link leads back to a folder that holds it")
		}
		children, err := fs.ReadDir(files, name)
		if err != nil {
			return describeFileError(name, err)
		}
		for _, child := range children {
			if !textfile.IsLitter(child.Name()) {
				if err := visit(name+"/"+child.Name(), append(ancestors, info)); err != nil {
					return err
				}
			}
		}
		return nil
	}
	if info, err := fs.Stat(files, Folder); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return found, nil
	}
	err = visit(Folder, nil)
	slices.Sort(found.paths)
	return found, err
}

func newEntry(file string, settings map[string]Settings) *entry {
	added := &entry{recipe: recipe{Kind: kindOf(file), Path: file}}
	added.short, added.full, added.fault = assetNames(file)
	for _, setting := range added.settings(settings) {
		if setting.Raw != nil && *setting.Raw {
			added.recipe.Kind = pack.Data
		} else if setting.Raw != nil {
			added.recipe.Kind = kindOf(file)
		}
	}
	return added
}

// nameInPack gives each entry the shortest name that is its alone, which is what Assets.find takes.
func nameInPack(entries []*entry) {
	owners := map[string]int{}
	for _, each := range entries {
		if !each.isHidden && !each.yieldsName {
			owners[each.short]++
		}
	}
	var sharing []*entry
	for _, each := range entries {
		if !each.isHidden {
			if each.name = each.short; owners[each.short] > 1 || each.yieldsName {
				sharing = append(sharing, each)
			}
		}
	}
	for _, each := range sharing {
		if each.full != each.short {
			owners[each.full]++
		}
	}
	for _, each := range sharing {
		if each.name = each.full; owners[each.full] > 1 {
			each.name = each.recipe.Path
		}
	}
}

func stemOf(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// assetNames turns assets/sfx/Big Jump.WAV into sfx.big_jump and sfx.big_jump_wav.
func assetNames(file string) (short, full string, err error) {
	segments := strings.Split(stemOf(strings.TrimPrefix(file, Folder+"/")), "/")
	for i, segment := range segments {
		if segments[i] = identifier(segment); segments[i] == "" {
			return "", "", textfile.Errorf(file, "%q has no letter or digit to make an asset's name from", segment)
		}
	}
	short = strings.Join(segments, ".")
	return short, short + strings.TrimPrefix(identifier("x"+path.Ext(file)), "x"), nil
}

// identifier lowers the case, takes the accents off Latin letters, and joins
// the words with underscores.
func identifier(text string) string {
	var plain []rune
	for _, character := range norm.NFD.String(strings.ToLower(text)) {
		isAccent := unicode.Is(unicode.Mn, character) && len(plain) > 0 && unicode.Is(unicode.Latin, plain[len(plain)-1])
		if !isAccent {
			plain = append(plain, character)
		}
	}
	words := strings.FieldsFunc(norm.NFC.String(string(plain)), func(character rune) bool {
		return character != '_' && !unicode.IsLetter(character) && !unicode.IsMark(character) && !isDigit(character)
	})
	name := strings.Join(words, "_")
	if strings.IndexFunc(name, isDigit) == 0 {
		return "_" + name
	}
	return name
}

func isDigit(character rune) bool { return '0' <= character && character <= '9' }
