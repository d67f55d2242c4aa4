package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

func newBuildCommand() *cobra.Command {
	var out string
	var key keyFile
	var extraContracts play.ContractFiles
	cmd := &cobra.Command{
		Use:   "build [PATH] -o OUT",
		Short: "Build a game into a cartridge",
		Long: `Builds a project (by default the one here) or a .pbs file into a cartridge: a
folder, or one file if OUT ends in .pmc. Given a cartridge, it converts between
the two forms. The same files and key always give the same bytes.

` + keyHelp,
		Example: `  prometeu build -o game.pmc
  prometeu build examples/platformer -o out/platformer`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return command.Usagef("name the output with -o, as in -o game.pmc")
			}
			game, cartridge, err := buildGame(cmd, append(args, ".")[0], extraContracts)
			if err != nil {
				return err
			}
			guard := play.NewGuard(append(extraContracts, string(key))...)
			guard.Game = game
			if err := guard.Check(output.File{Path: out, Kind: output.Cartridge}); err != nil {
				return err
			}
			if err := key.sign(cartridge); err != nil {
				return err
			}
			return output.WriteCartridge(cartridge, out)
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "the cartridge `folder` or .pmc to write")
	extraContracts.Register(cmd)
	key.register(cmd)
	return cmd
}

// buildGame builds or opens the game at a path, and prints the diagnostics.
func buildGame(cmd *cobra.Command, path string, extraContracts play.ContractFiles) (*project.Project, *cart.Cartridge, error) {
	contracts, err := extraContracts.Load()
	if err != nil {
		return nil, nil, err
	}
	game, err := project.Open(path, project.Options{Contracts: contracts, Progress: importProgress(cmd.ErrOrStderr())})
	if err != nil {
		return nil, nil, err
	}
	cartridge, diagnostics, err := game.Build()
	return game, cartridge, reportBuild(cmd.ErrOrStderr(), diagnostics, err)
}

// reportBuild prints a build's diagnostics, and gives what is left to say of its error.
func reportBuild(out io.Writer, diagnostics pbs.Diagnostics, err error) error {
	if err := diagnostics.Print(out); err != nil {
		return err
	}
	if errors.Is(err, project.ErrBuildFailed) {
		return command.ExitCode(command.ExitError)
	}
	return err
}
