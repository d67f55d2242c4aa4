package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/config"
)

func newPluginRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove [DOMAIN] NAME",
		Short: "Remove an installed plugin, and with it its grants",
		Example: `  prometeu plugin remove crt
  prometeu plugin remove gfx crt`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := config.Store()
			if err != nil {
				return err
			}
			name, domains := args[len(args)-1], args[:len(args)-1]
			if len(domains) == 0 {
				domains = slices.DeleteFunc(store.Domains(), func(domain string) bool { return !slices.Contains(store.Names(domain), name) })
			}
			switch {
			case len(domains) == 0:
				return fmt.Errorf("no plugin named %q is installed", name)
			case len(domains) > 1:
				return command.Usagef("%s is installed for %s; name the domain too", name, strings.Join(domains, " and "))
			}
			if err := store.Remove(domains[0], name); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Removed the %s plugin %s.\n", domains[0], name)
			return err
		},
	}
}
