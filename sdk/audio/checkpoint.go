package audio

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

const (
	checkpointVersion    = 1
	checkpointHeaderSize = 8
	noteSize             = 48
)

var le = binary.LittleEndian

// Checkpoint returns the voices that aren't silent, oldest first, in the contract's format.
func (m *Mixer) Checkpoint() []byte {
	numbers := make([]int, 0, Voices)
	for i := range m.voices {
		if m.voices[i].kind != silent {
			numbers = append(numbers, i)
		}
	}
	if len(numbers) == 0 {
		return nil
	}
	slices.SortFunc(numbers, func(a, b int) int { return cmp.Compare(m.voices[a].serial, m.voices[b].serial) })
	out := le.AppendUint32(le.AppendUint32(m.checkpoint[:0], checkpointVersion), uint32(len(numbers)))
	for _, number := range numbers {
		n, loop := &m.voices[number].note, byte(0)
		if n.loop {
			loop = 1
		}
		out = append(out, byte(number), byte(n.kind), loop, byte(n.wave), byte(n.volume), byte(n.pan), 0, 0)
		for _, field := range [...]uint64{n.pitch, uint64(n.asset), n.position, n.base, n.remaining} {
			out = le.AppendUint64(out, field)
		}
	}
	m.checkpoint = out
	return out
}

// Restore replaces the voices. If it fails, they are as they were.
func (m *Mixer) Restore(checkpoint []byte) error {
	records, err := noteRecords(checkpoint)
	if err != nil {
		return err
	}
	var notes [Voices]note
	serial := m.serial
	for record := range slices.Chunk(records, noteSize) {
		n, valid := m.decodeNote(record)
		if !valid || record[0] >= Voices {
			return fmt.Errorf("the audio checkpoint is damaged, at voice %d", record[0])
		}
		serial++
		n.serial = serial
		notes[record[0]] = n
	}
	m.serial = serial
	for i := range m.voices {
		m.voices[i].note = notes[i]
	}
	return nil
}

func noteRecords(checkpoint []byte) ([]byte, error) {
	switch {
	case len(checkpoint) == 0:
		return nil, nil
	case len(checkpoint) >= checkpointHeaderSize && le.Uint32(checkpoint) != checkpointVersion:
		return nil, fmt.Errorf("the audio checkpoint has version %d, not %d", le.Uint32(checkpoint), checkpointVersion)
	case len(checkpoint) < checkpointHeaderSize || int64(len(checkpoint)) != checkpointHeaderSize+noteSize*int64(le.Uint32(checkpoint[4:])):
		return nil, errors.New("the audio checkpoint has the wrong size")
	}
	return checkpoint[checkpointHeaderSize:], nil
}

func (m *Mixer) decodeNote(record []byte) (n note, valid bool) {
	n = note{kind: kind(record[1]), volume: int64(record[4]), pan: int64(record[5]),
		pitch: le.Uint64(record[8:]), position: le.Uint64(record[24:])}
	if n.pitch < unitPitch/pitchRange || n.pitch > unitPitch*pitchRange {
		return n, false
	}
	switch n.kind {
	case tonal:
		n.wave, n.base, n.remaining = Wave(record[3]), le.Uint64(record[32:]), le.Uint64(record[40:])
		return n, n.wave <= WaveNoise && n.base <= 1<<(fractionBits-1) && n.remaining <= maxToneFrames*FrameSamples
	case sampled:
		n.loop, n.asset = record[2] != 0, int64(le.Uint64(record[16:]))
		// The sound may have been dropped or replaced since.
		if n.sound = m.sounds[n.asset]; n.sound == nil || n.position >= n.end() {
			return note{}, true
		}
		return n, true
	}
	return n, false
}
