//go:build cgo && linux && !wayland

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/prometeu-go/prometeu/sdk/gfx/window/internal/restart"
	"github.com/prometeu-go/prometeu/sdk/gfx/window/internal/xshm"
)

var surviveCrash = restart.Guard

func newDirectSurface(handle *glfw.Window) (surface, error) {
	return xshm.Open(uint32(handle.GetX11Window()))
}
