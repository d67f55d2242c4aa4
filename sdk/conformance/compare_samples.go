package conformance

import (
	"encoding/binary"
	"fmt"
	"math"
)

const (
	samplesPerFrame   = 800
	sampleCaptureSize = samplesPerFrame * 2 * 2

	// On each side of a frame, the RMS of an approximate plugin's error may be
	// this part of the expected sound's, plus a floor for rounding and dither.
	relativeTolerance = 1.0 / 8
	absoluteTolerance = 16
)

// compareSamples gives nil if two captures agree.
func compareSamples(expected, got []byte, tolerant bool) *Failure {
	for side, sideName := range []string{"left", "right"} {
		var signal, noise float64
		first, count := 0, 0
		for i := range samplesPerFrame {
			want, have := float64(sampleAt(expected, i, side)), float64(sampleAt(got, i, side))
			signal, noise = signal+want*want, noise+(want-have)*(want-have)
			if want != have {
				if count++; count == 1 {
					first = i
				}
			}
		}
		signal, noise = math.Sqrt(signal/samplesPerFrame), math.Sqrt(noise/samplesPerFrame)
		if count == 0 || tolerant && noise <= signal*relativeTolerance+absoluteTolerance {
			continue
		}
		text := func(capture []byte) string {
			var samples []int16
			for i := first; i < min(first+6, samplesPerFrame); i++ {
				samples = append(samples, sampleAt(capture, i, side))
			}
			return fmt.Sprintf("%d from sample %d on", samples, first)
		}
		return &Failure{
			Problem: fmt.Sprintf("%d of the frame's samples on the %s differ%s: the error's RMS is %.1f, and the expected sound's %.1f",
				count, sideName, beyondTolerance(tolerant), noise, signal),
			Expected: text(expected), Got: text(got),
		}
	}
	return nil
}

func sampleAt(capture []byte, index, side int) int16 {
	return int16(binary.LittleEndian.Uint16(capture[index*4+side*2:]))
}
