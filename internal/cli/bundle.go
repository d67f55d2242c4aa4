package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/bundle"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/internal/runtimes"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// The folders of a bundle. The last two have a file for each domain beyond the five.
const (
	bundledPrograms  = "programs"
	bundledContracts = "contracts"
	bundledPlugins   = "plugins"
)

// A bundleJob is a game that is built and about to be bundled.
type bundleJob struct {
	cmd       *cobra.Command
	out       string
	runtime   runtimes.Runtime
	cartridge *cart.Cartridge
	guard     output.Guard
	key       keyFile
	// contracts and plugins are those of the domains beyond the five.
	contracts contractFiles
	plugins   map[string]string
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
	var uses []string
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
  prometeu bundle --contract scores.json --use scores=./scores-plugin -o my-game`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if job.out == "" {
				return usagef("name the output with -o, as in -o my-game")
			}
			target, err := chooseTarget(targetName, job.out)
			if err != nil {
				return usageError{err}
			}
			if job.plugins, err = config.ByDomain("use", "DOMAIN=FILE", uses); err != nil {
				return usageError{err}
			}
			job.cmd, job.guard = cmd, newGuard(string(job.key))
			if job.guard.Game, job.cartridge, err = buildGame(cmd, append(args, ".")[0], job.contracts); err != nil {
				return err
			}
			if target == runtimes.Host {
				return bundleNative(&job)
			}
			if job.runtime, err = runtimes.Find(target); err != nil {
				return err
			}
			if target == runtimes.Web {
				return bundleWeb(&job)
			}
			return fmt.Errorf("this build can't bundle for %s", target)
		},
	}
	cmd.Flags().StringVarP(&job.out, "output", "o", "", "the `file` to write, or the folder for a web page")
	cmd.Flags().StringVar(&targetName, "target", "", "where the game will play: web, or a `target` such as windows/amd64")
	job.contracts.register(cmd)
	job.key.register(cmd)
	cmd.Flags().StringSliceVar(&uses, "use", nil, "the executable to carry for a domain beyond the five, as `DOMAIN=FILE` (repeatable)")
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

func bundleNative(job *bundleJob) (err error) {
	contents := bundle.Contents{Cartridge: job.cartridge, Files: map[string]string{}}
	if contents.Console, err = os.Executable(); err != nil {
		return err
	}
	if err := carryDomains(contents, job.contracts, job.plugins); err != nil {
		return err
	}
	carryPrograms(job.cmd, contents)
	job.guard.Inputs = slices.AppendSeq(append(job.guard.Inputs, contents.Console), maps.Values(contents.Files))
	if err := job.approve(output.File{Path: job.out, Kind: output.Bundle}); err != nil {
		return err
	}
	return output.Write(job.out, 0o777, contents.Write)
}

// carryPrograms adds the built-in plugins that have executables of their own.
// Every game needs gfx, for its input and its crash screens.
func carryPrograms(cmd *cobra.Command, contents bundle.Contents) {
	for _, domain := range contract.Domains {
		if domain != "gfx" && !slices.Contains(contents.Cartridge.Manifest.Capabilities, domain) {
			continue
		}
		for _, name := range config.Programs(domain) {
			if found, err := config.FindProgram(name); err != nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "warning: %v, so players of this bundle get a fallback for %s\n", err, domain)
			} else {
				contents.Files[path.Join(bundledPrograms, name)] = found
			}
		}
	}
}

// carryDomains adds the contract and the plugin of each domain beyond the five.
func carryDomains(contents bundle.Contents, contractPaths contractFiles, plugins map[string]string) error {
	contracts, err := contractPaths.load()
	if err != nil {
		return err
	}
	domains := domainNames(contracts[len(contract.Domains):])
	var faults []error
	for _, domain := range slices.Sorted(maps.Keys(plugins)) {
		if !slices.Contains(domains, domain) {
			faults = append(faults, usagef("--use names %q, but is only for a domain that --contract adds; players choose the other plugins", domain))
		}
	}
	for _, domain := range contents.Cartridge.Manifest.Capabilities {
		if !slices.Contains(domains, domain) && contract.Builtin(domain) == nil {
			faults = append(faults, fmt.Errorf("the game uses the domain %q; pass its --contract, and --use %[1]s=FILE", domain))
		}
	}
	for i, domain := range domains {
		if plugins[domain] == "" {
			faults = append(faults, usagef("name the executable to carry for %s, with --use %[1]s=FILE", domain))
		}
		contents.Files[path.Join(bundledContracts, domain)] = contractPaths[i]
		contents.Files[path.Join(bundledPlugins, domain)] = plugins[domain]
	}
	return errors.Join(faults...)
}
