// Package fs is the default fs plugin: a game's saves, as ordinary files in its own folder.
package fs

import (
	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// Plugin returns the plugin.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Name: "default", Settings: []string{}, Open: func(session *plugin.Session) (plugin.Handler, error) {
		return fs.Bind(fs.NewStore(session)), nil
	}}
}
