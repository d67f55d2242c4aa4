//go:build cgo

package window

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/gfx/window/internal/opengl"
)

// A blank is a hidden window. It is made before the plugin answers the console, while a crash of the driver can still be survived.
type blank struct {
	handle *glfw.Window
	// context is nil if OpenGL failed, and then noOpenGL says why.
	context  *opengl.Context
	noOpenGL error
}

func newBlank() (b blank, err error) {
	if err := startGLFW(); err != nil {
		return b, err
	}
	if b.noOpenGL = surviveCrash(b.startOpenGL); b.noOpenGL == nil {
		return b, nil
	}
	if b.handle != nil {
		b.handle.Destroy()
	}
	b.context = nil
	if b.handle, err = createWindow(glfw.NoAPI); err != nil {
		return b, fmt.Errorf("no window can be opened: %w", err)
	}
	return b, nil
}

func (b *blank) startOpenGL() (err error) {
	if b.handle, err = createWindow(glfw.OpenGLAPI); err != nil {
		return fmt.Errorf("there is no driver for version 2.1 (%w)", err)
	}
	b.handle.MakeContextCurrent()
	defer glfw.DetachCurrentContext()
	if b.context, err = opengl.Load(glfw.GetProcAddress); err != nil {
		return err
	}
	if !b.context.IsEmulated() {
		b.handle.SwapBuffers() // Some drivers last until their first frame.
	}
	return nil
}

func createWindow(api int) (handle *glfw.Window, err error) {
	// The binding returns some failures, logs others, and panics with the rest.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	glfw.WindowHint(glfw.ClientAPI, api)
	glfw.WindowHint(glfw.ContextVersionMajor, 2)
	glfw.WindowHint(glfw.ContextVersionMinor, 1)
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	glfw.WindowHint(glfw.AlphaBits, 0)
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.AutoIconify, glfw.False)
	glfw.WindowHintString(glfw.X11ClassName, consoleName)
	glfw.WindowHintString(glfw.X11InstanceName, "prometeu")
	scale := scaleForMonitor()
	handle, err = glfw.CreateWindow(scale*gfx.Width, scale*gfx.Height, consoleName, nil, nil)
	if err == nil && handle == nil {
		err = errors.New("the window system refused")
	}
	return handle, err
}

// startGLFW is glfw.Init with an honest result. With no display, that only logs the
// failure and returns nil, and the next call panics.
func startGLFW() (err error) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() {
		if recover() == nil {
			return
		}
		if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
			err = errors.New("there is no desktop to open a window on")
		} else if display := os.Getenv("DISPLAY"); display != "" {
			err = fmt.Errorf("the display %q can't be opened", display)
		} else {
			err = errors.New("there is no display (no DISPLAY reached the plugin)")
		}
	}()
	glfw.InitHint(glfw.JoystickHatButtons, glfw.False)
	err = glfw.Init()
	glfw.DefaultWindowHints()
	return err
}
