package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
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
	console, err := shell.New(r.ctx, r.options)
	if err != nil {
		return err
	}
	watcher, err := r.watch(console)
	if err != nil {
		return err
	}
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
	} else {
		defer stop()
	}
	report, err := console.Run(cartridge)
	if r.stats {
		fmt.Fprint(r.stderr, console.Stats())
	}
	switch fatal := report.Fatal(); {
	case err != nil && !errors.Is(err, context.Canceled), fatal == nil:
		return err
	case fatal.Class() == fault.Trap:
		return exitCode(exitTrap)
	}
	return exitCode(exitPanic)
}
