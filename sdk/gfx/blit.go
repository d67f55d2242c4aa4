package gfx

import "fmt"

// The flags of [Canvas.Blit], to be added up. The diagonal is flipped first, as in Tiled.
const (
	FlipX        = 1
	FlipY        = 2
	FlipDiagonal = 4
	IgnoreCamera = 8
)

const knownFlags = FlipX | FlipY | FlipDiagonal | IgnoreCamera

// maxImageID bounds the table of images, which is indexed by asset id.
const maxImageID = 1 << 24

type imageTable []*Image

// PutAsset makes an image or a font resident. The canvas keeps the payload, and never changes it.
func (c *Canvas) PutAsset(id int64, payload []byte) error {
	if id < 1 || id > maxImageID {
		return fmt.Errorf("the asset id %d is not 1 to %d", id, maxImageID)
	}
	if isFont(payload) {
		font, err := decodeFont(payload)
		if err != nil {
			return fmt.Errorf("asset %d: %w", id, err)
		}
		c.DropAsset(id)
		c.fonts[id] = font
		return nil
	}
	img, err := DecodeImage(payload)
	if err != nil {
		return fmt.Errorf("asset %d: %w", id, err)
	}
	if missing := int(id) + 1 - len(c.images); missing > 0 {
		c.images = append(c.images, make(imageTable, missing)...)
	}
	c.DropAsset(id)
	c.images[id], img.id = img, id
	return nil
}

// DropAsset forgets an image or a font.
func (c *Canvas) DropAsset(id int64) {
	delete(c.fonts, id)
	if img := c.images.find(id); img != nil {
		c.variants.forget(img)
		c.images[id] = nil
	}
}

func (t imageTable) find(id int64) *Image {
	if uint64(id) >= uint64(len(t)) {
		return nil
	}
	return t[id]
}

// image finds an image or a canvas to draw, or warns and gives nil.
func (c *Canvas) image(id int64) *Image {
	if img := c.images.find(id); img != nil {
		return img
	}
	switch canvas := c.canvases.byID[id]; {
	case canvas == nil && id>>32 > 0:
		c.odd("image", "a canvas was freed, so it was not drawn")
	case canvas == nil:
		c.odd("image", "asset %d is not a resident image, so nothing was drawn", id)
	case canvas == c.offscreen:
		c.odd("self", "a canvas can't be drawn on itself, so it was not drawn")
	default:
		return &canvas.Image
	}
	return nil
}

// tile finds an image and the corner of one of its tiles, or warns and gives nil.
func (c *Canvas) tile(id, index int64) (img *Image, x, y int) {
	if img = c.image(id); img == nil {
		return nil, 0, 0
	}
	if uint64(index) >= img.tileCount {
		c.odd("sprite", "asset %d has %d tiles and no tile %d, so nothing was drawn", id, img.tileCount, index)
		return nil, 0, 0
	}
	x, y = img.tileCorner(uint64(index))
	return img, x, y
}

// Image draws a whole image.
func (c *Canvas) Image(image, x, y int64) {
	if img := c.image(image); img != nil {
		c.drawPart(img, 0, 0, img.Width, img.Height, x, y, 0)
	}
}

// Sprite draws one tile of an image. Tiles count across, then down.
func (c *Canvas) Sprite(image, index, x, y int64) {
	c.SpriteFlipped(image, index, x, y, 0)
}

// SpriteFlipped draws one tile of an image, with the flags of [Canvas.Blit].
func (c *Canvas) SpriteFlipped(image, index, x, y, flags int64) {
	// The usual case is spelled out, since two more calls would be a tenth of its time.
	if img := c.images.find(image); img != nil && uint64(index) < img.tileCount {
		sourceX, sourceY := img.tileCorner(uint64(index))
		c.drawPart(img, sourceX, sourceY, img.TileWidth, img.TileHeight, x, y, flags)
	} else if img, sourceX, sourceY := c.tile(image, index); img != nil {
		c.drawPart(img, sourceX, sourceY, img.TileWidth, img.TileHeight, x, y, flags)
	}
}

// Blit draws a part of an image.
func (c *Canvas) Blit(image, sourceX, sourceY, width, height, x, y, flags int64) {
	img := c.image(image)
	if img == nil {
		return
	}
	if within(sourceX, width, img.Width) && within(sourceY, height, img.Height) {
		c.drawPart(img, int(sourceX), int(sourceY), int(width), int(height), x, y, flags)
		return
	}
	targetWidth, targetHeight := width, height
	if flags&FlipDiagonal != 0 {
		targetWidth, targetHeight = height, width
	}
	c.BlitScaled(image, sourceX, sourceY, width, height, x, y, targetWidth, targetHeight, flags)
}

func within(start, length int64, size int) bool {
	return start >= 0 && length > 0 && length <= int64(size)-start
}

// BlitScaled stretches a part of an image over a rectangle.
func (c *Canvas) BlitScaled(image, sourceX, sourceY, width, height, x, y, targetWidth, targetHeight, flags int64) {
	if img := c.image(image); img != nil && c.hasSize(width, height) && c.hasSize(targetWidth, targetHeight) {
		x, y = c.place(x, y, flags)
		c.resample(img, extent{sourceX, width}, extent{sourceY, height}, extent{x, targetWidth}, extent{y, targetHeight}, flags)
	}
}

func (c *Canvas) place(x, y, flags int64) (int64, int64) {
	if flags&IgnoreCamera != 0 {
		return x, y
	}
	return c.toScreen(x, y)
}

// drawPart draws, at its own size, a rectangle that is wholly inside its image. Nearly
// every sprite and map tile comes this way, and goes from the image straight to a kernel.
func (c *Canvas) drawPart(img *Image, sourceX, sourceY, width, height int, x, y, flags int64) {
	x, y = c.place(x, y, flags)
	if flags&^(FlipX|FlipY|IgnoreCamera) != 0 || c.palettes.recolors() {
		across, down := extent{x, int64(width)}, extent{y, int64(height)}
		if flags&FlipDiagonal != 0 {
			across.length, down.length = down.length, across.length
		}
		shown := area{c.clip.x.sized(x, across.length), c.clip.y.sized(y, down.length)}
		if shown.empty() || width*height > variantPixels || img.mutable || flags&^knownFlags != 0 {
			c.resample(img, extent{int64(sourceX), int64(width)}, extent{int64(sourceY), int64(height)}, across, down, flags)
			return
		}
		img = c.variant(img, sourceX, sourceY, width, height, flags&FlipDiagonal != 0)
		sourceX, sourceY, width, height = 0, 0, img.Width, img.Height
	}

	// A sum that overflows is negative, which also leaves its span empty.
	left, right := max(x, int64(c.clip.x.from)), min(x+int64(width), int64(c.clip.x.until))
	top, bottom := max(y, int64(c.clip.y.from)), min(y+int64(height), int64(c.clip.y.until))
	if left >= right || top >= bottom {
		return
	}
	column, row, rowStep := int(left-x), int(top-y), img.Width
	if flags&FlipX != 0 {
		column = width - 1 - column
	}
	if flags&FlipY != 0 {
		row, rowStep = height-1-row, -rowStep
	}
	where := area{span{int(left), int(right)}, span{int(top), int(bottom)}}
	from := source{img, (sourceY+row)*img.Width + sourceX + column, rowStep, flags&FlipX != 0}
	// This is paint, less a call.
	if c.direct && !img.soft {
		stamp(&c.screen, where, from)
	} else {
		mix(c.target, where, from, &c.brush)
	}
}
