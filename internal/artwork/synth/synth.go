// Package synth makes chip sounds and music.
//
// An Instrument plays notes onto a Tape, which becomes a small WAV file. A Song is a few Parts,
// written as text, on a tape whose end runs into its start, so that it loops without a seam.
package synth

import (
	"encoding/binary"
	"math"
)

const (
	fileRate = 16000
	// Square waves alias, so the tape runs faster than the file and is averaged down.
	oversampling = 8
	tapeRate     = fileRate * oversampling
)

// Shape gives a wave's level, from -1 to 1, after some number of cycles.
type Shape func(cycles float64) float64

// Sine is the purest Shape.
func Sine(cycles float64) float64 { return math.Sin(2 * math.Pi * cycles) }

// Triangle is a soft Shape.
func Triangle(cycles float64) float64 { return 4*math.Abs(cycles-math.Floor(cycles+0.5)) - 1 }

// Bell is a sine with a bright overtone.
func Bell(cycles float64) float64 { return 0.75*Sine(cycles) + 0.25*Sine(4*cycles) }

// Pulse is a square Shape that is high for that share of each cycle.
func Pulse(duty float64) Shape {
	return func(cycles float64) float64 {
		if cycles-math.Floor(cycles) < duty {
			return 1 - duty
		}
		return -duty
	}
}

// Noise is a Shape that takes a new level on each cycle.
func Noise(cycles float64) float64 {
	bits := uint32(cycles) * 0x9E3779B1
	bits = (bits ^ bits>>16) * 0x7FEB352D
	bits = (bits ^ bits>>15) * 0x846CA68B
	return float64(int32(bits)) / (1 << 31)
}

// Instrument is how a note sounds.
type Instrument struct {
	Shape   Shape
	Level   float64
	Attack  float64 // seconds to reach the level
	Decay   float64 // how fast the level falls, as a rate per second
	Slide   float64 // octaves a second
	Vibrato float64 // depth, as a share of the pitch
	Echo    float64 // the level of each repeat, as a share of the one before
}

// Tape is a mono recording. What is played past its end lands at its start.
type Tape []float64

// NewTape makes a silent tape.
func NewTape(seconds float64) Tape { return make(Tape, int(seconds*fileRate)*oversampling) }

// Play adds one note, at and for a time in seconds.
func (t Tape) Play(instrument Instrument, at, length, hertz float64) Tape {
	const clickGuard, release, echoDelay = 0.002, 0.02, 0.21
	start, cycles := int(at*tapeRate), 0.0
	for i := range int(length * tapeRate) {
		age := float64(i) / tapeRate
		wobble := instrument.Vibrato * min(1, age*4) * Sine(6*age)
		cycles += hertz * math.Exp2(instrument.Slide*age) * (1 + wobble) / tapeRate
		envelope := min(1, age/(instrument.Attack+clickGuard), (length-age)/release) * math.Exp(-instrument.Decay*age)
		t[(start+i)%len(t)] += instrument.Level * envelope * instrument.Shape(cycles)
	}
	if instrument.Level *= instrument.Echo; instrument.Level > 0.01 {
		t.Play(instrument, at+echoDelay, length, hertz)
	}
	return t
}

// WAV encodes the tape as 8-bit mono, as loud as will fit.
func (t Tape) WAV() []byte {
	levels := make([]float64, len(t)/oversampling)
	for i, level := range t {
		levels[i/oversampling] += level
	}
	levels = levels[:len(levels)&^1] // A RIFF chunk has an even size.
	peak := 0.0
	for _, level := range levels {
		peak = max(peak, math.Abs(level))
	}

	const formatSize, monoPCM, oneByteEightBits = 16, 1<<16 | 1, 8<<16 | 1
	file := binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(36+len(levels)))
	file = append(file, "WAVEfmt "...)
	for _, field := range []uint32{formatSize, monoPCM, fileRate, fileRate, oneByteEightBits} {
		file = binary.LittleEndian.AppendUint32(file, field)
	}
	file = binary.LittleEndian.AppendUint32(append(file, "data"...), uint32(len(levels)))
	for _, level := range levels {
		file = append(file, byte(128+math.Round(120*level/peak)))
	}
	return file
}
