//go:build cgo && windows

// Package gdi puts frames into a window without OpenGL, which Windows lacks in virtual machines and before a driver is installed.
package gdi

/*
#cgo LDFLAGS: -lgdi32
#include <windows.h>

// paint draws top-down pixels over a part of a window, and black over the rest.
static BOOL paint(HDC window, int window_width, int window_height, const void *pixels, int width, int height, RECT part) {
	BITMAPINFO format = {{.biSize = sizeof(BITMAPINFOHEADER), .biWidth = width, .biHeight = -height, .biPlanes = 1, .biBitCount = 32}};
	SetStretchBltMode(window, COLORONCOLOR);
	int lines = StretchDIBits(window, part.left, part.top, part.right - part.left, part.bottom - part.top,
		0, 0, width, height, pixels, &format, DIB_RGB_COLORS, SRCCOPY);
	PatBlt(window, 0, 0, window_width, part.top, BLACKNESS);
	PatBlt(window, 0, part.bottom, window_width, window_height - part.bottom, BLACKNESS);
	PatBlt(window, 0, 0, part.left, window_height, BLACKNESS);
	PatBlt(window, part.right, 0, window_width - part.right, window_height, BLACKNESS);
	GdiFlush();
	return lines != 0;
}

static HDC context_of(void *window) { return GetDC(window); }
*/
import "C"

import (
	"errors"
	"image"
	"unsafe"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/gfx/window/internal/enlarge"
)

// Window is somewhere to show frames. It is for one goroutine.
type Window struct {
	// context is the window's own, which GLFW asks for, so it is never given back.
	context C.HDC
	wide    []uint32
}

// Open takes a window's HWND.
func Open(window unsafe.Pointer) (*Window, error) {
	context := C.context_of(window)
	if context == nil {
		return nil, errors.New("the window has no device context")
	}
	return &Window{context, make([]uint32, gfx.Width*gfx.Height)}, nil
}

// Show paints a window black, and the frame over a part of it.
func (w *Window) Show(frame *gfx.Frame, size image.Point, picture image.Rectangle) error {
	enlarge.Frame(w.wide, frame, 1)
	part := C.RECT{left: C.LONG(picture.Min.X), top: C.LONG(picture.Min.Y), right: C.LONG(picture.Max.X), bottom: C.LONG(picture.Max.Y)}
	if C.paint(w.context, C.int(size.X), C.int(size.Y), unsafe.Pointer(&w.wide[0]), gfx.Width, gfx.Height, part) == 0 {
		return errors.New("GDI drew nothing")
	}
	return nil
}
