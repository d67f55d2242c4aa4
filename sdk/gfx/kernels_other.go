//go:build !amd64

package gfx

func fill(frame *Frame, where area, color Color) { fillWords(frame, where, color) }

func blend(frame *Frame, where area, img *Image, first, rowStep int, mirrored bool) {
	blendWords(frame, where, img, first, rowStep, mirrored)
}

func fade(frame *Frame, where area, by fading) { fadePortable(frame, where, by) }
