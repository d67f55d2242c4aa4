package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

func importImage(made *product, data []byte, wanted cacheKey) error {
	picture, err := decodePNG(data)
	if err != nil {
		return err
	}
	if wanted.cutOut.HasTransparent {
		cutOut(picture, wanted.cutOut.Transparent)
	}
	made.size = picture.Rect.Size()
	made.tile = cmp.Or(wanted.tile, made.size)
	made.payload, err = gfx.EncodeImage(picture, made.tile.X, made.tile.Y)
	return err
}

func decodePNG(data []byte) (*image.NRGBA, error) {
	if _, err := imageSize(data); err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, describePNGError(err)
	}
	return toStraightAlpha(decoded), nil
}

// imageSize reads only a PNG's header, so a huge image is refused before it is unpacked.
func imageSize(data []byte) (image.Point, error) {
	const signature = "\x89PNG\r\n\x1a\n"
	if !bytes.HasPrefix(data, []byte(signature)) {
		return image.Point{}, errors.New("this is not a PNG file; export the image as PNG")
	}
	header, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return image.Point{}, describePNGError(err)
	}
	if max(header.Width, header.Height) > gfx.MaxImageSide {
		return image.Point{}, fmt.Errorf("the image is %d x %d pixels, over the limit of %[3]d x %[3]d",
			header.Width, header.Height, gfx.MaxImageSide)
	}
	return image.Pt(header.Width, header.Height), nil
}

func describePNGError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the PNG file is truncated")
	}
	return fmt.Errorf("the PNG file is truncated or damaged (%w)", err)
}

// toStraightAlpha gives any PNG's pixels as its RGBA twin would have them. Going
// through color.Color would multiply them by their alpha and lose bits.
func toStraightAlpha(decoded image.Image) *image.NRGBA {
	switch decoded := decoded.(type) {
	case *image.NRGBA:
		return decoded
	case *image.RGBA: // The decoder gives this type only for opaque images.
		return &image.NRGBA{Pix: decoded.Pix, Stride: decoded.Stride, Rect: decoded.Rect}
	}
	result := image.NewNRGBA(decoded.Bounds())
	switch decoded := decoded.(type) {
	case *image.NRGBA64:
		keepHighBytes(result.Pix, decoded.Pix)
	case *image.RGBA64:
		keepHighBytes(result.Pix, decoded.Pix)
	case *image.Paletted:
		var palette [256][4]byte
		for index, each := range decoded.Palette {
			straight := color.NRGBAModel.Convert(each).(color.NRGBA)
			palette[index] = [4]byte{straight.R, straight.G, straight.B, straight.A}
		}
		for index, entry := range decoded.Pix {
			*(*[4]byte)(result.Pix[4*index:]) = palette[entry]
		}
	default: // Grey with no alpha.
		draw.Draw(&image.RGBA{Pix: result.Pix, Stride: result.Stride, Rect: result.Rect}, result.Rect, decoded, image.Point{}, draw.Src)
	}
	return result
}

func keepHighBytes(shallow, deep []byte) {
	for index := range shallow {
		shallow[index] = deep[2*index]
	}
}

func cutOut(picture *image.NRGBA, rgb int64) {
	key := [4]byte{byte(rgb >> 16), byte(rgb >> 8), byte(rgb), 0xFF}
	for index := 0; index < len(picture.Pix); index += 4 {
		if [4]byte(picture.Pix[index:]) == key {
			picture.Pix[index+3] = 0
		}
	}
}
