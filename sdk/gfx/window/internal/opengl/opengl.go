//go:build cgo

// Package opengl draws a frame as one textured rectangle, with OpenGL 2.1.
//
// That takes some twenty functions, which paint.c looks up for itself. A generated binding
// has thousands, and would add a minute to the first build.
package opengl

/*
#include <stdlib.h>
#include "paint.h"
*/
import "C"

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"unsafe"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/gfx/window/internal/enlarge"
)

// Context is the OpenGL context that is current on the calling thread.
type Context struct {
	painter C.painter
	wide    []uint32
}

// Load looks up the context's functions.
func Load(lookUp func(name string) unsafe.Pointer) (*Context, error) {
	c := &Context{wide: make([]uint32, gfx.Width*gfx.Height)}
	for index, name := range strings.Fields(C.GoString(C.function_names())) {
		function := lookUp(name)
		if function == nil {
			return nil, fmt.Errorf("the OpenGL driver lacks %s", name)
		}
		C.set_function(&c.painter, C.int(index), function)
	}
	return c, nil
}

// Renderer is the driver's name for what draws.
func (c *Context) Renderer() string {
	return C.GoString(C.renderer(&c.painter))
}

// IsEmulated reports whether the processor draws, for want of a GPU.
func (c *Context) IsEmulated() bool {
	return slices.ContainsFunc([]string{"llvmpipe", "softpipe", "Software Rasterizer"}, func(name string) bool {
		return strings.Contains(c.Renderer(), name)
	})
}

// Prepare compiles the fragment shader that Draw uses.
func (c *Context) Prepare(shader string) error {
	source := C.CString(shader)
	defer C.free(unsafe.Pointer(source))
	var complaint [1024]C.char
	if !C.prepare(&c.painter, source, gfx.Width, gfx.Height, &complaint[0], C.int(len(complaint))) {
		return fmt.Errorf("the shader doesn't compile: %s", strings.Join(strings.Fields(C.GoString(&complaint[0])), " "))
	}
	return nil
}

// SetUniform sets a float of the shader's. One that it doesn't have is passed over.
func (c *Context) SetUniform(name string, value float64) {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	C.set_uniform(&c.painter, text, C.float(value))
}

// Draw paints a window black, and the frame over a part of it.
func (c *Context) Draw(frame *gfx.Frame, window image.Point, picture image.Rectangle) {
	// Drivers widen RGB565 in ways of their own, which differ from the contract's by a level.
	enlarge.Frame(c.wide, frame, 1)
	C.draw(&c.painter, unsafe.Pointer(&c.wide[0]), gfx.Width, gfx.Height,
		C.int(picture.Min.X), C.int(window.Y-picture.Max.Y), C.int(picture.Dx()/gfx.Width))
}
