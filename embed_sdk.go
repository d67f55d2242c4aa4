package prometeu

import "embed"

// SDK holds the packages that plugins are built with, and this module's go.mod
// and go.sum. The module isn't published, so a new plugin gets a copy.
//
//go:embed go.mod go.sum
//go:embed sdk/assets sdk/bindgen sdk/conformance sdk/contract sdk/fs sdk/gfx sdk/plugin sdk/system sdk/textfile sdk/wire
//go:embed sdk/audio/*.go sdk/audio/internal sdk/cart/*.go sdk/cart/pack
var SDK embed.FS
