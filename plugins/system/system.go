// Package system is the built-in system plugin: the SDK's reference, served as it is.
package system

import (
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/system"
)

// Plugin is the system domain's default.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Name: "default", Settings: []string{}, Open: func(session *plugin.Session) (plugin.Handler, error) {
		return system.Bind(system.NewReference(session)), nil
	}}
}
