// Package filters is the built-in gfx filters, which make a game easier to see or safer to look at.
//
// All of them work in linear light, where a sum of channels means what the eye gets.
package filters

import (
	"math"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// All gives the filters.
func All() []plugin.Plugin {
	return []plugin.Plugin{
		recoloring("grey", func(color light) light { return light{color.luminance(), color.luminance(), color.luminance()} }),
		recoloring("protanopia", protanopia.correct),
		recoloring("deuteranopia", deuteranopia.correct),
		recoloring("tritanopia", tritanopia.correct),
		gfx.NewFilter("no-flash", openNoFlash, flashesSetting),
	}
}

const strengthSetting = "strength"

func recoloring(name string, change func(light) light) plugin.Plugin {
	return gfx.NewFilter(name, func(session *plugin.Session) (gfx.Filter, error) {
		strength, err := session.Number(strengthSetting, 1, 0, 1)
		return gfx.Recolor(func(red, green, blue float64) (float64, float64, float64) {
			color := lightOf(red, green, blue)
			return color.towards(change(color), strength).levels()
		}), err
	}, strengthSetting)
}

// A light is red, green and blue, in proportion to their power.
type light [3]float64

// lightOf and levels convert from and to sRGB.
func lightOf(red, green, blue float64) light {
	color := light{red, green, blue}
	for channel, level := range color {
		if color[channel] = level / 12.92; level > 0.04045 {
			color[channel] = math.Pow((level+0.055)/1.055, 2.4)
		}
	}
	return color
}

func (l light) levels() (red, green, blue float64) {
	for channel, power := range l {
		if l[channel] = power * 12.92; power > 0.0031308 {
			l[channel] = 1.055*math.Pow(power, 1/2.4) - 0.055
		}
	}
	return l[0], l[1], l[2]
}

func (l light) dot(other light) float64 { return l[0]*other[0] + l[1]*other[1] + l[2]*other[2] }

func (l light) luminance() float64 { return l.dot(light{0.2126, 0.7152, 0.0722}) }

func (l light) towards(other light, part float64) light {
	return light{l[0] + (other[0]-l[0])*part, l[1] + (other[1]-l[1])*part, l[2] + (other[2]-l[2])*part}
}
