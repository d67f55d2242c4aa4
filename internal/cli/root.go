// Package cli is the prometeu command: one file for each subcommand, which
// reads its flags, calls the package that does the work, and prints.
package cli

import (
	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "prometeu",
		Short: "A fantasy console whose parts can be swapped in mid-game",
		Long: `Prometeu is a fantasy console whose parts can be swapped, or can crash, in
mid-game without losing a frame. By itself it shows the hub, where you pick a
cartridge from your library; the flags of run apply to it too.`,
		Example: `  prometeu run                # the demo
  prometeu new my-game && prometeu run my-game --hot
  prometeu swap gfx term      # while a game runs`,
	}
	root.Version = longVersion()
	root.SetVersionTemplate("{{.Version}}\n")
	addHub(root)
	root.AddCommand(
		newRunCommand(),
		newPsCommand(),
		newSwapCommand(), newPlugCommand(), newUnplugCommand(),
		newStateCommand(), newRewindCommand(),
		newAsmCommand(),
		newBuildCommand(),
		newBundleCommand(),
		newCheckCommand(),
		newDisasmCommand(),
		newDoctorCommand(),
		newFmtCommand(), newLspCommand(), newDapCommand(), newTestCommand(),
		newNewCommand(),
		newPluginCommand(),
		newSavesCommand(),
		newVersionCommand(),
	)
	addCompletions(root)
	return root
}

// Main runs the command line, and gives the exit code.
func Main(args []string) int { return command.Main(args, newRootCommand) }
