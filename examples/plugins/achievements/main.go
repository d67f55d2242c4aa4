// Achievements is a sixth domain, of which the console knows only achievements.json.
package main

import "github.com/prometeu-go/prometeu/sdk/plugin"

//go:generate go run github.com/prometeu-go/prometeu/cmd/prometeu plugin bindings achievements.json -o calls.gen.go

func main() { plugin.Serve(newPlugin()) }

func newPlugin() plugin.Plugin {
	return plugin.Plugin{Name: "achievements", Open: func(session *plugin.Session) (plugin.Handler, error) {
		return Bind(&board{session: session}), nil
	}}
}
