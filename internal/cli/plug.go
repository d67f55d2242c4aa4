package cli

import (
	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/internal/cli/control"
)

func newPlugCommand() *cobra.Command {
	var change liveChange
	var isMirror bool
	cmd := &cobra.Command{
		Use:   "plug DOMAIN PLUGIN",
		Short: "Add a filter or a mirror to a running console",
		Long: `Adds a filter at the end of the chain of gfx or audio, while the game runs. With
--mirror, PLUGIN shows or plays the game beside the plugin that does so now.`,
		Example: `  prometeu plug gfx grey --set gfx.strength=0.5
  prometeu plug gfx glfw --mirror`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			role := host.Filter
			if isMirror {
				role = host.Mirror
			}
			return change.send(cmd, args, role, control.Swap, "%s now has the "+string(role)+" %s")
		},
	}
	cmd.Flags().BoolVar(&isMirror, "mirror", false, "add a further display or speaker, and not a filter")
	change.register(cmd)
	change.plugins.Register(cmd.Flags())
	return cmd
}

func newUnplugCommand() *cobra.Command {
	var change liveChange
	cmd := &cobra.Command{
		Use:     "unplug DOMAIN PLUGIN",
		Short:   "Remove a filter or a mirror from a running console",
		Long:    "Removes the last filter or mirror that has this name or path. prometeu ps lists them.",
		Example: "  prometeu unplug gfx grey",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return change.send(cmd, args, host.Filter, control.Unplug, "%s no longer has %s")
		},
	}
	change.register(cmd)
	return cmd
}
