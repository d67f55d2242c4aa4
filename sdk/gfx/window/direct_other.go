//go:build cgo && !windows && (!linux || wayland)

package window

import (
	"errors"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// surviveCrash doesn't, since there is no other way to show frames here.
func surviveCrash(risky func() error) error { return risky() }

func newDirectSurface(*glfw.Window) (surface, error) {
	return nil, errors.New("that takes Windows, or X11 on Linux")
}
