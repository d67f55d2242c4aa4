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

func kindOf(file string) pack.Kind {
	switch strings.ToLower(path.Ext(file)) {
	case ".png":
		return pack.Image
	case ".wav", ".ogg", ".oga", ".mp3", ".flac", ".wave", ".aif", ".aiff", ".aifc":
		return pack.Sound
	case ".tmx", ".tmj":
		return pack.Map
	case ".ttf", ".otf", ".fnt":
		return fontKind
	}
	return pack.Data
}

// belongsToTiled reports whether a file is a part of maps or the editor's own.
// Such a file is no asset, so tiles.tsx may lie beside tiles.png.
func belongsToTiled(file string) bool {
	return slices.Contains([]string{".tsx", ".tsj", ".tx", ".tj", ".tiled-project", ".tiled-session"}, strings.ToLower(path.Ext(file)))
}

// listAssets returns the files under Folder, following links.
func listAssets(files fs.FS) ([]string, error) {
	var paths []string
	var visit func(name string, ancestors []fs.FileInfo) error
	visit = func(name string, ancestors []fs.FileInfo) error {
		info, err := fs.Stat(files, name)
		if err != nil {
			return describeFileError(name, err)
		}
		if !info.IsDir() {
			if !belongsToTiled(name) {
				paths = append(paths, name)
			}
			if len(paths) > pack.MaxAssets {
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
		return nil, nil
	}
	err := visit(Folder, nil)
	return paths, err
}

func nameEntries(paths []string) ([]*entry, error) {
	var entries []*entry
	var faults []error
	owners := map[string]string{}
	for _, file := range paths {
		name, err := assetName(file)
		if owner, taken := owners[name]; taken {
			err = textfile.Errorf(file, "%s and %s are both the asset %q; rename or move one", owner, file, name)
		}
		if err != nil {
			faults = append(faults, err)
			continue
		}
		owners[name] = file
		entries = append(entries, &entry{name: name, cacheKey: cacheKey{kind: kindOf(file), path: file}, preload: true})
	}
	return entries, errors.Join(faults...)
}

// assetName turns assets/sfx/Big Jump.WAV into sfx.big_jump.
func assetName(file string) (string, error) {
	segments := strings.Split(strings.TrimSuffix(strings.TrimPrefix(file, Folder+"/"), path.Ext(file)), "/")
	for i, segment := range segments {
		if segments[i] = identifier(segment); segments[i] == "" {
			return "", textfile.Errorf(file, "%q has no letter or digit to make an asset's name from", segment)
		}
	}
	return strings.Join(segments, "."), nil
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
