//go:build !amd64

package gfx

func fill(target *surface, where area, color Color) { fillWords(target, where, color) }

func stamp(target *surface, where area, from source) { stampWords(target, where, from) }

func mix(target *surface, where area, from source, with *brush) { mixWords(target, where, from, with) }

func fade(target *surface, where area, by fading) { fadePortable(target, where, by) }

func stretch(strip, img *Image, columns, rows []int32) { stretchWords(strip, img, columns, rows) }

func turn(band, img *Image, corner int, where area, u, v tileAxis) {
	turnPortable(band, img, corner, where, u, v)
}
