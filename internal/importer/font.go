package importer

import (
	"cmp"
	"fmt"
	"image"
	"io/fs"
	"path"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer/internal/fonts"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
)

// fontKind is the importer's own. A pack lists a font as an image, so every assets plugin hands it to gfx.
const fontKind pack.Kind = "font"

func packKind(kind pack.Kind) pack.Kind {
	if kind == fontKind {
		return pack.Image
	}
	return kind
}

func isBMFont(file string) bool { return strings.EqualFold(path.Ext(file), ".fnt") }

func pagePath(font, page string) string {
	return path.Join(path.Dir(font), strings.ReplaceAll(page, `\`, "/"))
}

func importFont(made *product, source *recorder, data []byte, wanted cacheKey) (err error) {
	if !isBMFont(wanted.path) {
		var missing []rune
		made.payload, missing, err = fonts.FromOutlines(data, cmp.Or(wanted.fontSize, fonts.DefaultSize), wanted.characters)
		if len(missing) > 0 {
			made.warnings = append(made.warnings, fmt.Sprintf(`the font lacks %d of its "characters": %.20q`, len(missing), string(missing)))
		}
		return err
	}
	font, err := fonts.ParseBMFont(data)
	if err != nil {
		return err
	}
	made.payload, err = font.Encode(func(page string) (picture *image.NRGBA, err error) {
		file := pagePath(wanted.path, page)
		if !fs.ValidPath(file) || path.IsAbs(page) {
			return nil, fmt.Errorf("its page %q is outside the project", page)
		}
		data, err := source.read(file)
		if err == nil {
			picture, err = decodePNG(data)
		}
		if err != nil {
			return nil, fmt.Errorf("its page %q: %w", page, err)
		}
		return picture, nil
	})
	return err
}

// fontPages lists the pictures of the BMFont files, which are no assets themselves: so title.fnt may lie beside title.png.
func (r *run) fontPages(paths []string, settings map[string]Settings) (pages []string) {
	for _, file := range paths {
		if !isBMFont(file) || isRaw(file, settings) {
			continue
		}
		// A font that can't be read is reported when it is imported.
		data, _, _ := r.read(file)
		if font, err := fonts.ParseBMFont(data); err == nil {
			for _, page := range font.Pages {
				pages = append(pages, pagePath(file, page))
			}
		}
	}
	return pages
}
