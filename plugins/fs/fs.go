// Package fs is the default fs plugin: a game's saves, as ordinary files in its own folder.
package fs

import (
	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// Plugin returns the plugin.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Name: "default", Settings: []string{}, Open: func(session *plugin.Session) (plugin.Handler, error) {
		store := fs.NewStore(session)
		handler := fs.Bind(store)
		handler.State = closer{store}
		return handler, nil
	}}
}

// A closer gives a store the Close that ends a plugin. The store's own Close is the game's call.
type closer struct{ *fs.Store }

func (c closer) Close() error {
	c.Shutdown()
	return nil
}
