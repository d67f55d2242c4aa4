// Package reference gives the five domains as code within this process, for a browser and for an embedding program.
//
// They are the same stores, rasterizer and mixer that the command's plugin processes serve. Only where
// they find their files differs: the pack is the cartridge's own bytes, and the saves may be any fs.Folder.
package reference

import (
	"cmp"
	"io"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/inprocess"
	audioheadless "github.com/prometeu-go/prometeu/plugins/audio/headless"
	fsplugin "github.com/prometeu-go/prometeu/plugins/fs"
	gfxheadless "github.com/prometeu-go/prometeu/plugins/gfx/headless"
	systemplugin "github.com/prometeu-go/prometeu/plugins/system"
	"github.com/prometeu-go/prometeu/sdk/assets"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// Plugins gives a plugin for each domain, with no display and no speaker. With nil saves, fs works on its site's path.
func Plugins(saves fs.Folder) map[string][]host.Plugin {
	files := fsplugin.Plugin()
	if saves != nil {
		files.Open = func(session *plugin.Session) (plugin.Handler, error) {
			return fs.Bind(fs.NewStoreIn(session, saves)), nil
		}
	}
	return map[string][]host.Plugin{
		"gfx":    {builtin(gfxheadless.Plugin())},
		"audio":  {builtin(audioheadless.Plugin())},
		"assets": {inprocess.Plugin{Name: "default", Builtin: true, New: assetsInMemory}},
		"fs":     {builtin(files)},
		"system": {builtin(systemplugin.Plugin())},
	}
}

func builtin(p plugin.Plugin) host.Plugin {
	served := inprocess.Of(p)
	served.Builtin = true
	return served
}

func assetsInMemory(site host.Site) plugin.Plugin {
	return plugin.Plugin{Name: "default", Open: func(session *plugin.Session) (plugin.Handler, error) {
		content := cmp.Or(site.Content, &io.SectionReader{})
		reader, err := pack.Open(content, content.Size())
		if err != nil {
			return plugin.Handler{}, err
		}
		return assets.Bind(assets.NewStore(session, reader)), nil
	}}
}

// Renderers gives the two plugins that draw and mix in front of a filter, or of an older plugin.
func Renderers() map[string]host.Plugin {
	return map[string]host.Plugin{"gfx": builtin(gfxheadless.Plugin()), "audio": builtin(audioheadless.Plugin())}
}
