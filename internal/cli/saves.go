package cli

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/saves"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func newSavesCommand() *cobra.Command {
	var flags config.Flags
	open := func() (saves.Store, error) {
		options, err := flags.Options()
		if err != nil {
			return saves.Store{}, command.Usage(err)
		}
		loaded, err := config.Load(options)
		if err != nil {
			return saves.Store{}, err
		}
		return loaded.Saves()
	}
	cmd := &cobra.Command{
		Use:   "saves",
		Short: "See whom each save folder belongs to, and hand one over",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	flags.RegisterFolders(cmd.PersistentFlags())
	cmd.AddCommand(newSavesListCommand(open), newSavesAdoptCommand(open))
	return cmd
}

func newSavesListCommand(open func() (saves.Store, error)) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the save folders, with their games and authors",
		Example: "  prometeu saves list",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, err := open()
			if err != nil {
				return err
			}
			entries, err := store.List()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), entries)
			}
			return printSaves(cmd.OutOrStdout(), entries)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with each folder's paths")
	return cmd
}

func printSaves(out io.Writer, entries []saves.Entry) error {
	you := config.ExistingAuthor()
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FOLDER\tBYTES\tGAME\tAUTHOR")
	for _, entry := range entries {
		author := cmp.Or(entry.Problem, entry.Author, "nobody yet")
		if entry.IsUnsigned() {
			author = fmt.Sprintf("%.25s", entry.Author)
		} else if author == you {
			author += " (you)"
		}
		fmt.Fprintf(table, "%s\t%d\t%.40s\t%s\n",
			wire.PrintableLine(entry.Name), entry.Bytes, wire.PrintableLine(cmp.Or(entry.Title, "-")), wire.PrintableLine(author))
	}
	return table.Flush()
}

func newSavesAdoptCommand(open func() (saves.Store, error)) *cobra.Command {
	var extraContracts play.ContractFiles
	cmd := &cobra.Command{
		Use:   "adopt CART",
		Short: "Hand the saves of a game's app_id to that game's author",
		Long: `Makes the author of CART, which may be anything that run plays, the owner of the
save folder of its app_id. The last owner's games then get a folder of their own.
No file is moved or deleted, so adopting the other game undoes it.`,
		Example: "  prometeu saves adopt game-2.0.pmc",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := open()
			if err != nil {
				return err
			}
			_, cartridge, err := buildGame(cmd, args[0], extraContracts)
			if err != nil {
				return err
			}
			name, err := store.Adopt(cartridge)
			if err != nil {
				return err
			}
			title := wire.PrintableLine(cartridge.Manifest.Title)
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "The save folder %s now belongs to the author of \"%s\".\n", name, title)
			return err
		},
	}
	extraContracts.Register(cmd)
	return cmd
}
