//go:build cgo

package window

import (
	"fmt"
	"image"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/gfx/window/internal/opengl"
)

// surface puts frames into a window. Only the presenter uses it.
type surface interface {
	// Show paints a window of some size black, and the frame over a part of it.
	Show(frame *gfx.Frame, size image.Point, picture image.Rectangle) error
}

const plainShader = `#version 120
uniform sampler2D screen;
varying vec2 position;
void main() { gl_FragColor = texture2D(screen, position); }
`

// newSurface draws with OpenGL. But where a machine has no GPU, OpenGL is emulated at a
// great cost, and a window with no shader goes around it if the system lets it.
func newSurface(blank blank, console *gfx.Console, shader string, uniforms Uniforms) (surface, error) {
	insists, err := console.Switch(openGLSetting, false)
	if err != nil {
		return nil, err
	}
	if blank.noOpenGL != nil {
		direct, err := newDirectSurface(blank.handle)
		if err != nil {
			return nil, fmt.Errorf("OpenGL can't be used: %v; nor can frames go straight to the display: %v", blank.noOpenGL, err)
		}
		console.Log.Warn(fmt.Sprintf("OpenGL can't be used: %v; frames go straight to the display, with no shader", blank.noOpenGL))
		return direct, nil
	}
	handle, context := blank.handle, blank.context
	handle.MakeContextCurrent()
	defer glfw.DetachCurrentContext()
	if shader == "" && !insists && context.IsEmulated() {
		direct, err := newDirectSurface(handle)
		if err == nil {
			console.Log.Debug("OpenGL is emulated, so frames go straight to the display", "renderer", context.Renderer())
			return direct, nil
		}
		console.Log.Debug("frames can't go straight to the display", "reason", err)
	}
	if shader == "" {
		shader = plainShader
	}
	console.Log.Debug("frames are shown with OpenGL", "renderer", context.Renderer())
	painted := &glSurface{handle: handle, context: context, uniforms: uniforms, waitsForRefresh: !console.WantsEveryFrame()}
	return painted, context.Prepare(shader)
}

type glSurface struct {
	handle          *glfw.Window
	context         *opengl.Context
	uniforms        Uniforms
	waitsForRefresh bool
	isCurrent       bool
	size            image.Point // of the last picture shown
}

func (s *glSurface) Show(frame *gfx.Frame, size image.Point, picture image.Rectangle) error {
	if !s.isCurrent {
		runtime.LockOSThread() // A context belongs to a thread.
		s.handle.MakeContextCurrent()
		if s.waitsForRefresh {
			glfw.SwapInterval(1)
		} else {
			glfw.SwapInterval(0)
		}
		s.isCurrent = true
	}
	for name, value := range s.uniforms {
		s.context.SetUniform(name, value)
	}
	if size != s.size {
		// A driver may resize its buffers only as it swaps them, and a paused game has no next frame to put that right.
		s.context.Draw(frame, size, picture)
		s.handle.SwapBuffers()
		s.size = size
	}
	s.context.Draw(frame, size, picture)
	s.handle.SwapBuffers()
	return nil
}
