//go:build cgo && linux

package window_test

import (
	"fmt"
	"image"
	"image/color"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/windowtest"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/gfx/window"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

const shader = `#version 120
uniform float red, green, blue, time;
void main() { gl_FragColor = vec4(red, green, time > 0.0 ? blue : 0.0, 1.0); }`

func TestMain(m *testing.M) {
	windowtest.Main(m, func() {
		window.Serve(window.Options{Name: "tinted", Shader: shader, Settings: window.Uniforms{"red": 0, "green": 0.2},
			OnFrame: func(frame *gfx.Frame, uniforms window.Uniforms) { uniforms["blue"] = float64(frame[0]) / 0xFFFF }})
	})
}

func TestAShaderGetsSettingsTimeAndWhatOnFrameSets(t *testing.T) {
	desktop := windowtest.Start(t, map[string]string{"scale": "1", "red": "0.4"})
	desktop.Ask(wire.OpActivate)
	desktop.Frame(func(batch *gfx.Batch) { batch.Clear(0xFFFFFF) })
	desktop.Await(image.Pt(gfx.Width, gfx.Height), func(pixels *image.RGBA) error {
		if got, want := pixels.RGBAAt(160, 90), (color.RGBA{102, 51, 255, 255}); got != want {
			return fmt.Errorf("the picture is %v, want %v", got, want)
		}
		return nil
	})
}
