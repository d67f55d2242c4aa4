package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/bundle"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// The folders of a bundle. The last two have a file for each domain beyond the five.
const (
	bundledPrograms  = "programs"
	bundledContracts = "contracts"
	bundledPlugins   = "plugins"
)

func newBundleCommand() *cobra.Command {
	var out string
	var key keyFile
	var extraContracts contractFiles
	var uses []string
	cmd := &cobra.Command{
		Use:   "bundle [PATH] -o FILE",
		Short: "Make one executable that plays a game",
		Long: `Puts a game (by default the project here), the console and the plugins that the
game needs into one executable, for this system and processor. It takes the
flags of run, and each plugin is still a separate, confined process.

` + keyHelp,
		Example: `  prometeu bundle -o my-game && ./my-game
  prometeu bundle --contract scores.json --use scores=./scores-plugin -o my-game`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return usagef("name the output with -o, as in -o my-game")
			}
			extraPlugins, err := config.ByDomain("use", "DOMAIN=FILE", uses)
			if err != nil {
				return usageError{err}
			}
			if err := checkTarget(out); err != nil {
				return err
			}
			game, cartridge, err := buildGame(cmd, append(args, ".")[0], extraContracts)
			if err != nil {
				return err
			}
			contents := bundle.Contents{Cartridge: cartridge, Files: map[string]string{}}
			if contents.Console, err = os.Executable(); err != nil {
				return err
			}
			if err := carryDomains(contents, extraContracts, extraPlugins); err != nil {
				return err
			}
			carryPrograms(cmd, contents)
			guard := newGuard(slices.AppendSeq([]string{contents.Console, string(key)}, maps.Values(contents.Files))...)
			guard.Game = game
			if err := guard.Check(output.File{Path: out, Kind: output.Bundle}); err != nil {
				return err
			}
			if err := key.sign(cartridge); err != nil {
				return err
			}
			return output.Write(out, 0o777, contents.Write)
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "the `file` to write")
	extraContracts.register(cmd)
	key.register(cmd)
	cmd.Flags().StringSliceVar(&uses, "use", nil, "the executable to carry for a domain beyond the five, as `DOMAIN=FILE` (repeatable)")
	return cmd
}

// checkTarget refuses a name that promises another kind of file than this system's executable.
func checkTarget(out string) error {
	extension := strings.ToLower(filepath.Ext(out))
	promised := map[string]string{".exe": "a Windows program", ".html": "a web page", ".htm": "a web page", ".zip": "an archive"}[extension]
	if promised == "" || extension == ".exe" && runtime.GOOS == "windows" {
		return nil
	}
	return fmt.Errorf("%s would be %s, but bundle makes only an executable for this system (%s/%s); name it without %s",
		out, promised, runtime.GOOS, runtime.GOARCH, extension)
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
