// Package windowtest runs a window plugin as a console would: a confined process, on a private X server.
package windowtest

import (
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/process"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/testenv/gfxtest"
	"github.com/prometeu-go/prometeu/internal/testenv/xvfb"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire/grpcstream"
)

// Main is the TestMain of a plugin's main package. It lets the test binary be the plugin too.
func Main(m *testing.M, main func()) {
	if os.Getenv(grpcstream.Handshake.MagicCookieKey) != "" {
		main()
	} else {
		m.Run()
	}
}

// Launch starts the plugin with this process's display, and greets it.
func Launch(t *testing.T, settings map[string]string) (*process.Process, error) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	program := sandbox.Program{Name: "window", Path: self, Builtin: true, Grants: []sandbox.Grant{{Kind: sandbox.Display}}}
	log := hclog.New(&hclog.LoggerOptions{Level: hclog.Debug, Output: t.Output(), DisableTime: true})
	site := host.Site{Contract: gfx.Contract(), Log: log}
	process, err := process.Launch(t.Context(), process.Plugin{Program: program, Settings: settings}, site)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(process.Close)
	process.Deadline = gfxtest.Patience
	return process, process.Greet()
}

// Desktop is an X server with one window plugin on it.
type Desktop struct {
	*gfxtest.Console
	Server *xvfb.Server
	t      *testing.T
}

// Start starts a server, and the plugin on it. The plugin is not yet active.
func Start(t *testing.T, settings map[string]string) *Desktop {
	t.Helper()
	server := xvfb.New(t)
	t.Setenv("DISPLAY", server.Display)
	t.Setenv("XAUTHORITY", server.Authority)
	process, err := Launch(t, settings)
	if err != nil {
		t.Fatal(err)
	}
	return &Desktop{Console: gfxtest.Over(t, process.Client), Server: server, t: t}
}

// Xdotool runs xdotool with the words of a formatted line, and returns what it printed.
func (d *Desktop) Xdotool(format string, args ...any) string {
	d.t.Helper()
	output, err := d.Server.Xdotool(strings.Fields(fmt.Sprintf(format, args...))...)
	if err != nil {
		d.t.Fatal(err)
	}
	return output
}

// Await waits until there is a window of a size, and check finds nothing wrong with its pixels.
func (d *Desktop) Await(size image.Point, check func(*image.RGBA) error) (window xvfb.Window) {
	d.t.Helper()
	gfxtest.Eventually(d.t, func() (err error) {
		var pixels *image.RGBA
		if window, pixels, err = d.Server.OnlyWindow(); err != nil {
			return err
		}
		if window.Bounds.Size() != size {
			return fmt.Errorf("the window is %v, want %v", window.Bounds.Size(), size)
		}
		return check(pixels)
	})
	return window
}
