package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/cli/control"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func newPsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "ps",
		Short:   "List your running consoles and their plugins",
		Example: "  prometeu ps\n  prometeu ps --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			consoles, err := listConsoles(cmd)
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(consoles)
			}
			if len(consoles) == 0 {
				cmd.PrintErrln("No console is running.")
			}
			return printConsoles(cmd.OutOrStdout(), consoles)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func listConsoles(cmd *cobra.Command) ([]*shell.Status, error) {
	return control.List(cmd.Context(), func(silent error) { cmd.PrintErrln(silent) })
}

func printConsoles(out io.Writer, consoles []*shell.Status) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, console := range consoles {
		fmt.Fprintf(table, "%s (pid %d, frame %d)\n  DOMAIN\tPLUGIN\tPID\tRESTARTS\tSANDBOX\n", wire.PrintableLine(console.Title), console.Pid, console.Frame)
		for _, d := range console.Domains {
			pid, sandbox := fmt.Sprint(d.Pid), "off"
			if d.Confined {
				sandbox = strings.Join(append([]string{"confined"}, d.Grants...), " +")
			}
			if d.Pid == 0 {
				pid, sandbox = "crashed", ""
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\t%d\t%s\n", strings.TrimSuffix(d.Domain+" "+d.Role, " main"), wire.PrintableLine(d.Plugin), pid, d.Restarts, wire.PrintableLine(sandbox))
		}
	}
	return table.Flush()
}
