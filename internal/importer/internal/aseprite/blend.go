package aseprite

import "math"

// A pixel is red, green, blue and alpha, from 0 to 255. The colours are not multiplied by the alpha.
type pixel [4]int

const alpha = 3

// The blend modes, as the file numbers them.
const (
	normalMode = iota
	multiplyMode
	screenMode
	overlayMode
	darkenMode
	lightenMode
	dodgeMode
	burnMode
	hardLightMode
	softLightMode
	differenceMode
	exclusionMode
	hueMode
	saturationMode
	colorMode
	luminosityMode
	additionMode
	subtractMode
	divideMode
)

// multiply is a*b/255, rounded as Aseprite does.
func multiply(a, b int) int {
	product := a*b + 128
	return (product>>8 + product) >> 8
}

// quotient is a*255/b, at most 255.
func quotient(a, b int) int {
	if a == 0 {
		return 0
	} else if a >= b {
		return 255
	}
	return (a*255 + b/2) / b
}

// blend lays one pixel over another. A mode counts only as far as there is something under it.
func blend(under, over pixel, mode, opacity int) pixel {
	plain := cover(under, over, opacity)
	if mode == normalMode || under[alpha] == 0 {
		return plain
	}
	mixed := over
	if mode >= hueMode && mode <= luminosityMode {
		mixed = mixWhole(under, over, mode)
	} else {
		for channel := range alpha {
			mixed[channel] = mixChannel(under[channel], over[channel], mode)
		}
	}
	mixed = cover(under, mixed, opacity)
	return fade(fade(plain, mixed, under[alpha]), mixed, multiply(under[alpha], multiply(over[alpha], opacity)))
}

func cover(under, over pixel, opacity int) pixel {
	over[alpha] = multiply(over[alpha], opacity)
	if under[alpha] == 0 || over[alpha] == 255 {
		return over
	}
	under[alpha] += over[alpha] - multiply(under[alpha], over[alpha])
	for channel := range alpha {
		under[channel] += (over[channel] - under[channel]) * over[alpha] / under[alpha]
	}
	return under
}

func fade(from, to pixel, amount int) pixel {
	for channel := range from {
		from[channel] += multiply(to[channel]-from[channel], amount)
	}
	return from
}

func mixChannel(under, over, mode int) int {
	switch mode {
	case multiplyMode:
		return multiply(under, over)
	case screenMode:
		return under + over - multiply(under, over)
	case overlayMode:
		return mixChannel(over, under, hardLightMode)
	case darkenMode:
		return min(under, over)
	case lightenMode:
		return max(under, over)
	case dodgeMode:
		return quotient(under, 255-over)
	case burnMode:
		return 255 - quotient(255-under, over)
	case hardLightMode:
		if over < 128 {
			return multiply(under, 2*over)
		}
		return mixChannel(under, 2*over-255, screenMode)
	case softLightMode:
		return int(times(softLight(float64(under)/255, float64(over)/255), 255) + 0.5)
	case differenceMode:
		return max(under-over, over-under)
	case exclusionMode:
		return under + over - 2*multiply(under, over)
	case additionMode:
		return min(under+over, 255)
	case subtractMode:
		return max(under-over, 0)
	case divideMode:
		return quotient(under, over)
	}
	return over
}

// times rounds a product, so that no machine fuses it with an addition.
func times(a, b float64) float64 { return float64(a * b) }

func softLight(under, over float64) float64 {
	if over <= 0.5 {
		return under - times(times(1-times(2, over), under), 1-under)
	}
	lifted := math.Sqrt(under)
	if under <= 0.25 {
		lifted = times(times(times(16, under)-12, under)+4, under)
	}
	return under + times(times(2, over)-1, lifted-under)
}

type shade [3]float64

func shadeOf(p pixel) shade {
	return shade{float64(p[0]) / 255, float64(p[1]) / 255, float64(p[2]) / 255}
}

func (s shade) least() float64      { return min(s[0], s[1], s[2]) }
func (s shade) greatest() float64   { return max(s[0], s[1], s[2]) }
func (s shade) saturation() float64 { return s.greatest() - s.least() }
func (s shade) luminosity() float64 { return times(0.3, s[0]) + times(0.59, s[1]) + times(0.11, s[2]) }

func (s shade) withSaturation(wanted float64) (result shade) {
	for channel := range s {
		if s.saturation() > 0 {
			result[channel] = (s[channel] - s.least()) * wanted / s.saturation()
		}
	}
	return result
}

func (s shade) withLuminosity(wanted float64) shade {
	change := wanted - s.luminosity()
	for channel := range s {
		s[channel] += change
	}
	middle, least, greatest := s.luminosity(), s.least(), s.greatest()
	for channel := range s {
		if least < 0 && middle > least {
			s[channel] = middle + (s[channel]-middle)*middle/(middle-least)
		}
		if greatest > 1 && greatest > middle {
			s[channel] = middle + (s[channel]-middle)*(1-middle)/(greatest-middle)
		}
	}
	return s
}

// mixWhole has the modes that mix all channels together, as the W3C's Compositing and Blending defines them.
func mixWhole(under, over pixel, mode int) pixel {
	back, front := shadeOf(under), shadeOf(over)
	var mixed shade
	switch mode {
	case hueMode:
		mixed = front.withSaturation(back.saturation()).withLuminosity(back.luminosity())
	case saturationMode:
		mixed = back.withSaturation(front.saturation()).withLuminosity(back.luminosity())
	case colorMode:
		mixed = front.withLuminosity(back.luminosity())
	default:
		mixed = back.withLuminosity(front.luminosity())
	}
	for channel, level := range mixed {
		over[channel] = max(0, min(int(255*level), 255))
	}
	return over
}
