//go:build cgo

// Package glfw is the gfx plugin for the desktop: the SDK's window, with nothing added.
package glfw

import "github.com/prometeu-go/prometeu/sdk/gfx/window"

// Serve is the plugin's main function. GLFW needs the main thread, so it must be called from main.
func Serve() {
	window.Serve(window.Options{Name: "glfw"})
}
