package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/cli/starter"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func newNewCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new DIR",
		Short: "Start a game",
		Long: `Writes a small game that runs as it is, with a sprite and a sound, into a new or
empty folder. The game takes the folder's name, and gets a random app_id, which
its saves are kept under.`,
		Example: `  prometeu new my-game
  prometeu run my-game --hot`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" {
				return command.Usagef("name the game's folder")
			}
			folder, err := filepath.Abs(args[0])
			if err == nil {
				err = play.NewGuard().Check(output.File{Path: folder, Kind: output.Folder})
			}
			if err != nil {
				return err
			}
			if err := starter.Create(folder); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(),
				"Made %s\nIn that folder, run 'prometeu run --hot' and edit src/main.pbs.\n", wire.Printable(folder))
			return err
		},
	}
}
