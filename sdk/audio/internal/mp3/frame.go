package mp3

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/track"
)

const (
	headerSize = 4
	mpeg1      = 3
	layer3     = 1
)

// A header is the four bytes that start a frame.
type header uint32

func headerAt(file []byte, offset int) header {
	if offset+headerSize > len(file) {
		return 0
	}
	return header(binary.BigEndian.Uint32(file[offset:]))
}

func (h header) version() int      { return int(h >> 19 & 3) }
func (h header) layer() int        { return int(h >> 17 & 3) }
func (h header) bitrateIndex() int { return int(h >> 12 & 15) }
func (h header) rateIndex() int    { return int(h >> 10 & 3) }
func (h header) mode() int         { return int(h >> 6 & 3) }
func (h header) intensity() bool   { return h.mode() == 1 && h&0x10 != 0 }
func (h header) midSide() bool     { return h.mode() == 1 && h&0x20 != 0 }

// synced reports whether this could be MPEG audio of any kind.
func (h header) synced() bool {
	return h>>21 == 0x7FF && h.version() != 1 && h.layer() != 0 && h.bitrateIndex() != 15 && h.rateIndex() != 3
}

func (h header) playable() bool { return h.synced() && h.layer() == layer3 && h.bitrateIndex() != 0 }

// lowRate is true of MPEG-2 and 2.5, whose frames are half as long.
func (h header) lowRate() bool { return h.version() != mpeg1 }

func (h header) granules() int {
	if h.lowRate() {
		return 1
	}
	return 2
}

func (h header) channels() int {
	if h.mode() == 3 {
		return 1
	}
	return 2
}

func (h header) rate() int {
	return [...]int{44100, 48000, 32000}[h.rateIndex()] / [...]int{4, 0, 2, 1}[h.version()]
}

func (h header) size() int {
	bitrate := 1000 * kilobits[h.granules()-1][h.bitrateIndex()]
	return h.granules()*granuleSize/8*bitrate/h.rate() + int(h>>9&1)
}

func (h header) sideInfoOffset() int {
	if hasCRC := h>>16&1 == 0; hasCRC {
		return headerSize + 2
	}
	return headerSize
}

func (h header) sideInfoSize() int {
	return [2][2]int{{9, 17}, {17, 32}}[h.granules()-1][h.channels()-1]
}

// A frame is a header, side information, and a share of the main data.
type frame []byte

func (f frame) header() header   { return headerAt(f, 0) }
func (f frame) sideInfo() []byte { return f[f.header().sideInfoOffset():] }
func (f frame) mainData() []byte {
	return f.sideInfo()[min(f.header().sideInfoSize(), len(f.sideInfo())):]
}

// split finds the frames, passing over tags and other bytes between them.
func split(file []byte) ([]frame, error) {
	var frames []frame
	inStep := false
	for offset, steps := 0, 0; offset < len(file); steps++ {
		if err := track.CheckSize(len(file), steps); err != nil {
			return nil, err
		}
		h := headerAt(file, offset)
		if !h.playable() || !inStep && !startsRun(file, offset) {
			offset, inStep = offset+skippable(file[offset:]), false
			continue
		}
		if offset+h.size() > len(file) {
			return nil, errors.New("it is cut short in the middle of a frame")
		}
		if len(frames) > 0 && !h.matches(frames[0].header()) {
			return nil, fmt.Errorf("its rate or channels change at byte %d; encode it again", offset)
		}
		frames = append(frames, frame(file[offset:][:h.size()]))
		offset, inStep = offset+h.size(), true
	}
	if len(frames) == 0 {
		return nil, errors.New("it is cut short or damaged: no whole frames follow each other")
	}
	return frames, nil
}

// skippable returns how much of data, which doesn't start with a frame, can hold none.
func skippable(data []byte) int {
	if size := TagSize(data); size > 0 {
		return size
	}
	if next := bytes.IndexByte(data[1:], 0xFF); next >= 0 {
		return 1 + next
	}
	return len(data)
}

func (h header) matches(other header) bool {
	return h.playable() && h.rate() == other.rate() && h.channels() == other.channels()
}

// startsRun tells a frame from bytes that happen to look like a header: another follows it.
func startsRun(file []byte, offset int) bool {
	h := headerAt(file, offset)
	return headerAt(file, offset+h.size()).matches(h)
}

// TagSize returns the size of the ID3v2 tag that data starts with, or 0.
func TagSize(data []byte) int {
	const tagHeaderSize = 10
	if len(data) < tagHeaderSize || !bytes.HasPrefix(data, []byte("ID3")) {
		return 0
	}
	size := 0
	for _, b := range data[6:tagHeaderSize] {
		size = size<<7 | int(b&0x7F)
	}
	if hasFooter := data[5]&0x10 != 0; hasFooter {
		size += tagHeaderSize
	}
	return min(tagHeaderSize+size, len(data))
}

// Detect reports whether data starts with MPEG audio, after any zeros.
func Detect(data []byte) bool { return firstHeader(data).synced() }

func firstHeader(data []byte) header {
	const mostPadding = 1 << 16
	return headerAt(bytes.TrimLeft(data[:min(len(data), mostPadding)], "\x00"), 0)
}

// The samples of silence that come before the sound, unless the encoder says otherwise.
const (
	decoderDelay      = 529
	usualEncoderDelay = 576
)

// A summary is what an encoder writes in a first, silent frame. It makes a loop seamless.
type summary struct{ frames, delay, padding int }

func (f frame) summary() (s summary, present bool) {
	s.delay = usualEncoderDelay
	data := make([]byte, 160)
	copy(data, f[min(headerSize+f.header().sideInfoSize(), len(f)):])
	if name := string(data[:4]); name != "Xing" && name != "Info" {
		return s, len(f) > 40 && string(f[36:40]) == "VBRI"
	}
	flags, data := data[7], data[8:]
	if flags&1 != 0 {
		s.frames = int(binary.BigEndian.Uint32(data))
	}
	for field, size := range [...]int{4, 4, 100, 4} {
		data = data[size*int(flags>>field&1):]
	}
	if encoder := string(data[:3]); encoder == "LAM" || encoder == "Lav" {
		gaps := binary.BigEndian.Uint32(data[20:])
		s.delay, s.padding = int(gaps>>12&0xFFF), int(gaps&0xFFF)
	}
	return s, true
}
