package raster

import (
	"bytes"
	"image"
	"image/gif"
	"io"
)

const gifTrailer = 0x3B

// decodeGIF plays a file, since each frame is only what changed.
func decodeGIF(data []byte) (*Sprites, error) {
	count, end := scanGIF(data)
	if count == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	size := image.Pt(int(le.Uint16(data[6:])), int(le.Uint16(data[8:])))
	sprites, err := NewSprites(size, make([]int, min(count, MaxFrames+1)))
	if err != nil {
		return nil, err
	}
	// Browsers show the whole frames of a file that has lost its end.
	file, err := gif.DecodeAll(io.MultiReader(bytes.NewReader(data[:end]), bytes.NewReader([]byte{gifTrailer})))
	if err != nil {
		return nil, err
	} else if len(file.Image) != count {
		return nil, io.ErrUnexpectedEOF
	}
	screen := image.NewNRGBA(image.Rectangle{Max: size})
	for index, change := range file.Image {
		frame, palette := sprites.Frame(index), straightPalette(change.Palette)
		copyFrame(frame, screen)
		for y, row := range rows(frame, change.Rect) {
			for x, entry := range change.Pix[change.PixOffset(change.Rect.Min.X, y):][:change.Rect.Dx()] {
				if palette[entry][3] != 0 {
					*(*[4]byte)(row[4*x:]) = palette[entry]
				}
			}
		}
		if file.Disposal[index] != gif.DisposalPrevious {
			copyFrame(screen, frame)
		}
		if file.Disposal[index] == gif.DisposalBackground {
			erase(screen, change.Rect)
		}
		sprites.Durations[index] = browserDuration(10 * file.Delay[index])
	}
	sprites.Tags[0].Once = file.LoopCount < 0
	return sprites, nil
}

// browserDuration slows down the frames that ask for next to no time.
func browserDuration(milliseconds int) int {
	if milliseconds <= 10 {
		return DefaultDuration
	}
	return milliseconds
}

// scanGIF counts the whole frames without unpacking them, and finds where the last ends.
func scanGIF(data []byte) (count, end int) {
	const screenSize, descriptorSize, extension, descriptor = 13, 10, 0x21, 0x2C
	paletteSize := func(flags byte) int { return int(flags>>7) * 6 << (flags & 7) }
	for at := screenSize + paletteSize(data[10]); at+descriptorSize < len(data); {
		kind := data[at]
		switch kind {
		case extension:
			at += 2
		case descriptor:
			at += descriptorSize + paletteSize(data[at+descriptorSize-1]) + 1
		default:
			return count, end
		}
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
		if at++; kind == descriptor && at <= len(data) {
			count, end = count+1, at
		}
	}
	return count, end
}
