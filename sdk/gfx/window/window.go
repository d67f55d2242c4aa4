//go:build cgo

package window

import (
	"fmt"
	"image"
	"runtime"
	"strconv"
	"sync/atomic"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

const (
	scaleSetting      = "scale"
	fullscreenSetting = "fullscreen"
	openGLSetting     = "opengl"

	defaultScale = 3
	maxScale     = 24
	consoleName  = "Prometeu"
)

// window is the plugin's [gfx.Display].
type window struct {
	console *gfx.Console
	handle  *glfw.Window
	surface surface
	shading *shading
	layout  atomic.Pointer[layout]
	tasks   chan func()

	// The rest belongs to the main thread.
	gamepads   gamepads
	fullscreen bool
	windowed   image.Rectangle // where to return to from the full screen
	closed     bool
}

// openWindow gets a hidden window ready to show frames.
func openWindow(blank blank, console *gfx.Console, options Options) (*window, error) {
	w := &window{console: console, handle: blank.handle, tasks: make(chan func(), 64)}
	var err error
	if w.fullscreen, err = console.Switch(fullscreenSetting, false); err != nil {
		return nil, err
	}
	if setting := console.Settings[scaleSetting]; setting != "" {
		scale, err := strconv.Atoi(setting)
		if err != nil || scale < 1 || scale > maxScale {
			return nil, fmt.Errorf("the setting %s is %q, and must be a whole number from 1 to %d", scaleSetting, setting, maxScale)
		}
		w.handle.SetSize(scale*gfx.Width, scale*gfx.Height)
	}
	if w.shading, err = newShading(options, console); err != nil {
		return nil, err
	}
	if w.surface, err = newSurface(blank, console, options.Shader, w.shading.uniforms); err != nil {
		return nil, err
	}

	w.handle.SetSizeLimits(gfx.Width, gfx.Height, glfw.DontCare, glfw.DontCare)
	w.handle.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { w.measure() })
	w.handle.SetRefreshCallback(func(*glfw.Window) { console.Redraw() })
	w.handle.SetCloseCallback(func(*glfw.Window) { console.Quit() })
	w.listenForInput()
	w.measure()
	return w, nil
}

// scaleForMonitor suits the monitor's density, and fits on it.
func scaleForMonitor() int {
	monitor := glfw.GetPrimaryMonitor()
	if monitor == nil {
		return defaultScale
	}
	_, _, width, height := monitor.GetWorkarea()
	density, _ := monitor.GetContentScale()
	return min(scaleForDensity(density), fit(image.Pt(width, height)).scale)
}

func (w *window) measure() {
	fitted := fit(image.Pt(w.handle.GetFramebufferSize()))
	w.layout.Store(&fitted)
	w.console.Redraw()
}

// Show implements [gfx.Display].
func (w *window) Show(frame *gfx.Frame) error {
	if current := *w.layout.Load(); current.size.X > 0 && current.size.Y > 0 {
		w.shading.prepare(frame)
		return w.surface.Show(frame, current.size, current.picture)
	}
	return nil
}

// SetTitle implements [gfx.Titled].
func (w *window) SetTitle(title string) {
	if title == "" {
		title = consoleName
	}
	w.later(func() { w.handle.SetTitle(title) })
}

// SetIcon implements [gfx.Iconed].
func (w *window) SetIcon(sizes []image.Image) {
	if runtime.GOOS != "darwin" { // where a window has no icon, and GLFW takes this for a mistake
		w.later(func() { w.handle.SetIcon(sizes) })
	}
}

// Activate shows the window.
func (w *window) Activate() error {
	shown := make(chan struct{})
	w.later(func() {
		defer close(shown)
		w.handle.Show()
		w.applyFullscreen()
	})
	<-shown
	return nil
}

// Release hides the window, without waiting for that.
func (w *window) Release() {
	w.later(func() {
		w.leaveMonitor() // GLFW hides no window that fills a monitor.
		w.handle.Hide()
	})
}

// Close ends the main thread's loop.
func (w *window) Close() error {
	w.later(func() { w.closed = true })
	return nil
}

func (w *window) applyFullscreen() {
	if !w.fullscreen {
		w.leaveMonitor()
		return
	}
	w.windowed = image.Rectangle{Max: image.Pt(w.handle.GetSize())}.Add(image.Pt(w.handle.GetPos()))
	if monitor := monitorUnder(w.windowed); monitor != nil {
		mode := monitor.GetVideoMode()
		w.handle.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, glfw.DontCare)
	}
}

func (w *window) leaveMonitor() {
	if w.handle.GetMonitor() != nil {
		w.handle.SetMonitor(nil, w.windowed.Min.X, w.windowed.Min.Y, w.windowed.Dx(), w.windowed.Dy(), glfw.DontCare)
	}
}

func monitorUnder(bounds image.Rectangle) *glfw.Monitor {
	centre := bounds.Min.Add(bounds.Size().Div(2))
	for _, monitor := range glfw.GetMonitors() {
		if x, y, width, height := monitor.GetWorkarea(); centre.In(image.Rect(x, y, x+width, y+height)) {
			return monitor
		}
	}
	return glfw.GetPrimaryMonitor()
}
