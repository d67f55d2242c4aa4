// Wide is a gfx plugin whose rectangles are one pixel too wide.
package main

import (
	"bytes"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

func main() {
	plugin.Serve(plugin.Plugin{Name: "wide", Open: func(*plugin.Session) (plugin.Handler, error) {
		return gfx.Bind(wide{gfx.NewCanvas()}), nil
	}})
}

type wide struct{ *gfx.Canvas }

func (w wide) FillRect(x, y, width, height, color int64) {
	w.Canvas.FillRect(x, y, width+1, height, color)
}

func (w wide) Tick(_ int64, capture bool) (pixels []byte) {
	if capture {
		pixels = bytes.Clone(w.Frame().Bytes())
	}
	w.StartFrame()
	return pixels
}

func (wide) Overlay([]byte) {}
func (wide) Title(string)   {}
