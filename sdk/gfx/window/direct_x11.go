//go:build cgo && linux && !wayland

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/gfx/window/internal/restart"
	"github.com/prometeu-go/prometeu/sdk/gfx/window/internal/xshm"
)

var surviveCrash = restart.Guard

type directSurface struct{ *xshm.Window }

func newDirectSurface(handle *glfw.Window) (surface, error) {
	window, err := xshm.Open(uint32(handle.GetX11Window()))
	return directSurface{window}, err
}

func (s directSurface) show(frame *gfx.Frame, where layout) error {
	return s.Show(frame, where.size, where.picture)
}
