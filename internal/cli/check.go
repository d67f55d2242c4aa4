package cli

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/project"
)

func newCheckCommand() *cobra.Command {
	var asJSON bool
	var extraContracts play.ContractFiles
	cmd := &cobra.Command{
		Use:   "check [PATH]",
		Short: "Report a game's errors and warnings, without running it",
		Long: `Checks a project (by default the one here) or a .pbs file: its code, its assets
and its prometeu.json. It prints nothing if all is well, and exits 1 if there is
an error. Warnings alone leave the exit code 0.`,
		Example: `  prometeu check
  prometeu check game.pbs --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			contracts, err := extraContracts.Load()
			if err != nil {
				return err
			}
			game, err := project.Open(append(args, ".")[0], project.Options{Contracts: contracts, Progress: importProgress(cmd.ErrOrStderr())})
			if err != nil {
				return err
			}
			if game.Kind == project.Cartridge {
				return errors.New(game.Path + " is not source: check takes a project or a .pbs file")
			}
			_, diagnostics, err := game.Build()
			if err != nil && !errors.Is(err, project.ErrBuildFailed) {
				return err
			}
			if err := printDiagnostics(cmd, diagnostics, asJSON); err != nil || !diagnostics.HasErrors() {
				return err
			}
			return command.ExitCode(command.ExitError)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the diagnostics to standard output as a JSON array, for editors")
	extraContracts.Register(cmd)
	return cmd
}

func printDiagnostics(cmd *cobra.Command, diagnostics pbs.Diagnostics, asJSON bool) error {
	if !asJSON {
		return diagnostics.Print(cmd.ErrOrStderr())
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	// A clean project is [], never null.
	return encoder.Encode(append(pbs.Diagnostics{}, diagnostics...))
}
