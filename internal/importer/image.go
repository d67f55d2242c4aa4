package importer

import (
	"fmt"
	"image"
	"path"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer/internal/aseprite"
	"github.com/prometeu-go/prometeu/internal/importer/internal/raster"
	"github.com/prometeu-go/prometeu/internal/importer/internal/sheet"
	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// imageSize reads only a file's header, so a huge image is refused before it is unpacked.
func imageSize(data []byte) (image.Point, error) {
	if aseprite.Detect(data) {
		return aseprite.Size(data)
	}
	return raster.Size(data)
}

func decodeImage(data []byte) (*raster.Sprites, error) {
	if aseprite.Detect(data) {
		return aseprite.Decode(data)
	}
	return raster.Decode(data)
}

func (s *source) readPicture(file string) (*image.NRGBA, error) {
	data, err := s.ReadFile(file)
	if err != nil {
		return nil, err
	}
	sprites, err := decodeImage(data)
	if err != nil {
		return nil, textfile.Errorf(file, "%v", err)
	}
	return sprites.Picture, nil
}

func importImage(made *product, data []byte, wanted recipe) error {
	sprites, err := decodeImage(data)
	if err != nil {
		return err
	}
	if wanted.CutOut.HasTransparent {
		cutOut(sprites.Picture, wanted.CutOut.Transparent)
	}
	// An animation's sprites are its frames, whatever its folder's setting.
	if wanted.Tile != (image.Point{}) && len(sprites.Durations) <= 1 {
		sprites.Size = wanted.Tile
	}
	return made.setImage(sprites)
}

func importSheet(from *source, data []byte, file string) error {
	var parsed sheet.File
	if err := textfile.DecodeJSON(file, data, &parsed); err != nil {
		return err
	}
	sprites, err := parsed.Sprites(func(name string) (*image.NRGBA, error) {
		page := from.findPage(file, name)
		from.made.Pages = append(from.made.Pages, page)
		picture, err := from.readPicture(page)
		if err != nil {
			return nil, fmt.Errorf("its picture %w", err)
		}
		return picture, nil
	})
	if err != nil {
		return err
	}
	return from.made.setImage(sprites)
}

// findPage looks where a sheet says that its picture is, and then beside the sheet: old exports have the whole
// path on their author's machine, and people rename the two files together.
func (s *source) findPage(file, name string) string {
	var tried []string
	for _, reference := range []string{name, path.Base(strings.ReplaceAll(name, `\`, "/")), stemOf(path.Base(file)) + ".png"} {
		if page, err := tilemap.Resolve(s, file, reference); err == nil {
			if _, err := s.ReadFile(page); err == nil {
				return page
			}
			tried = append(tried, page)
		}
	}
	return append(tried, name)[0]
}

func (p *product) setImage(sprites *raster.Sprites) (err error) {
	about, size := &p.Description, sprites.Picture.Rect.Size()
	about.Width, about.Height, about.TileWidth, about.TileHeight = size.X, size.Y, sprites.Size.X, sprites.Size.Y
	p.Kind, about.Sheet = pack.Image, sprites.Sheet
	p.Payload, err = gfx.EncodeImage(sprites.Picture, sprites.Size.X, sprites.Size.Y)
	return err
}

func cutOut(picture *image.NRGBA, rgb int64) {
	key := [4]byte{byte(rgb >> 16), byte(rgb >> 8), byte(rgb), 0xFF}
	for index := 0; index < len(picture.Pix); index += 4 {
		if [4]byte(picture.Pix[index:]) == key {
			picture.Pix[index+3] = 0
		}
	}
}
