package raster

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"io"
)

const (
	pngSignature  = "\x89PNG\r\n\x1a\n"
	pngHeaderSize = 13
)

var be = binary.BigEndian

// pngHeader reads the size alone, where the library would go on to the palette.
func pngHeader(data []byte) (image.Config, error) {
	header := pngChunks(data[:min(len(data), len(pngSignature)+12+pngHeaderSize)])["IHDR"]
	if len(header) != pngHeaderSize {
		return image.Config{}, io.ErrUnexpectedEOF
	}
	return image.Config{Width: int(be.Uint32(header)), Height: int(be.Uint32(header[4:]))}, nil
}

// decodePNG overlooks what browsers do: anything wrong outside the header, the palette and the pixels that are needed.
func decodePNG(data []byte) (image.Image, error) {
	picture, err := png.Decode(bytes.NewReader(data))
	if err == nil {
		return picture, nil
	}
	if repaired, repairErr := png.Decode(bytes.NewReader(repairPNG(data))); repairErr == nil {
		return repaired, nil
	}
	return nil, err
}

// pngChunks gives the first sound chunk of each kind that has to do with the pixels. "IDAT" has all of those, joined.
func pngChunks(data []byte) map[string][]byte {
	chunks := map[string][]byte{}
	for rest := data[len(pngSignature):]; len(rest) >= 8; {
		size, name := int64(be.Uint32(rest)), string(rest[4:8])
		body := rest[8:min(8+size, int64(len(rest)))]
		isWhole := 12+size <= int64(len(rest))
		isSound := func() bool { return isWhole && crc32.ChecksumIEEE(rest[4:8+size]) == be.Uint32(rest[8+size:]) }
		switch name {
		case "IDAT":
			if isWhole && !isSound() {
				return chunks
			}
			chunks[name] = append(chunks[name], body...)
		case "IHDR", "PLTE", "tRNS":
			if chunks[name] == nil && isSound() {
				chunks[name] = body
			}
		}
		if !isWhole || name == "IEND" {
			break
		}
		rest = rest[12+size:]
	}
	return chunks
}

// repairPNG writes the file again with only what its pixels need, each part cut to its proper length.
func repairPNG(data []byte) []byte {
	const grey, color, indexed, zlibHeaderSize = 0, 2, 3, 2
	chunks := pngChunks(data)
	header, palette, alpha, packed := chunks["IHDR"], chunks["PLTE"], chunks["tRNS"], chunks["IDAT"]
	file := []byte(pngSignature)
	add := func(name string, body []byte) {
		file = append(append(be.AppendUint32(file, uint32(len(body))), name...), body...)
		file = be.AppendUint32(file, crc32.ChecksumIEEE(file[len(file)-len(body)-len(name):]))
	}
	add("IHDR", header)
	depth, kind := int(min(header[8], 16)), header[9]
	if kind == indexed {
		colors := min(len(palette)/3, 1<<depth)
		add("PLTE", palette[:3*colors])
		alpha = alpha[:min(len(alpha), colors)]
	}
	if kind == indexed && len(alpha) > 0 || kind == grey && len(alpha) == 2 || kind == color && len(alpha) == 6 {
		add("tRNS", alpha)
	}
	var pixels bytes.Buffer
	stored, _ := zlib.NewWriterLevel(&pixels, zlib.NoCompression) // which is a valid level
	// What is missing is left for the decoder to find.
	_, _ = io.CopyN(stored, flate.NewReader(bytes.NewReader(packed[min(zlibHeaderSize, len(packed)):])), filteredSize(header))
	_ = stored.Close()
	add("IDAT", pixels.Bytes())
	add("IEND", nil)
	return file
}

// filteredSize gives the bytes of an image's rows, each with its filter.
func filteredSize(header []byte) (size int64) {
	width, height := int64(be.Uint32(header)), int64(be.Uint32(header[4:]))
	bits := int64(min(header[8], 16)) * map[byte]int64{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[header[9]]
	passes := [][4]int64{{0, 0, 1, 1}} // the first column and row, and the steps
	if header[12] != 0 {
		passes = [][4]int64{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
	}
	for _, pass := range passes {
		if columns := (width - pass[0] + pass[2] - 1) / pass[2]; columns > 0 {
			size += (1 + (columns*bits+7)/8) * ((height - pass[1] + pass[3] - 1) / pass[3])
		}
	}
	return size
}
