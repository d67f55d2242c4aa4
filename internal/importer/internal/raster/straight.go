package raster

import (
	"image"
	"image/color"
	"image/draw"
)

// toStraightAlpha gives any picture's pixels as its RGBA twin would have them. Going
// through color.Color would multiply them by their alpha and lose bits.
func toStraightAlpha(decoded image.Image) *image.NRGBA {
	switch decoded := decoded.(type) {
	case *image.NRGBA:
		return decoded
	case *image.RGBA: // The decoders give this type only for opaque images.
		return &image.NRGBA{Pix: decoded.Pix, Stride: decoded.Stride, Rect: decoded.Rect}
	}
	result := image.NewNRGBA(decoded.Bounds())
	switch decoded := decoded.(type) {
	case *image.NRGBA64:
		keepHighBytes(result.Pix, decoded.Pix)
	case *image.RGBA64:
		keepHighBytes(result.Pix, decoded.Pix)
	case *image.Paletted:
		palette := straightPalette(decoded.Palette)
		for y, row := range rows(result, result.Rect) {
			for x, entry := range decoded.Pix[y*decoded.Stride:][:len(row)/4] {
				*(*[4]byte)(row[4*x:]) = palette[entry]
			}
		}
	default: // Those with no alpha.
		draw.Draw(&image.RGBA{Pix: result.Pix, Stride: result.Stride, Rect: result.Rect}, result.Rect, decoded, image.Point{}, draw.Src)
	}
	return result
}

func keepHighBytes(shallow, deep []byte) {
	for index := range shallow {
		shallow[index] = deep[2*index]
	}
}

func straightPalette(colors color.Palette) (palette [256][4]byte) {
	for index, each := range colors {
		straight := color.NRGBAModel.Convert(each).(color.NRGBA)
		palette[index] = [4]byte{straight.R, straight.G, straight.B, straight.A}
	}
	return palette
}
