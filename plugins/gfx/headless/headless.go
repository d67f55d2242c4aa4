// Package headless is the gfx plugin that draws every frame and shows none. Its pixels
// leave only as captures: screenshots, hashes and GIFs.
package headless

import (
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// Plugin returns the plugin.
func Plugin() plugin.Plugin {
	return gfx.NewPlugin("headless", func(*gfx.Console) (gfx.Display, error) { return nil, nil })
}
