// Package assets is the built-in assets plugin: the SDK's Store, served as it is.
package assets

import (
	"github.com/prometeu-go/prometeu/sdk/assets"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// Plugin is the assets domain's default.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Name: "default", Settings: []string{}, Open: func(session *plugin.Session) (plugin.Handler, error) {
		store, err := assets.Open(session)
		if err != nil {
			return plugin.Handler{}, err
		}
		return assets.Bind(store), nil
	}}
}
