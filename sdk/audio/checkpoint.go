package audio

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

const (
	checkpointVersion    = 2
	checkpointHeaderSize = 8
	noteSize             = 48
)

var le = binary.LittleEndian

// Checkpoint returns the voices that aren't silent, oldest first, in the contract's format.
// That is of version 1 while it can be, so that any plugin can take over from this one.
func (m *Mixer) Checkpoint() []byte {
	numbers, isPlain := make([]int, 0, Voices), m.busCuts == [2]int64{}
	for i := range m.voices {
		if v := &m.voices[i]; v.kind != silent {
			numbers, isPlain = append(numbers, i), isPlain && v.isPlain()
		}
	}
	if len(numbers) == 0 && isPlain {
		return nil
	}
	slices.SortFunc(numbers, func(a, b int) int { return cmp.Compare(m.voices[a].serial, m.voices[b].serial) })
	out := le.AppendUint32(le.AppendUint32(m.checkpoint[:0], uint32(checkpointVersion-byteOf(isPlain))), uint32(len(numbers)))
	if !isPlain {
		out = append(out, byte(maxLevel-m.busCuts[BusEffects]), byte(maxLevel-m.busCuts[BusMusic]))
	}
	for _, number := range numbers {
		n := &m.voices[number].note
		out = append(out, byte(number), byte(n.kind), byteOf(n.loop), byte(n.tone.wave), byte(n.volume), byte(n.pan), 0, 0)
		for _, field := range [...]uint64{n.pitch, uint64(n.asset), n.position, uint64(n.tone.base), n.remaining} {
			out = le.AppendUint64(out, field)
		}
		if !isPlain {
			out = n.appendExtension(out)
		}
	}
	m.checkpoint = out
	return out
}

var errCheckpointSize = errors.New("the audio checkpoint has the wrong size")

// Restore replaces the voices. If it fails, they are as they were.
func (m *Mixer) Restore(checkpoint []byte) error {
	if len(checkpoint) == 0 {
		checkpoint = []byte{1, 0, 0, 0, 0, 0, 0, 0}
	} else if len(checkpoint) < checkpointHeaderSize {
		return errCheckpointSize
	}
	version, count, rest := le.Uint32(checkpoint), le.Uint32(checkpoint[4:]), checkpoint[checkpointHeaderSize:]
	var busCuts [2]int64
	switch {
	case version < 1 || version > checkpointVersion:
		return fmt.Errorf("the audio checkpoint has version %d, not 1 or %d", version, checkpointVersion)
	case count > Voices || version > 1 && len(rest) < len(busCuts):
		return errCheckpointSize
	case version > 1:
		busCuts, rest = [2]int64{maxLevel - int64(rest[0]), maxLevel - int64(rest[1])}, rest[2:]
	}
	var notes [Voices]note
	for age := range uint64(count) {
		if len(rest) < noteSize {
			return errCheckpointSize
		}
		number := rest[0]
		n, valid := decodeNote(rest)
		if rest = rest[noteSize:]; valid && version > 1 {
			rest, valid = n.readExtension(rest)
		}
		if !valid || number >= Voices {
			return fmt.Errorf("the audio checkpoint is damaged, at voice %d", number)
		}
		// A sound may have been dropped or replaced since.
		if n.sound = m.sounds[n.asset]; n.kind == sampled && (n.sound == nil || n.loopEnd > int64(n.sound.Length) || n.position >= n.end()) {
			n = note{}
		}
		n.serial = m.serial + age + 1
		notes[number] = n
	}
	if len(rest) > 0 {
		return errCheckpointSize
	}
	m.serial, m.busCuts = m.serial+uint64(count), busCuts
	for i := range m.voices {
		m.voices[i].note = notes[i]
	}
	return nil
}

func decodeNote(record []byte) (n note, valid bool) {
	n = note{kind: kind(record[1]), loop: record[2] != 0, volume: int64(record[4]), pan: int64(record[5]),
		pitch: le.Uint64(record[8:]), position: le.Uint64(record[24:])}
	if n.pitch < unitPitch/pitchRange || n.pitch > unitPitch*pitchRange {
		return n, false
	}
	if n.kind == tonal {
		base := le.Uint64(record[32:])
		n.tone.wave, n.tone.base, n.remaining = Wave(record[3]), int64(base), le.Uint64(record[40:])
		return n, n.tone.wave <= WaveNoise && base <= 1<<(fractionBits-1) && n.remaining <= maxToneFrames*FrameSamples
	}
	n.asset = int64(le.Uint64(record[16:]))
	return n, n.kind == sampled
}

// Renumber gives a checkpoint for another build of a game, whose assets have other ids. What is damaged in it stays so.
func Renumber(checkpoint []byte, renumber func(asset int64) int64) []byte {
	if len(checkpoint) < checkpointHeaderSize+noteSize {
		return checkpoint
	}
	checkpoint = slices.Clone(checkpoint)
	rest, isExtended := checkpoint[checkpointHeaderSize:], le.Uint32(checkpoint) > 1
	if isExtended {
		rest = rest[2:]
	}
	for len(rest) >= noteSize {
		n, _ := decodeNote(rest)
		le.PutUint64(rest[16:], uint64(renumber(n.asset)))
		if rest = rest[noteSize:]; isExtended {
			rest, _ = n.readExtension(rest)
		}
	}
	return checkpoint
}
