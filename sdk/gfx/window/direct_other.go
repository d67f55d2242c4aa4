//go:build cgo && (!linux || wayland)

package window

import (
	"errors"

	"github.com/go-gl/glfw/v3.3/glfw"
)

func newDirectSurface(*glfw.Window) (surface, error) {
	return nil, errors.New("that takes X11 on Linux")
}
