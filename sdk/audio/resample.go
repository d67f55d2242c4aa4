package audio

import "slices"

func (v *voice) addSound(sums [][2]int32, left, right int64) {
	if !v.open() {
		return
	}
	position, step := uint64(uint32(v.position)), v.step()
	const neighbours = 3 // one before, two after
	span := int((position+uint64(len(sums)-1)*step)>>fractionBits) + 1 + neighbours
	window := v.window(int(v.position>>fractionBits)-1, span)

	switch channels := v.sound.Channels; {
	case step == 1<<fractionBits && position == 0:
		for i := range sums {
			sums[i][0] += int32(int64(window[(i+1)*channels]) * left >> gainBits)
			sums[i][1] += int32(int64(window[(i+2)*channels-1]) * right >> gainBits)
		}
	case channels == 1:
		for i := range sums {
			s := (*[4]int16)(window[position>>fractionBits:])
			value := cubic(int64(s[0]), int64(s[1]), int64(s[2]), int64(s[3]), int64(uint16(position>>16)))
			sums[i][0] += int32(value * left >> gainBits)
			sums[i][1] += int32(value * right >> gainBits)
			position += step
		}
	default:
		for i := range sums {
			s, t := (*[8]int16)(window[position>>fractionBits*2:]), int64(uint16(position>>16))
			sums[i][0] += int32(cubic(int64(s[0]), int64(s[2]), int64(s[4]), int64(s[6]), t) * left >> gainBits)
			sums[i][1] += int32(cubic(int64(s[1]), int64(s[3]), int64(s[5]), int64(s[7]), t) * right >> gainBits)
			position += step
		}
	}
}

// cubic is the Catmull-Rom curve between b and c, at t in 65536ths.
func cubic(a, b, c, d, t int64) int64 {
	return b + t*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)>>16)>>16)>>17
}

// open readies the voice's own reader, so a mixer never holds more than one decoder a voice.
func (v *voice) open() bool {
	if v.opened != v.sound {
		var err error
		v.opened = v.sound
		if v.reader, err = NewReader(*v.sound); err != nil {
			v.mixer.session.Odd("damaged sound", "asset %d plays as silence: %v", v.asset, err)
		}
	}
	return v.reader != nil
}

// window returns a run of the sound's samples, which may reach past either end.
func (v *voice) window(first, count int) []int16 {
	loopStart, loopEnd := v.loopPoints()
	start, length, channels := int(loopStart), int(loopEnd), v.sound.Channels
	v.mixer.window = slices.Grow(v.mixer.window[:0], count*channels)[:count*channels]
	for done := 0; done < count; {
		position, run := first+done, 1
		if v.loop && (start == 0 || position >= length) {
			position = start + (position-start+length-start)%(length-start)
		}
		if 0 <= position && position < length {
			run = min(count-done, length-position)
		}
		v.reader.Read(v.mixer.window[done*channels:][:run*channels], min(max(position, 0), length-1))
		done += run
	}
	return v.mixer.window
}
