package cli

import (
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/pbs/lsp"
	"github.com/prometeu-go/prometeu/internal/project"
)

func newLspCommand() *cobra.Command {
	var extraContracts play.ContractFiles
	cmd := &cobra.Command{
		Use:     "lsp",
		Short:   "Serve an editor as PBS's language server",
		Long:    `Speaks the Language Server Protocol on standard input and output. An editor starts it.`,
		Example: `  prometeu lsp --contract achievements.json`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			contracts, err := extraContracts.Load()
			if err != nil {
				return err
			}
			cache, err := os.UserCacheDir()
			if err != nil {
				return err
			}
			debug.SetGCPercent(400) // Each check leaves garbage, beside trees that are costly to mark.
			catalogs := map[string]*project.Catalog{}
			return lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), lsp.Options{
				ProjectOf: project.Around, Contracts: contracts, LibraryFolder: filepath.Join(cache, "prometeu", "library-source"),
				Assets: func(folder string) []pbs.Asset {
					if catalogs[folder] == nil {
						catalogs[folder] = project.NewCatalog(folder)
					}
					return catalogs[folder].Assets()
				},
			})
		},
	}
	extraContracts.Register(cmd)
	return cmd
}
