package tiled

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"strconv"

	"github.com/klauspost/compress/zstd"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
)

const bytesPerCell = 4

func (l *loader) readChunks(source xLayer) ([]tilemap.Chunk, error) {
	parts := append(source.XMLData.Chunks, source.JSONChunks...)
	whole := source.xChunk
	whole.xCells = source.XMLData.xCells
	hasOwnCells := len(whole.JSONData)+len(whole.XMLTiles)+len(bytes.TrimSpace(whole.XMLText)) > 0
	if len(parts) == 0 && (hasOwnCells || !l.infinite) {
		parts = []xChunk{whole}
	}
	encoding := cmp.Or(source.XMLData.Encoding, source.JSONEncoding)
	compression := cmp.Or(source.XMLData.Compression, source.JSONCompression)
	chunks := make([]tilemap.Chunk, len(parts))
	for i, part := range parts {
		if !tilemap.WithinLimits(part.X, part.Y, part.Width, part.Height) || min(part.Width, part.Height) < 0 {
			return nil, fmt.Errorf("%d x %d cells at %d, %d are out of range", part.Width, part.Height, part.X, part.Y)
		}
		count := part.Width * part.Height
		if l.cellsLeft -= count; l.cellsLeft < 0 {
			return nil, tilemap.ErrTooManyCells
		}
		cells, err := l.decodeCells(part, encoding, compression)
		if err != nil {
			return nil, err
		}
		if len(cells) < count {
			return nil, fmt.Errorf("it has %d cells, where %d x %d needs %d", len(cells), part.Width, part.Height, count)
		} else if len(cells) > count {
			return nil, fmt.Errorf("it has more cells than the %d that %d x %d needs", count, part.Width, part.Height)
		}
		chunks[i] = tilemap.Chunk{Area: image.Rect(part.X, part.Y, part.X+part.Width, part.Y+part.Height), Cells: cells}
	}
	return chunks, nil
}

func (l *loader) decodeCells(part xChunk, encoding, compression string) ([]tilemap.Cell, error) {
	text := part.XMLText
	if list, isList := bytes.CutPrefix(part.JSONData, []byte("[")); isList {
		return parseCSV(bytes.TrimSuffix(list, []byte("]")))
	} else if part.JSONData != nil {
		var quoted string
		if json.Unmarshal(part.JSONData, &quoted) != nil {
			return nil, errors.New(`"data" is neither a list nor base64 text`)
		}
		text = []byte(quoted)
	}
	switch encoding {
	case "":
		cells := make([]tilemap.Cell, len(part.XMLTiles))
		for i, tile := range part.XMLTiles {
			cells[i] = tilemap.Cell(tile.ID)
		}
		return cells, nil
	case "csv":
		return parseCSV(text)
	case "base64":
		return l.decodeBase64(text, compression, part.Width*part.Height)
	}
	return nil, fmt.Errorf("the encoding %q is unknown", encoding)
}

func parseCSV(text []byte) ([]tilemap.Cell, error) {
	text = bytes.TrimSuffix(bytes.TrimSpace(text), []byte(","))
	if len(text) == 0 {
		return nil, nil
	}
	cells := make([]tilemap.Cell, 0, bytes.Count(text, []byte(","))+1)
	for field := range bytes.SplitSeq(text, []byte(",")) {
		field = bytes.TrimSpace(field)
		value, err := strconv.ParseUint(string(field), 10, 32)
		if err != nil {
			return nil, fmt.Errorf("cell %d is %.20q, which is not a tile's id", len(cells)+1, field)
		}
		cells = append(cells, tilemap.Cell(value))
	}
	return cells, nil
}

// decodeBase64 unpacks one cell more than expected at most, whatever the data holds.
func (l *loader) decodeBase64(text []byte, compression string, expected int) ([]tilemap.Cell, error) {
	packed, err := base64.StdEncoding.AppendDecode(nil, bytes.Join(bytes.Fields(text), nil))
	if err != nil {
		return nil, fmt.Errorf("its data is damaged: %w", err)
	}
	var source io.Reader = bytes.NewReader(packed)
	switch compression {
	case "":
	case "zlib":
		source, err = zlib.NewReader(source)
	case "gzip":
		source, err = gzip.NewReader(source)
	case "zstd":
		source, err = l.unzstd(source)
	default:
		return nil, fmt.Errorf("the compression %q is unknown", compression)
	}
	var unpacked []byte
	if err == nil {
		unpacked, err = io.ReadAll(io.LimitReader(source, int64(expected+1)*bytesPerCell))
	}
	if err != nil {
		return nil, fmt.Errorf("its %s data is damaged: %w", compression, err)
	}
	cells := make([]tilemap.Cell, len(unpacked)/bytesPerCell)
	for i := range cells {
		cells[i] = tilemap.Cell(binary.LittleEndian.Uint32(unpacked[i*bytesPerCell:]))
	}
	return cells, nil
}

// unzstd reuses one decoder, which is costly to make, for all of a map's chunks.
// With a concurrency of one it starts no goroutine, and so needs no closing.
func (l *loader) unzstd(source io.Reader) (_ io.Reader, err error) {
	if l.zstd == nil {
		l.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*tilemap.MaxCells*bytesPerCell))
		if err != nil {
			return nil, err
		}
	}
	return l.zstd, l.zstd.Reset(source)
}
