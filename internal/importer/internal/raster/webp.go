package raster

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	"iter"
	"slices"

	"golang.org/x/image/webp"
)

var le = binary.LittleEndian

func riffChunks(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for len(data) >= 8 {
			end := int(min(8+int64(le.Uint32(data[4:])), int64(len(data))))
			if !yield(string(data[:4]), data[8:end]) {
				return
			}
			data = data[min(end+end%2, len(data)):]
		}
	}
}

func uint24(data []byte) int { return int(le.Uint16(data)) | int(data[2])<<16 }

// decodeWebP plays an animation, which the library doesn't: each frame is handed to it as a file of its own.
func decodeWebP(data []byte) (*Sprites, error) {
	const frameHeaderSize, erasesItself, replaces = 16, 1, 2
	size, err := webp.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	screen, once := image.Rect(0, 0, size.Width, size.Height), false
	var frames [][]byte
	var durations []int
	for name, body := range riffChunks(data[12:]) {
		if name == "ANMF" && len(body) > frameHeaderSize && len(frames) <= MaxFrames {
			frames, durations = append(frames, body), append(durations, browserDuration(uint24(body[12:])))
		}
		once = once || name == "ANIM" && len(body) >= 6 && le.Uint16(body[4:]) == 1
	}
	if frames == nil {
		picture, err := decodeWebPFrame(data[12:], screen.Size())
		return &Sprites{Picture: picture, Size: screen.Size()}, err
	}
	sprites, err := NewSprites(screen.Size(), durations)
	if err != nil {
		return nil, err
	}
	sprites.Tags[0].Once = once
	var erased image.Rectangle
	for index, body := range frames {
		place := image.Rect(0, 0, uint24(body[6:])+1, uint24(body[9:])+1).Add(image.Pt(2*uint24(body), 2*uint24(body[3:])))
		if !place.In(screen) {
			return nil, errors.New("a frame lies outside the picture")
		}
		change, err := decodeWebPFrame(body[frameHeaderSize:], place.Size())
		if err != nil {
			return nil, err
		}
		frame := sprites.Frame(index)
		if index > 0 {
			copyFrame(frame, sprites.Frame(index-1))
			erase(frame, erased)
		}
		if body[15]&replaces != 0 {
			erase(frame, place)
		}
		draw.Draw(frame, place, change, image.Point{}, draw.Over)
		if erased = (image.Rectangle{}); body[15]&erasesItself != 0 {
			erased = place
		}
	}
	return sprites, nil
}

func decodeWebPFrame(chunks []byte, size image.Point) (*image.NRGBA, error) {
	chunk := func(name string, body ...[]byte) []byte {
		joined := slices.Concat(body...)
		return slices.Concat(le.AppendUint32([]byte(name), uint32(len(joined))), joined, make([]byte, len(joined)%2))
	}
	var alpha, pixels []byte
	for name, body := range riffChunks(chunks) {
		if name == "ALPH" && pixels == nil {
			const hasAlpha = 0x10
			sides := slices.Concat(le.AppendUint32(nil, uint32(size.X-1))[:3], le.AppendUint32(nil, uint32(size.Y-1))[:3])
			alpha = slices.Concat(chunk("VP8X", []byte{hasAlpha, 0, 0, 0}, sides), chunk(name, body))
		} else if (name == "VP8 " || name == "VP8L") && pixels == nil {
			pixels = chunk(name, body)
		}
	}
	// The pixels state a size of their own, and only the outer one has been held to the limit.
	own, err := webp.DecodeConfig(bytes.NewReader(chunk("RIFF", []byte("WEBP"), pixels)))
	if err != nil {
		return nil, err
	} else if image.Pt(own.Width, own.Height) != size {
		return nil, errors.New("its sizes disagree")
	}
	decoded, err := webp.Decode(bytes.NewReader(chunk("RIFF", []byte("WEBP"), alpha, pixels)))
	switch decoded := decoded.(type) {
	case nil:
		return nil, err
	case *image.YCbCr:
		return fromVideoRange(decoded), err
	case *image.NYCbCrA:
		picture := fromVideoRange(&decoded.YCbCr)
		for y, row := range rows(picture, picture.Rect) {
			for x := range size.X {
				row[4*x+3] = decoded.A[decoded.AOffset(x, y)]
			}
		}
		return picture, err
	}
	if err != nil {
		return nil, err
	}
	return toStraightAlpha(decoded), nil
}

// fromVideoRange converts by BT.601, where black is 16 and white is 235. The library's type would convert as for JPEG,
// and wash the colours out. Each pixel's chroma is weighed from the four samples around it.
func fromVideoRange(source *image.YCbCr) *image.NRGBA {
	picture := image.NewNRGBA(source.Rect)
	last := source.Rect.Max.Sub(image.Pt(1, 1))
	level := func(scaled int) byte { return byte(max(0, min((scaled+1<<15)>>16, 255))) }
	for y, row := range rows(picture, picture.Rect) {
		for x := range source.Rect.Dx() {
			otherX, otherY := max(0, min(x+x%2*2-1, last.X)), max(0, min(y+y%2*2-1, last.Y))
			near, across := source.COffset(x, y), source.COffset(otherX, y)
			down, far := source.COffset(x, otherY), source.COffset(otherX, otherY)
			chroma := func(plane []byte) int {
				return (9*int(plane[near])+3*int(plane[across])+3*int(plane[down])+int(plane[far])+8)>>4 - 128
			}
			luma, blue, red := 76309*(int(source.Y[source.YOffset(x, y)])-16), chroma(source.Cb), chroma(source.Cr)
			*(*[4]byte)(row[4*x:]) = [4]byte{level(luma + 104597*red), level(luma - 25675*blue - 53279*red), level(luma + 132201*blue), 255}
		}
	}
	return picture
}
