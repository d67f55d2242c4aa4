package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/cli/scaffold"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func newPluginNewCommand() *cobra.Command {
	var contracts play.ContractFiles
	var isFilter bool
	cmd := &cobra.Command{
		Use:   "new DOMAIN DIR",
		Short: "Start a plugin, as a Go project that builds and passes its checks",
		Example: `  prometeu plugin new gfx my-gfx
  prometeu plugin new audio muffle --filter
  prometeu plugin new achievements my-achievements --contract achievements.json`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := contracts.Find(args[0])
			if isFilter {
				if c = contract.Filter(args[0]); c == nil {
					return command.Usagef("only gfx and audio have filters")
				}
			}
			if err == nil {
				err = play.NewGuard().Check(output.File{Path: filepath.Clean(args[1]), Kind: output.Folder})
			}
			if err != nil {
				return err
			}
			project, err := scaffold.Create(c, args[1])
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Created a plugin for %s in %s. Edit main.go, and in that folder:\n\n%s",
				args[0], wire.PrintableLine(args[1]), project.Commands())
			return nil
		},
	}
	contracts.Register(cmd)
	cmd.Flags().BoolVar(&isFilter, "filter", false, "start a filter, which changes the finished picture or sound")
	return cmd
}
