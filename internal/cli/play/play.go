// Package play turns the flags of prometeu run into a running console.
//
// The command and a bundled game share it, so it knows cartridges and never source:
// nothing here may import the compiler, which would put that in every bundle.
package play

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/process"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/core/saves"
	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/control"
	"github.com/prometeu-go/prometeu/internal/cli/stdio"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Run is a console that the flags have set up.
type Run struct {
	Context context.Context
	Options shell.Options
	Stderr  io.Writer
	Saves   saves.Store
	Guard   output.Guard
	// Chosen gives each domain's first plugin, which --watch follows.
	Chosen map[string]process.Plugin
	// Stages gives each domain's first filters and mirrors, which it follows too.
	Stages map[string][]process.Plugin
	// Starting, if set, is given the console before it runs. It gives what is told of each plugin that is swapped in or plugged.
	Starting func(*shell.Shell) (Follower, error)

	config *config.Config
	// installed lists the domains that are known only from installed plugins.
	installed                        []string
	stats, everyFrame, hasRewindFlag bool
}

// A Follower is told of a plugin that has joined a running console. Its role is empty if it was swapped in.
type Follower func(domain string, role host.Role, plugin process.Plugin) error

// Play has run take a console to its end, and gives that end as an exit code. run must call starting as shell.Play does.
func (r *Run) Play(run func(starting func(*shell.Shell) error) error) error {
	// A bundle made for a system with no sandbox has nothing to tell its players that they could change.
	isNews := runtime.GOOS == "linux" || !r.Options.Shipped
	if support := sandbox.Available(); !support.Confines() && !r.config.Unconfined() && isNews {
		r.Options.Log.Warn("plugins run unconfined: " + support.Reason)
	}
	var console *shell.Shell
	stopServing := func() {}
	err := run(func(started *shell.Shell) (err error) {
		follow := func(string, host.Role, process.Plugin) error { return nil }
		if r.Starting != nil {
			if follow, err = r.Starting(started); err != nil {
				return err
			}
		}
		console, stopServing = started, r.serveControl(started, follow)
		return nil
	})
	stopServing()
	if r.stats && console != nil {
		fmt.Fprint(r.Stderr, console.Stats())
	}
	fatal, isFault := errors.AsType[classified](err)
	switch {
	case !isFault:
		return err
	case fatal.Class() == fault.Trap:
		return command.ExitCode(command.ExitTrap)
	case stdio.IsUnseen() && !r.Options.Headless: // What failed may be the window that would have shown this.
		stdio.ShowError(filepath.Base(os.Args[0]), wire.Printable(fatal.Error()))
	}
	return command.ExitCode(command.ExitPanic)
}

// classified is a *fault.Fault, or the embedding API's type for one.
type classified interface {
	error
	Class() fault.Class
}

// serveControl lets ps, swap, plug and unplug reach a console.
func (r *Run) serveControl(console *shell.Shell, follow Follower) (stop func()) {
	swap := func(choice config.Choice) (pause time.Duration, err error) {
		if domains := DomainNames(r.Options.Contracts); !slices.Contains(domains, choice.Domain) {
			return 0, fmt.Errorf("this console has no domain %q: it has %s", choice.Domain, strings.Join(domains, ", "))
		}
		plugin, err := r.config.Choose(choice)
		if err != nil {
			return 0, err
		}
		if choice.Role == "" {
			plugin = r.tune(choice.Domain, plugin)
			pause, err = console.Swap(choice.Domain, plugin)
		} else {
			pause, err = console.Plug(choice.Domain, choice.Role, plugin)
		}
		if err != nil {
			return 0, err
		}
		return pause, follow(choice.Domain, choice.Role, plugin)
	}
	stop, err := control.Serve(control.Console{Status: console.Status, Swap: swap, Unplug: console.Unplug,
		Move: func(request control.Travel) (int64, error) { return r.move(console, request) }})
	if err != nil {
		r.Options.Log.Warn("ps and swap won't find this console: " + err.Error())
		return func() {}
	}
	return stop
}
