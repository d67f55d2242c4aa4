package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/bundle"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// The folders of a bundle. The last two have a file for each domain beyond the five.
const (
	bundledPrograms  = "programs"
	bundledContracts = "contracts"
	bundledPlugins   = "plugins"
)

func newBundleCommand() *cobra.Command {
	var output string
	var extraContracts contractFiles
	var extraPlugins map[string]string
	cmd := &cobra.Command{
		Use:   "bundle [PATH] -o FILE",
		Short: "Make one executable that plays a game",
		Long: `Puts a game (by default the project here), the console and the plugins that the
game needs into one executable, for this system and processor. It takes the
flags of run, and each plugin is still a separate, confined process.`,
		Example: `  prometeu bundle -o my-game && ./my-game
  prometeu bundle --contract scores.json --use scores=./scores-plugin -o my-game`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if output == "" {
				return usagef("name the output with -o, as in -o my-game")
			}
			contracts, err := extraContracts.load()
			if err != nil {
				return err
			}
			contents := bundle.Contents{Files: map[string]string{}}
			if contents.Cartridge, err = buildFor(cmd, args, output, contracts); err != nil {
				return err
			}
			if contents.Console, err = os.Executable(); err != nil {
				return err
			}
			if err := carryDomains(contents, contracts[len(contract.Domains):], extraContracts, extraPlugins); err != nil {
				return err
			}
			carryPrograms(cmd, contents)
			return bundle.Write(contents, output)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write")
	extraContracts.register(cmd)
	cmd.Flags().StringToStringVar(&extraPlugins, "use", nil, "the executable to carry for a domain beyond the five, as `DOMAIN=FILE` (repeatable)")
	return cmd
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
func carryDomains(contents bundle.Contents, contracts []*contract.Contract, contractPaths []string, plugins map[string]string) error {
	domains := domainNames(contracts)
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
