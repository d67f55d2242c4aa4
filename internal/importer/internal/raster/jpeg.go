package raster

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
)

// The values of Exif's orientation from this one on exchange the width and the height.
const firstTransposed = 5

func jpegHeader(data []byte) (image.Config, error) {
	header, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if exifOrientation(data) >= firstTransposed {
		header.Width, header.Height = header.Height, header.Width
	}
	return header, err
}

// decodeJPEG turns a photograph the way up that the camera noted.
func decodeJPEG(data []byte) (image.Image, error) {
	decoded, err := jpeg.Decode(bytes.NewReader(data))
	orientation := exifOrientation(data)
	if err != nil || orientation == 1 {
		return decoded, err
	}
	source := toStraightAlpha(decoded)
	size := source.Rect.Size()
	if orientation >= firstTransposed {
		size.X, size.Y = size.Y, size.X
	}
	upright := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			u, v := x, y
			if orientation%4 >= 2 {
				u = size.X - 1 - x
			}
			if (orientation-1)%4 >= 2 {
				v = size.Y - 1 - y
			}
			if orientation >= firstTransposed {
				u, v = v, u
			}
			upright.SetNRGBA(x, y, source.NRGBAAt(u, v))
		}
	}
	return upright, nil
}

// exifOrientation gives 1 to 8, where 1 is upright.
func exifOrientation(data []byte) int {
	const startOfScan, orientationTag, entrySize = 0xDA, 0x0112, 12
	for rest := data[2:]; len(rest) >= 4 && rest[0] == 0xFF && rest[1] != startOfScan; {
		end := max(4, min(2+int(be.Uint16(rest[2:])), len(rest)))
		tiff, isExif := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00"))
		if rest = rest[end:]; !isExif || len(tiff) < 8 {
			continue
		}
		var order binary.ByteOrder = be
		if tiff[0] == 'I' {
			order = le
		}
		directory := tiff[min(int64(order.Uint32(tiff[4:])), int64(len(tiff))-2):]
		for i := range min(int(order.Uint16(directory)), (len(directory)-2)/entrySize) {
			entry := directory[2+i*entrySize:]
			if value := int(order.Uint16(entry[8:])); order.Uint16(entry) == orientationTag && value >= 1 && value <= 8 {
				return value
			}
		}
	}
	return 1
}
