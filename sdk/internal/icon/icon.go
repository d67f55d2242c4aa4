// Package icon reads a game's icon. Cartridges and displays share it, and a display needs nothing else of a cartridge's.
package icon

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
)

// MaxSide is the most pixels that an icon is wide or high.
const MaxSide = 1024

// Decode reads an icon.
func Decode(icon []byte) (image.Image, error) {
	if err := Check(icon); err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(icon))
	if err != nil {
		return nil, fmt.Errorf("the PNG file is truncated or damaged (%w)", err)
	}
	return picture, nil
}

// Check reads only the header, so a huge image is refused before it is unpacked.
func Check(icon []byte) error {
	header, err := png.DecodeConfig(bytes.NewReader(icon))
	if err != nil {
		return fmt.Errorf("this is not a PNG file (%w)", err)
	}
	if max(header.Width, header.Height) > MaxSide {
		return fmt.Errorf("the icon is %d x %d pixels, over the limit of %[3]d x %[3]d", header.Width, header.Height, MaxSide)
	}
	return nil
}
