//go:build cgo

package window

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/prometeu-go/prometeu/sdk/gfx/window/internal/gdi"
)

// surviveCrash doesn't, since Windows can't execute a process again.
func surviveCrash(risky func() error) error { return risky() }

func newDirectSurface(handle *glfw.Window) (surface, error) {
	return gdi.Open(unsafe.Pointer(handle.GetWin32Window()))
}
