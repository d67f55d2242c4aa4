//go:build cgo

package window

import (
	"maps"
	"math"
	"time"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// Uniforms gives a value to each of a shader's uniforms of type float, by name.
type Uniforms map[string]float64

// A shading is what a plugin's options do to each frame. Only the presenter uses it.
type shading struct {
	Options
	uniforms Uniforms
	opened   time.Time
}

func newShading(options Options, console *gfx.Console) (*shading, error) {
	s := &shading{Options: options, uniforms: Uniforms{}, opened: time.Now()}
	maps.Copy(s.uniforms, options.Settings)
	for name, unset := range options.Settings {
		var err error
		if s.uniforms[name], err = console.Number(name, unset, -math.MaxFloat32, math.MaxFloat32); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *shading) prepare(frame *gfx.Frame) {
	if s.uniforms["time"] = time.Since(s.opened).Seconds(); s.OnFrame != nil {
		s.OnFrame(frame, s.uniforms)
	}
}
