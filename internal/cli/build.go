package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

func newBuildCommand() *cobra.Command {
	var output string
	var extraContracts contractFiles
	cmd := &cobra.Command{
		Use:   "build [PATH] -o OUT",
		Short: "Build a game into a cartridge",
		Long: `Builds a project (by default the one here) or a .pbs file into a cartridge: a
folder, or one file if OUT ends in .pmc. Given a cartridge, it converts between
the two forms. The same files always give the same bytes.`,
		Example: `  prometeu build -o game.pmc
  prometeu build examples/platformer -o out/platformer`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if output == "" {
				return usagef("name the output with -o, as in -o game.pmc")
			}
			contracts, err := extraContracts.load()
			if err != nil {
				return err
			}
			cartridge, err := buildFor(cmd, args, output, contracts)
			if err != nil {
				return err
			}
			return cart.Write(cartridge, output)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the cartridge `folder` or .pmc to write")
	extraContracts.register(cmd)
	return cmd
}

// buildFor builds the game that a command names, or the one here, for writing
// to an output. It prints the diagnostics.
func buildFor(cmd *cobra.Command, args []string, output string, contracts []*contract.Contract) (*cart.Cartridge, error) {
	game, err := project.Open(append(args, ".")[0], project.Options{Contracts: contracts})
	if err != nil {
		return nil, err
	}
	cartridge, diagnostics, err := game.Build()
	if err := reportBuild(cmd.ErrOrStderr(), diagnostics, err); err != nil {
		return nil, err
	}
	return cartridge, game.CheckOutput(output)
}

// reportBuild prints a build's diagnostics, and gives what is left to say of its error.
func reportBuild(out io.Writer, diagnostics pbs.Diagnostics, err error) error {
	if err := diagnostics.Print(out); err != nil {
		return err
	}
	if errors.Is(err, project.ErrBuildFailed) {
		return exitCode(exitError)
	}
	return err
}
