package capture

import (
	"errors"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// WritePNG has no disk to write to in a browser, where the image codecs would only add to the download.
func WritePNG(string, *gfx.Frame) error { return errors.ErrUnsupported }

// WriteGIF has none either.
func (c *Clip) WriteGIF(string) error { return errors.ErrUnsupported }
