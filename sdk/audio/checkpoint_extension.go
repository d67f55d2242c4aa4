package audio

import (
	"encoding/binary"
	"math"
)

// A bounded is one of the numbers that version 2 adds to a voice's checkpoint, with the range that it can have.
type bounded struct {
	value       *int64
	least, most int64
}

func (n *note) extension() [18]bounded {
	const steps, time, step = maxShapeFrames * frameSteps, math.MaxInt64 >> 16, 1 << (fractionBits - 1)
	t := &n.tone
	return [...]bounded{
		{(*int64)(&n.bus), 0, int64(BusMusic)}, {&n.loopStart, 0, maxLength}, {&n.loopEnd, 0, maxLength},
		{&n.fade.from, 0, maxLevel << levelBits}, {&n.fade.left, 0, steps}, {&n.fade.length, 0, steps},
		{&n.time, 0, time}, {&t.gate, 0, time}, {&t.duty, -evenDuty, evenDuty}, {&t.sag, 0, maxLevel},
		{&t.attack, 0, steps}, {&t.decay, 0, steps}, {&t.release, 0, steps},
		{&t.vibratoDepth, 0, 1 << 16}, {&t.vibratoRate, 0, 1 << 15},
		{&t.glideFrom, 0, step}, {&t.glideStart, 0, time}, {&t.glide, 0, steps},
	}
}

func (n *note) flags() [3]*bool { return [...]*bool{&n.paused, &n.stopsAfterFade, &n.isShaped} }

// isPlain reports whether a checkpoint of version 1 can hold the note.
func (n *note) isPlain() bool {
	return !n.paused && !n.isChanging() && n.bus == BusEffects && n.loopEnd == 0
}

func (n *note) appendExtension(out []byte) []byte {
	for _, flag := range n.flags() {
		out = append(out, byteOf(*flag))
	}
	for _, number := range n.extension() {
		out = binary.AppendVarint(out, *number.value)
	}
	if n.tune == nil {
		return binary.AppendVarint(out, 0)
	}
	return append(binary.AppendVarint(out, int64(len(n.tune.text))), n.tune.text...)
}

// readExtension gives what follows it.
func (n *note) readExtension(data []byte) (rest []byte, valid bool) {
	if len(data) < len(n.flags()) {
		return nil, false
	}
	for _, flag := range n.flags() {
		*flag, data = data[0] != 0, data[1:]
	}
	var textSize int64
	numbers := n.extension()
	for _, number := range append(numbers[:], bounded{&textSize, 0, MaxTuneSize}) {
		value, size := binary.Varint(data)
		if size <= 0 || value < number.least || value > number.most {
			return nil, false
		}
		*number.value, data = value, data[size:]
	}
	if textSize > int64(len(data)) || n.fade.left > n.fade.length || n.loopStart > 0 && n.loopStart >= n.loopEnd {
		return nil, false
	}
	if textSize > 0 {
		var err error
		if n.tune, err = readTune(string(data[:textSize])); err != nil || n.kind != tonal {
			return nil, false
		}
	}
	return data[textSize:], true
}

func byteOf(flag bool) byte {
	if flag {
		return 1
	}
	return 0
}
