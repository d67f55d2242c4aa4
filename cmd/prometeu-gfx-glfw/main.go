//go:build cgo

// Prometeu-gfx-glfw is the plugin that shows a game in a window. It is a program of its own
// because it links OpenGL and X11, which the prometeu command must run without.
package main

import "github.com/prometeu-go/prometeu/plugins/gfx/glfw"

func main() { glfw.Serve() }
