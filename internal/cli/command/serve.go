package command

import (
	"github.com/prometeu-go/prometeu/plugins/assets"
	audiofilters "github.com/prometeu-go/prometeu/plugins/audio/filters"
	audioheadless "github.com/prometeu-go/prometeu/plugins/audio/headless"
	fsplugin "github.com/prometeu-go/prometeu/plugins/fs"
	gfxfilters "github.com/prometeu-go/prometeu/plugins/gfx/filters"
	gfxheadless "github.com/prometeu-go/prometeu/plugins/gfx/headless"
	"github.com/prometeu-go/prometeu/plugins/gfx/term"
	"github.com/prometeu-go/prometeu/plugins/system"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// builtinPlugins holds the plugins that this command serves, by "DOMAIN NAME".
var builtinPlugins = map[string]func() plugin.Plugin{
	"gfx headless":   gfxheadless.Plugin,
	"gfx term":       term.Plugin,
	"audio headless": audioheadless.Plugin,
	"fs default":     fsplugin.Plugin,
	"assets default": assets.Plugin,
	"system default": system.Plugin,
}

// servePlugin serves "serve-plugin DOMAIN NAME", which is how a console starts a
// built-in plugin, and reports whether that is what the arguments were.
func servePlugin(args []string) bool {
	if len(args) < 3 || args[0] != "serve-plugin" {
		return false
	}
	builtin := builtinPlugins[args[1]+" "+args[2]]
	if builtin != nil {
		plugin.Serve(builtin())
		return true
	}
	for _, filter := range map[string][]plugin.Plugin{"gfx": gfxfilters.All(), "audio": audiofilters.All()}[args[1]] {
		if filter.Name == args[2] {
			plugin.Serve(filter)
			return true
		}
	}
	return false
}
