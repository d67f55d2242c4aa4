package gfx

import "golang.org/x/sys/cpu"

// The vector kernels work on whole strips of vectorPixels columns, and write back
// unchanged what lies beyond the area. So the frame must be a Canvas's, and the image
// a payload's or a resampler's: all of them have that much room to spare.

func fill(frame *Frame, where area, color Color) {
	if !cpu.X86.HasAVX2 {
		fillWords(frame, where, color)
		return
	}
	fillAVX2(&frame[where.first()], where.x.length(), where.y.length(), color)
}

func blend(frame *Frame, where area, img *Image, first, rowStep int, mirrored bool) {
	if !cpu.X86.HasAVX2 {
		blendWords(frame, where, img, first, rowStep, mirrored)
		return
	}
	blendAVX2(&frame[where.first()], where.x.length(), where.y.length(), &img.Pixels[first], &img.Alpha[first], rowStep, mirrored)
}

func fade(frame *Frame, where area, by fading) {
	if !cpu.X86.HasAVX2 {
		fadePortable(frame, where, by)
		return
	}
	fadeAVX2(&frame[where.first()], where.x.length(), where.y.length(), &by)
}

//go:noescape
func fillAVX2(target *Color, width, height int, color Color)

//go:noescape
func blendAVX2(target *Color, width, height int, pixels *Color, alpha *uint8, rowStep int, mirrored bool)

//go:noescape
func fadeAVX2(target *Color, width, height int, by *fading)
