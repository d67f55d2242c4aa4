package prometeu

import (
	"context"
	"os"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/core/storage"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// PlayOptions are the choices for Play.
type PlayOptions struct {
	// Shell is all that the flags of prometeu run can say. If it is nil, the game plays as it would with no flags:
	// in a window, with sound, on the user's own saves. That needs the command, beside this program or on PATH.
	Shell *shell.Options
	// Starting, if set, is given the shell before it runs. Other goroutines may then ask it for its status,
	// or to swap a plugin or reload the game. An error keeps the game from starting.
	Starting func(*shell.Shell) error
}

// Play runs a game until it quits, the player leaves or the context is cancelled. Each domain is a confined process.
// A run that ends on a crash screen gives that *Trap or *Panic, which has been logged already.
func Play(ctx context.Context, cartridge *cart.Cartridge, options PlayOptions) (err error) {
	if options.Shell == nil {
		if options.Shell, err = desktop(); err != nil {
			return err
		}
	}
	return classify(shell.Play(ctx, *options.Shell, cartridge, options.Starting))
}

// desktop gives the options of a run with no flags.
func desktop() (*shell.Options, error) {
	embedded, err := config.Embedded(config.Layer{})
	if err != nil {
		return nil, err
	}
	data, err := embedded.DataDir()
	if err != nil {
		return nil, err
	}
	log := hclog.New(&hclog.LoggerOptions{DisableTime: true})
	options := &shell.Options{
		Plugins: map[string][]host.Plugin{}, GuessedGfx: true, Folders: storage.In(data), SaveFolder: config.SavesIn(data, log).Folder,
		Paced: true, Frames: -1, Budget: vm.DefaultBudget, Stdout: os.Stdout, Log: log,
	}
	for _, domain := range contract.Domains {
		candidates, err := embedded.Candidates(domain)
		if err != nil {
			return nil, err
		}
		for _, candidate := range candidates {
			options.Plugins[domain] = append(options.Plugins[domain], candidate)
		}
	}
	return options, nil
}
