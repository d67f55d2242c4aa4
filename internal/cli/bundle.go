package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/internal/runtimes"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// A bundleJob is a game that is built and about to be bundled.
type bundleJob struct {
	cmd       *cobra.Command
	out       string
	runtime   runtimes.Runtime
	cartridge *cart.Cartridge
	guard     output.Guard
	key       keyFile
	contracts play.ContractFiles
	// choices are the plugins to carry, with their settings and grants.
	choices config.Options
	rewinds bool
}

// approve checks the outputs, and then signs the cartridge, so a refused command makes no key. It comes before any writing.
func (job *bundleJob) approve(outputs ...output.File) error {
	if err := job.guard.Check(outputs...); err != nil {
		return err
	}
	return job.key.sign(job.cartridge)
}

func newBundleCommand() *cobra.Command {
	var job bundleJob
	var targetName string
	var plugins config.Flags
	cmd := &cobra.Command{
		Use:   "bundle [PATH] -o OUT",
		Short: "Make a program or a web page that plays a game",
		Long: `Puts a game (by default the project here) and a player into one executable, or
into a web page. Without --target, OUT chooses: .exe is for Windows, .html and
.zip are for the web, and any other name is for this machine. An executable takes
the flags of run, and each plugin is still a separate process.

` + keyHelp,
		Example: `  prometeu bundle -o my-game && ./my-game
  prometeu bundle -o my-game.exe
  prometeu bundle --target web -o site
  prometeu bundle --contract scores.json --use scores=./scores-plugin --allow scores=connect:scores.example:443 -o my-game
  prometeu bundle --use gfx=crt --filter gfx=./mine -o my-game`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if job.out == "" {
				return command.Usagef("name the output with -o, as in -o my-game")
			}
			target, err := chooseTarget(targetName, job.out)
			if err != nil {
				return command.Usage(err)
			}
			if job.choices, err = plugins.Options(); err != nil {
				return command.Usage(err)
			}
			job.cmd, job.guard = cmd, play.NewGuard(string(job.key))
			if job.guard.Game, job.cartridge, err = buildGame(cmd, append(args, ".")[0], job.contracts); err != nil {
				return err
			}
			if job.runtime, err = runtimes.Find(target); err != nil {
				return err
			}
			if target == runtimes.Web && len(job.choices.Domains) > 0 {
				return command.Usagef("a web page can't carry plugins, settings or grants, since a browser has no processes")
			}
			if target == runtimes.Web {
				return bundleWeb(&job)
			}
			return bundleNative(&job)
		},
	}
	cmd.Flags().StringVarP(&job.out, "output", "o", "", "the `file` to write, or the folder for a web page")
	cmd.Flags().StringVar(&targetName, "target", "", "where the game will play: web, or a `target` such as windows/amd64")
	cmd.Flags().BoolVar(&job.rewinds, "rewind", false, "let players rewind, and save and load states")
	job.contracts.Register(cmd)
	job.key.register(cmd)
	plugins.RegisterUse(cmd.Flags())
	plugins.RegisterChain(cmd.Flags())
	plugins.RegisterPolicy(cmd.Flags())
	return cmd
}

// chooseTarget refuses an output whose name promises another kind of file than --target makes.
func chooseTarget(name, out string) (runtimes.Target, error) {
	promised, byExtension := runtimes.TargetFor(out)
	if name == "" {
		return promised, nil
	}
	target, err := runtimes.ParseTarget(name)
	if err == nil && byExtension && target != promised && !(target.IsWindows() && promised.IsWindows()) {
		err = fmt.Errorf("%s is named as a bundle for %s, but --target is %s; name it without %s", out, promised, target, filepath.Ext(out))
	}
	return target, err
}
