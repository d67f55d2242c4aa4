package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu"
	"github.com/prometeu-go/prometeu/core/host/process"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/core/saves"
	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/cli/control"
	"github.com/prometeu-go/prometeu/internal/cli/watch"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// A run is a console that the flags have set up.
type run struct {
	ctx     context.Context
	options shell.Options
	config  *config.Config
	stderr  io.Writer
	saves   saves.Store
	guard   output.Guard
	// chosen gives each domain's first plugin, which --watch follows.
	chosen map[string]process.Plugin

	stats, everyFrame, watching bool
	// builds gives the game again whenever it changes, with --watch.
	builds <-chan watch.Build
}

// play runs the console to its end, and gives that end as an exit code.
func (r *run) play(cartridge *cart.Cartridge) error {
	if support := sandbox.Available(); !support.Confines() && !r.config.Unconfined() {
		r.options.Log.Warn("plugins run unconfined: " + support.Reason)
	}
	var console *shell.Shell
	stopServing := func() {}
	err := prometeu.Play(r.ctx, cartridge, prometeu.PlayOptions{Shell: &r.options, Starting: func(started *shell.Shell) error {
		watcher, err := r.watch(started)
		if err == nil {
			console, stopServing = started, r.serveControl(started, watcher)
		}
		return err
	}})
	stopServing()
	if r.stats && console != nil {
		fmt.Fprint(r.stderr, console.Stats())
	}
	if _, is := errors.AsType[*prometeu.Trap](err); is {
		return exitCode(exitTrap)
	}
	if _, is := errors.AsType[*prometeu.Panic](err); is {
		return exitCode(exitPanic)
	}
	return err
}

// serveControl lets ps and swap reach a console.
func (r *run) serveControl(console *shell.Shell, watcher *watcher) (stop func()) {
	stop, err := control.Serve(control.Console{Status: console.Status, Swap: func(choice config.Choice) (time.Duration, error) {
		if domains := domainNames(r.options.Contracts); !slices.Contains(domains, choice.Domain) {
			return 0, fmt.Errorf("this console has no domain %q: it has %s", choice.Domain, strings.Join(domains, ", "))
		}
		plugin, err := r.config.Choose(choice)
		if err != nil {
			return 0, err
		}
		return watcher.swap(choice.Domain, r.tune(choice.Domain, plugin))
	}})
	if err != nil {
		r.options.Log.Warn("ps and swap won't find this console: " + err.Error())
		return func() {}
	}
	return stop
}
