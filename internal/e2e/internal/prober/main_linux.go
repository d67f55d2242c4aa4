// Prober is a plugin that tries the probe's table as it opens, and then serves
// like the built-in one. Its settings are "domain" and "targets". The results
// go to the file named by the setting "results".
package main

import (
	"bytes"
	"fmt"
	"os"

	"github.com/prometeu-go/prometeu/internal/e2e/internal/builtin"
	"github.com/prometeu-go/prometeu/internal/testenv/probe"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

func main() { plugin.Serve(plugin.Plugin{Name: "prober", Open: open}) }

func open(session *plugin.Session) (plugin.Handler, error) {
	var results bytes.Buffer
	if err := probe.Attempt(&results, session.Settings["targets"]); err != nil {
		return plugin.Handler{}, err
	}
	if session.Path != "" {
		// A save folder takes a new file; a pack or a library must not.
		file, err := os.CreateTemp(session.Path, "probe")
		if info, _ := os.Stat(session.Path); info != nil && !info.IsDir() {
			file, err = os.OpenFile(session.Path, os.O_WRONLY, 0)
		} else if err == nil {
			defer os.Remove(file.Name())
		}
		file.Close()
		fmt.Fprintf(&results, "probe: writes its own path: %t\n", err == nil)
	}
	if err := os.WriteFile(session.Settings["results"], results.Bytes(), 0o600); err != nil {
		return plugin.Handler{}, err
	}
	return builtin.Plugins[session.Settings["domain"]]().Open(session)
}
