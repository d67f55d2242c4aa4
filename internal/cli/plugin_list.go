package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func newPluginListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the built-in and installed plugins, with their grants",
		Example: "  prometeu plugin list",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			entries, err := config.Catalog()
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(entries)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "DOMAIN\tNAME\tVERSION\tGRANTS")
			for _, entry := range entries {
				version, grants := entry.Version, "none"
				if entry.Builtin {
					version = "built in"
				}
				if entry.Filter {
					version += ", a filter"
				}
				if len(entry.Grants) > 0 {
					grants = strings.Trim(fmt.Sprint(entry.Grants), "[]")
				}
				if entry.Problem != "" {
					grants += "  (can't run: " + wire.PrintableLine(entry.Problem) + ")"
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", entry.Domain, entry.Name, version, grants)
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
