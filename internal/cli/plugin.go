package cli

import "github.com/spf13/cobra"

func newPluginCommand() *cobra.Command {
	plugin := &cobra.Command{
		Use:   "plugin",
		Short: "Write, check and ship plugins",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	plugin.AddCommand(
		newPluginPackCommand(),
		newPluginInstallCommand(),
		newPluginListCommand(),
		newPluginRemoveCommand(),
		newPluginNewCommand(),
		newPluginBindingsCommand(),
		newPluginCheckCommand(),
		newPluginReplayCommand(),
	)
	return plugin
}
