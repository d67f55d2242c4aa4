// Unfiltered is a gfx filter that changes nothing, for tests that need one in a file of its own.
package main

import (
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

func main() {
	plugin.Serve(gfx.NewFilter("unfiltered", func(*plugin.Session) (gfx.Filter, error) { return func(*gfx.Frame) {}, nil }))
}
