//go:build cgo

// Package window is a gfx plugin that shows the game in a desktop window, through GLFW and
// OpenGL 2.1, and takes the keyboard, the pointer and gamepads. The built-in glfw plugin is
// this package as it is. Give it a shader, and it is a plugin of your own. It needs cgo.
//
// Three threads share the work, so that none can hold up another. The plugin's own goroutine
// draws. The main thread, where GLFW must live, waits for input. The SDK's presenter puts
// frames on the screen, and may block on the monitor for as long as it likes.
//
// Where OpenGL is missing, or its driver crashes as it starts, frames go straight to the X server or to GDI, with no shader.
//
// Its settings are scale, the window's first size in multiples of 320 x 180; fullscreen; and
// opengl=true, which uses OpenGL even where that is emulated on the processor.
package window

import (
	"maps"
	"runtime"
	"slices"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

func init() {
	runtime.LockOSThread() // This keeps main, and so Serve, on the main thread.
}

// Options says what is special about a window plugin.
type Options struct {
	Name string
	// Shader, if set, is a GLSL 1.20 fragment shader that paints the picture. It may declare:
	//
	//	uniform sampler2D screen; // the frame, unfiltered
	//	uniform float scale;      // the window's pixels across one of the frame's
	//	uniform float time;       // seconds since the plugin started
	//	varying vec2 position;    // from (0, 0) at the picture's top left corner to (1, 1)
	//
	// It changes only what the player sees. Screenshots and hashes are of the game's own pixels.
	Shader string
	// Settings lists further float uniforms, with their defaults. A player sets each by its name, with --set.
	Settings Uniforms
	// OnFrame, if set, is called before each frame is painted. It may change the frame and the uniforms.
	OnFrame func(frame *gfx.Frame, uniforms Uniforms)
}

// Serve is the plugin's main function, and must be called from main.
// If OpenGL's driver crashes as it starts, the program is executed again, so main does twice what it does before Serve.
func Serve(options Options) {
	if plugin.IsProbed() { // A test has neither the main thread nor, perhaps, a display.
		plugin.Serve(options.plugin(func(*gfx.Console) (gfx.Display, error) { return nil, nil }))
	}
	serve(options, plugin.Serve)
}

func (o Options) plugin(open func(*gfx.Console) (gfx.Display, error)) plugin.Plugin {
	settings := slices.AppendSeq([]string{scaleSetting, fullscreenSetting, openGLSetting}, maps.Keys(o.Settings))
	return gfx.NewPlugin(o.Name, open, settings...)
}

func serve(options Options, servePlugin func(plugin.Plugin)) {
	blank, noWindow := newBlank()
	// Until a window is open, the main thread waits for the request to open one.
	requests := make(chan func() *window)
	open := func(console *gfx.Console) (gfx.Display, error) {
		if noWindow != nil {
			return nil, noWindow
		}
		var opened *window
		var err error
		done := make(chan struct{})
		requests <- func() *window {
			defer close(done)
			opened, err = openWindow(blank, console, options)
			return opened
		}
		<-done
		return opened, err
	}
	served := make(chan struct{})
	go func() {
		servePlugin(options.plugin(open))
		close(served)
	}()
	for {
		select {
		case request := <-requests:
			if opened := request(); opened != nil {
				opened.handleEvents()
			}
		case <-served:
			return
		}
	}
}

// Gamepads have no events, so they are polled while any is plugged in.
const (
	gamepadPollSeconds = 0.004
	idlePollSeconds    = 0.5
)

// handleEvents is the main thread's loop, until the plugin is closed. The window is left for the
// end of the process to destroy, because the presenter may be stuck in it.
func (w *window) handleEvents() {
	for !w.closed {
		select {
		case task := <-w.tasks:
			task()
		default:
			if w.pollGamepads() {
				glfw.WaitEventsTimeout(gamepadPollSeconds)
			} else {
				glfw.WaitEventsTimeout(idlePollSeconds)
			}
		}
	}
}

// later has the main thread run a task.
func (w *window) later(task func()) {
	w.tasks <- task
	glfw.PostEmptyEvent()
}
