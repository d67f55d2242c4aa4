package audio

const tonePeak = 8192

func (v *voice) addTone(sums [][2]int32, left, right int64) {
	current, _ := v.current()
	position, step := v.position, v.step()
	for i := range sums {
		value := current.wave.at(position, current.duty)
		sums[i][0] += int32(value * left >> gainBits)
		sums[i][1] += int32(value * right >> gainBits)
		position += step
	}
}

// baseOf gives the step of a frequency.
func baseOf(hertz float64) int64 { return int64(hertz * (1 << fractionBits) / SampleRate) }

// at returns the wave's value at a position, counted in cycles.
func (e Wave) at(position uint64, duty int64) int64 {
	phase := int64(uint16(position >> 16))
	switch e {
	case WaveSquare:
		if phase>>8 < evenDuty+duty {
			return tonePeak
		}
		return -tonePeak
	case WaveTriangle:
		return triangle(phase) >> 2
	case WaveSaw:
		return int64(int16(phase)) >> 2
	case WaveSine:
		// An odd polynomial, within 0.02% of the sine.
		x := triangle(phase)
		square := x * x >> 15
		return x * (51456 - square*(21042-square*2354>>15)>>15) >> 17
	}
	// A hash of the position, so that noise needs no state of its own.
	hash := (uint32(position>>28) + 1) * 0x9E3779B1
	hash = (hash ^ hash>>15) * 0x85EBCA77
	hash = (hash ^ hash>>13) * 0xC2B2AE3D
	return int64(hash>>18) - tonePeak
}

// triangle rises from 0 to 32768, falls to -32768 and returns.
func triangle(phase int64) int64 {
	fromCrest := int64(int16(phase - 16384))
	return 32768 - 2*max(fromCrest, -fromCrest)
}
