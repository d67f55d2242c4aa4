package vorbis

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/bits"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/track"
)

const (
	pageHeaderSize = 27
	firstPageFlag  = 2
	lastPageFlag   = 4
	fullSegment    = 255 // a shorter segment ends its packet
)

var errTruncated = errors.New("it is cut short: its last page is missing")

// A page is Ogg's unit of framing.
type page []byte

func (p page) flags() byte      { return p[5] }
func (p page) granule() int64   { return int64(binary.LittleEndian.Uint64(p[6:])) }
func (p page) serial() uint32   { return binary.LittleEndian.Uint32(p[14:]) }
func (p page) sequence() uint32 { return binary.LittleEndian.Uint32(p[18:]) }
func (p page) segments() []byte { return p[pageHeaderSize:][:p[26]] }
func (p page) body() []byte     { return p[pageHeaderSize+len(p.segments()):] }

func pageAt(file []byte, offset int) (page, error) {
	rest := file[offset:]
	if len(rest) < pageHeaderSize {
		return nil, errTruncated
	}
	if !bytes.HasPrefix(rest, []byte("OggS")) {
		return nil, fmt.Errorf("it is damaged at byte %d", offset)
	}
	size := pageHeaderSize + int(rest[26])
	if len(rest) < size {
		return nil, errTruncated
	}
	for _, segment := range page(rest).segments() {
		size += int(segment)
	}
	if len(rest) < size {
		return nil, errTruncated
	}
	return page(rest[:size]), nil
}

// intact checks the page's CRC, which is the IEEE one with every bit mirrored.
func (p page) intact() bool {
	mirrored := make([]byte, len(p))
	for i, b := range p {
		mirrored[i] = bits.Reverse8(b)
	}
	clear(mirrored[22:26])
	sum := ^crc32.Update(^uint32(0), crc32.IEEETable, mirrored)
	return bits.Reverse32(sum) == binary.LittleEndian.Uint32(p[22:])
}

// A mark is a page's statement of how many samples the first packets of the stream give.
type mark struct {
	packets int
	granule int64
}

// A stream is the Vorbis part of an Ogg file.
type stream struct {
	packets     [][]byte
	first, last mark // of the pages that end an audio packet
	partial     []byte
}

// UnwrapFLAC gives the FLAC file that an Ogg file holds, if it holds one. That is its packets end to end, less a short header.
func UnwrapFLAC(file []byte) (native []byte, isFLAC bool, err error) {
	const mappingHeaderSize = 9
	opensFLAC := func(packet []byte) bool { return bytes.HasPrefix(packet, []byte("\x7FFLAC")) }
	if first, err := pageAt(file, 0); err != nil || !opensFLAC(first.body()) {
		return nil, false, nil
	}
	s, err := demultiplex(file, true, opensFLAC)
	if err != nil {
		return nil, true, err
	}
	native = bytes.Join(s.packets, nil)
	return native[min(mappingHeaderSize, len(native)):], true, nil
}

// demultiplex gathers the packets of the stream that opens as wanted. Pages cut them at any point, so one may span several.
func demultiplex(file []byte, verify bool, opens func(packet []byte) bool) (*stream, error) {
	var s stream
	var previous page
	offset := 0
	for pages := 0; previous == nil || previous.flags()&lastPageFlag == 0; pages++ {
		p, err := pageAt(file, offset)
		if err != nil {
			return nil, err
		}
		ours := previous != nil && p.serial() == previous.serial()
		switch {
		case verify && !p.intact(), ours && p.sequence() != previous.sequence()+1:
			return nil, fmt.Errorf("it is damaged in the page at byte %d", offset)
		case ours, previous == nil && opens(p.body()):
			s.add(p)
			previous = p
		case previous == nil && bytes.HasPrefix(p.body(), []byte("OpusHead")):
			return nil, errors.New("it holds Opus; save it as Ogg Vorbis")
		case previous == nil && p.flags()&firstPageFlag == 0:
			return nil, errors.New("it holds no Vorbis sound; save it as Ogg Vorbis")
		}
		if err := track.CheckSize(len(file), max(pages, len(s.packets))); err != nil {
			return nil, err
		}
		offset += len(p)
	}
	if next, err := pageAt(file, offset); err == nil && next.flags()&firstPageFlag != 0 {
		return nil, errors.New("it is several files joined end to end; save it again as one")
	}
	return &s, nil
}

func (s *stream) add(p page) {
	body, size, before := p.body(), 0, len(s.packets)
	for _, segment := range p.segments() {
		if size += int(segment); segment == fullSegment {
			continue
		}
		packet := slices.Clip(body[:size])
		if len(s.partial) > 0 {
			packet, s.partial = append(s.partial, packet...), nil
		}
		s.packets, body, size = append(s.packets, packet), body[size:], 0
	}
	s.partial = append(s.partial, body...)
	if len(s.packets) > max(before, headerPackets) {
		s.last = mark{len(s.packets), p.granule()}
		if s.first.packets == 0 {
			s.first = s.last
		}
	}
}
