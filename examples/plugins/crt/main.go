// Crt is a gfx plugin that shows the game as an old television would.
//
// It is the SDK's window with a shader of its own, so it has the keyboard, gamepads,
// the full screen and hot swapping without a line for them. From this folder:
//
//	go build -o crt .
//	prometeu run --use gfx=./crt --allow gfx=display
package main

import (
	_ "embed"

	"github.com/prometeu-go/prometeu/sdk/gfx/window"
)

//go:embed crt.frag
var shader string

func main() {
	window.Serve(window.Options{Name: "crt", Shader: shader})
}
