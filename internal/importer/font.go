package importer

import (
	"cmp"
	"fmt"
	"image"
	"io/fs"
	"path"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer/internal/fonts"
)

func isBMFont(file string) bool { return strings.EqualFold(path.Ext(file), ".fnt") }

func pagePath(font, page string) string {
	return path.Join(path.Dir(font), strings.ReplaceAll(page, `\`, "/"))
}

func importFont(made *product, from *source, data []byte, wanted recipe) (err error) {
	if !isBMFont(wanted.Path) {
		var missing []rune
		made.Payload, missing, err = fonts.FromOutlines(data, cmp.Or(wanted.FontSize, fonts.DefaultSize), wanted.Characters)
		if len(missing) > 0 {
			made.Warnings = append(made.Warnings, fmt.Sprintf(`the font lacks %d of its "characters": %.20q`, len(missing), string(missing)))
		}
		return err
	}
	font, err := fonts.ParseBMFont(data)
	if err != nil {
		return err
	}
	made.Payload, err = font.Encode(func(page string) (picture *image.NRGBA, err error) {
		file := pagePath(wanted.Path, page)
		if !fs.ValidPath(file) || path.IsAbs(page) {
			return nil, fmt.Errorf("its page %q is outside the project", page)
		}
		picture, err = from.readPicture(file)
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
		if !isBMFont(file) || newEntry(file, settings).recipe.Kind != fontKind {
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
