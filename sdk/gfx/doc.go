// Package gfx is the gfx domain for plugin authors: the reference rasterizer, and
// everything between it and a display.
//
// A game's calls paint a [Canvas], and each tick turns the canvas into a finished
// [Frame]. The pixels are defined in integer arithmetic by the gfx contract, so they
// are the same on every machine.
//
// Each call works out which areas it covers, and from which pixels, and hands them to
// Canvas.fill or Canvas.paint in canvas.go. Those apply the drawing state (state.go) through
// a kernel (kernels.go), on the screen or on one of the game's own canvases (offscreen.go).
//
// There are two depths. To show frames somewhere new, implement [Display] and pass it
// to [NewPlugin]: it inherits the rasterizer, checkpoints, overlays and frame skipping,
// and reports input through its [Console]. To draw in your own way, implement [Calls]
// and pass it to [Bind].
package gfx
