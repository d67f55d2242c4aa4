package cart

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
)

const (
	// MaxIconSide is the most pixels that an icon is wide or high.
	MaxIconSide = 1024
	// MaxIconSize is the most bytes in an icon's PNG.
	MaxIconSize = 8 << 20
)

// DecodeIcon reads the PNG of a Cartridge.Icon.
func DecodeIcon(icon []byte) (image.Image, error) {
	if err := checkIcon(icon); err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(icon))
	if err != nil {
		return nil, fmt.Errorf("the PNG file is truncated or damaged (%w)", err)
	}
	return picture, nil
}

// checkIcon reads only the header, so a huge image is refused before it is unpacked.
func checkIcon(icon []byte) error {
	header, err := png.DecodeConfig(bytes.NewReader(icon))
	if err != nil {
		return fmt.Errorf("this is not a PNG file (%w)", err)
	}
	if max(header.Width, header.Height) > MaxIconSide {
		return fmt.Errorf("the icon is %d x %d pixels, over the limit of %[3]d x %[3]d", header.Width, header.Height, MaxIconSide)
	}
	return nil
}
