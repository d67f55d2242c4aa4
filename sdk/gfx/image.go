package gfx

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"unsafe"
)

const (
	// MaxImageSide is the greatest width or height of an image, and MaxImagePixels the most pixels in one.
	MaxImageSide   = 1 << 16
	MaxImagePixels = 1 << 25
	// An image with a longer side than this is of version 2, since the plugins of version 1 refuse it.
	maxHardSide = 4096
)

// An image's payload is a header, the pixels, their alphas and some padding. The
// header and the padding let vector code read 16 pixels from any place in the image.
const (
	imageMagic   = "PIMG"
	hardVersion  = 1 // a pixel is drawn or not
	softVersion  = 2 // its alpha counts as it is
	imageHeader  = 32
	imagePadding = 32
)

// Image is a view of an image's payload, whose layout the gfx contract defines.
type Image struct {
	Width, Height         int
	TileWidth, TileHeight int
	// Pixels and Alpha run row by row. Unless the image is [Image.Soft], a pixel is drawn if its alpha is at least 128.
	Pixels []Color
	Alpha  []uint8

	soft                   bool
	mutable                bool  // a canvas
	isAtlas                bool  // a font's, which no palette changes
	id                     int64 // once resident
	tileColumns, tileCount uint64
	// perColumn is 1/tileColumns in fixed point, rounded up. It is exact for any tile's index.
	perColumn uint64
}

const perColumnBits = 44

// Soft reports whether the image has partial alpha, which is blended.
func (img *Image) Soft() bool { return img.soft }

// ContractVersionOf tells which version of the contract a plugin needs in order to read an asset's payload.
func ContractVersionOf(payload []byte) int {
	if isFont(payload) || isImage(payload) && le.Uint32(payload[len(imageMagic):]) == softVersion {
		return 2
	}
	return 1
}

func isImage(payload []byte) bool {
	return len(payload) >= imageHeader && string(payload[:len(imageMagic)]) == imageMagic
}

// newImage makes a transparent image of one tile, with the room around it that a payload has.
func newImage(width, height int) Image {
	count := width * height
	img := Image{Width: width, Height: height, TileWidth: width, TileHeight: height}
	img.Pixels = make([]Color, count+2*vectorPixels)[vectorPixels:][:count]
	img.Alpha = make([]uint8, count+2*vectorPixels)[vectorPixels:][:count]
	img.countTiles()
	return img
}

func (img *Image) countTiles() {
	img.tileColumns = uint64(img.Width / img.TileWidth)
	img.tileCount = img.tileColumns * uint64(img.Height/img.TileHeight)
	img.perColumn = 1<<perColumnBits/img.tileColumns + 1
}

// tileCorner is where a tile is in the image. It multiplies, since a division is a tenth of a sprite's time.
func (img *Image) tileCorner(index uint64) (x, y int) {
	row := index * img.perColumn >> perColumnBits
	return int(index-row*img.tileColumns) * img.TileWidth, int(row) * img.TileHeight
}

// DecodeImage checks a payload and returns a view of it. It neither reads nor copies
// the pixels, so a plugin takes in any amount of images at once.
func DecodeImage(payload []byte) (*Image, error) {
	if !isImage(payload) {
		return nil, errors.New("the data is not an image")
	}
	field := func(index int) int { return int(binary.LittleEndian.Uint32(payload[4+4*index:])) }
	if version := field(0); version != hardVersion && version != softVersion {
		return nil, fmt.Errorf("the image has format version %d, and this build reads up to version %d", version, softVersion)
	}
	img := &Image{Width: field(1), Height: field(2), TileWidth: field(3), TileHeight: field(4), soft: field(0) == softVersion}
	if err := checkImageSize(img.Width, img.Height, img.TileWidth, img.TileHeight); err != nil {
		return nil, err
	}
	count := img.Width * img.Height
	if len(payload) != payloadSize(count) {
		return nil, fmt.Errorf("an image of %d x %d is %d bytes, not %d", img.Width, img.Height, payloadSize(count), len(payload))
	}
	img.Pixels = unsafe.Slice((*Color)(unsafe.Pointer(&payload[imageHeader])), count)
	img.Alpha = payload[imageHeader+2*count:][:count]
	img.countTiles()
	return img, nil
}

// EncodeImage makes the payload of a picture that is cut into tiles of the given
// size. A tile side of 0 stands for the picture's whole side. A picture with
// no partial alpha has version 1, which every plugin reads.
func EncodeImage(picture image.Image, tileWidth, tileHeight int) ([]byte, error) {
	bounds := picture.Bounds()
	width, height := bounds.Dx(), bounds.Dy()
	if tileWidth == 0 {
		tileWidth = width
	}
	if tileHeight == 0 {
		tileHeight = height
	}
	if err := checkImageSize(width, height, tileWidth, tileHeight); err != nil {
		return nil, err
	}

	payload := make([]byte, payloadSize(width*height))
	copy(payload, imageMagic)
	for index, field := range []int{hardVersion, width, height, tileWidth, tileHeight} {
		binary.LittleEndian.PutUint32(payload[4+4*index:], uint32(field))
	}
	if max(width, height) > maxHardSide {
		payload[len(imageMagic)] = softVersion
	}
	pixels, alpha := payload[imageHeader:], payload[imageHeader+2*width*height:]
	colorAt := straightColors(picture)
	for y := range height {
		for x := range width {
			// Transparent pixels stay zero, so that pictures that look alike encode alike.
			if pixel := colorAt(bounds.Min.X+x, bounds.Min.Y+y); pixel.A != 0 {
				rgb := int64(pixel.R)<<16 | int64(pixel.G)<<8 | int64(pixel.B)
				binary.LittleEndian.PutUint16(pixels[2*(y*width+x):], uint16(RGB(rgb)))
				if alpha[y*width+x] = pixel.A; pixel.A != opaque {
					payload[len(imageMagic)] = softVersion
				}
			}
		}
	}
	return payload, nil
}

// straightColors reads a picture's colours as its file has them. The general way
// multiplies them by their alpha and divides again, which is slow and loses bits.
func straightColors(picture image.Image) func(x, y int) color.NRGBA {
	switch picture := picture.(type) {
	case *image.NRGBA:
		return picture.NRGBAAt
	case *image.NRGBA64:
		return func(x, y int) color.NRGBA {
			deep := picture.NRGBA64At(x, y)
			return color.NRGBA{R: uint8(deep.R >> 8), G: uint8(deep.G >> 8), B: uint8(deep.B >> 8), A: uint8(deep.A >> 8)}
		}
	case *image.RGBA:
		if picture.Opaque() {
			return func(x, y int) color.NRGBA { return color.NRGBA(picture.RGBAAt(x, y)) }
		}
	}
	return func(x, y int) color.NRGBA { return color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA) }
}

func payloadSize(pixelCount int) int {
	return imageHeader + 3*pixelCount + imagePadding
}

func checkImageSize(width, height, tileWidth, tileHeight int) error {
	if min(width, height) < 1 || max(width, height) > MaxImageSide {
		return fmt.Errorf("the image is %d x %d pixels, and each side must be 1 to %d", width, height, MaxImageSide)
	}
	if width*height > MaxImagePixels {
		return fmt.Errorf("the image is %d x %d pixels, over the limit of %d in all", width, height, MaxImagePixels)
	}
	if min(tileWidth, tileHeight) < 1 || tileWidth > width || tileHeight > height {
		return fmt.Errorf("a tile of %d x %d pixels doesn't fit in the image, which is %d x %d", tileWidth, tileHeight, width, height)
	}
	return nil
}
