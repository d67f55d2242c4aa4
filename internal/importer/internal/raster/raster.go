// Package raster reads PNG, JPEG, GIF, BMP and WebP files as a browser shows them.
//
// A file's content chooses its decoder, and its size is checked from the header before any pixel is unpacked. An animation
// becomes one picture with its frames in a grid, which is also what the other image formats are turned into.
package raster

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"io"

	"golang.org/x/image/bmp"
	"golang.org/x/image/webp"
)

type format struct {
	name, magic string
	header      func(data []byte) (image.Config, error)
	decode      func(data []byte) (*Sprites, error)
}

var formats = []format{
	{"PNG", pngSignature, pngHeader, still(decodePNG)},
	{"JPEG", "\xFF\xD8\xFF", jpegHeader, still(decodeJPEG)},
	{"GIF", "GIF8", fromBytes(gif.DecodeConfig), decodeGIF},
	{"BMP", "BM", fromBytes(bmp.DecodeConfig), still(fromBytes(bmp.Decode))},
	{"WebP", "RIFF", fromBytes(webp.DecodeConfig), decodeWebP},
}

func fromBytes[T any](read func(io.Reader) (T, error)) func([]byte) (T, error) {
	return func(data []byte) (T, error) { return read(bytes.NewReader(data)) }
}

func still(decode func([]byte) (image.Image, error)) func([]byte) (*Sprites, error) {
	return func(data []byte) (*Sprites, error) {
		decoded, err := decode(data)
		if err != nil {
			return nil, err
		}
		return &Sprites{Picture: toStraightAlpha(decoded), Size: decoded.Bounds().Size()}, nil
	}
}

// Size gives the size of a file's frames, from its header.
func Size(data []byte) (image.Point, error) {
	_, size, err := open(data)
	return size, err
}

// Decode reads a file.
func Decode(data []byte) (*Sprites, error) {
	f, _, err := open(data)
	if err != nil {
		return nil, err
	}
	sprites, err := f.decode(data)
	if err != nil {
		return nil, f.describe(err)
	}
	return sprites, nil
}

func open(data []byte) (format, image.Point, error) {
	for _, f := range formats {
		if !bytes.HasPrefix(data, []byte(f.magic)) {
			continue
		}
		header, err := f.header(data)
		if err != nil {
			return f, image.Point{}, f.describe(err)
		}
		size := image.Pt(header.Width, header.Height)
		return f, size, CheckSize(size)
	}
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return format{}, image.Point{}, errors.New("the file is a Git LFS pointer; run `git lfs pull` to get the image")
	}
	return format{}, image.Point{}, errors.New("this is not a PNG, JPEG, GIF, BMP, WebP or Aseprite file; export the image as PNG")
}

func (f format) describe(err error) error {
	_, isUnsupportedJPEG := errors.AsType[jpeg.UnsupportedError](err)
	switch {
	case errors.Is(err, ErrLimit):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return fmt.Errorf("the %s file is truncated", f.name)
	case errors.Is(err, bmp.ErrUnsupported) || isUnsupportedJPEG:
		return fmt.Errorf("this kind of %s file can't be read (%w); export the image as PNG", f.name, err)
	}
	return fmt.Errorf("the %s file is truncated or damaged (%w)", f.name, err)
}
