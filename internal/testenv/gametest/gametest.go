// Package gametest makes small games and misbehaving plugins, for tests that need no process.
package gametest

import (
	"testing"
	"testing/fstest"

	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

const imports = `import { Fs } from @sdk:fs;
import { Gfx } from @sdk:gfx;
import { Input } from @sdk:input;
import { Log } from @sdk:log;
import { System } from @sdk:system;
`

// Compile makes a cartridge of the body of a [Frame] function, which may use Fs, Gfx, Input, Log and System.
func Compile(t testing.TB, frame string) *cart.Cartridge {
	t.Helper()
	cartridge, diagnostics, err := project.Build(fstest.MapFS{
		project.SettingsFile: {Data: []byte(`{"name": "test"}`)},
		"src/main.pbs":       {Data: []byte(imports + "[Frame]\nfn frame() {\n" + frame + "\n}\n")},
	}, project.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, diagnostics)
	}
	return cartridge
}

// AfterTick gives a plugin that also calls a function once it has served a tick. That may panic, or add effects.
func AfterTick(p plugin.Plugin, after func(session *plugin.Session, frame int64)) plugin.Plugin {
	open := p.Open
	p.Open = func(session *plugin.Session) (plugin.Handler, error) {
		handler, err := open(session)
		query := handler.Query
		handler.Query = func(call int, args []wire.Value) []wire.Value {
			results := query(call, args)
			if handler.Contract.Calls[call].Name == "tick" {
				after(session, args[0].Int)
			}
			return results
		}
		return handler, err
	}
	return p
}

// CrashesOnce gives a plugin that panics the first time that it is ticked for a frame.
func CrashesOnce(p plugin.Plugin, at int64) plugin.Plugin {
	hasCrashed := false
	return AfterTick(p, func(_ *plugin.Session, frame int64) {
		if frame == at && !hasCrashed {
			hasCrashed = true
			panic("the test asked for it")
		}
	})
}
