package cart

import (
	"image"

	"github.com/prometeu-go/prometeu/sdk/internal/icon"
)

const (
	// MaxIconSide is the most pixels that an icon is wide or high.
	MaxIconSide = icon.MaxSide
	// MaxIconSize is the most bytes in an icon's PNG.
	MaxIconSize = 8 << 20
)

// DecodeIcon reads the PNG of a Cartridge.Icon.
func DecodeIcon(file []byte) (image.Image, error) { return icon.Decode(file) }
