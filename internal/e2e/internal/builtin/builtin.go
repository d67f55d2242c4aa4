// Package builtin gives the test plugins a sound implementation to start from.
package builtin

import (
	"github.com/prometeu-go/prometeu/plugins/assets"
	audio "github.com/prometeu-go/prometeu/plugins/audio/headless"
	"github.com/prometeu-go/prometeu/plugins/fs"
	gfx "github.com/prometeu-go/prometeu/plugins/gfx/headless"
	"github.com/prometeu-go/prometeu/plugins/system"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// Plugins holds a headless plugin for each domain.
var Plugins = map[string]func() plugin.Plugin{
	"gfx": gfx.Plugin, "audio": audio.Plugin, "assets": assets.Plugin, "fs": fs.Plugin, "system": system.Plugin,
}
