package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/control"
	"github.com/prometeu-go/prometeu/internal/config"
)

func newSwapCommand() *cobra.Command {
	var change liveChange
	cmd := &cobra.Command{
		Use:   "swap DOMAIN PLUGIN",
		Short: "Replace a plugin in a running console",
		Long: `Replaces a domain's plugin while the game runs, without losing a frame. PLUGIN is
a name or the path of an executable. If it can't take over, the swap is refused
and the old plugin serves on.`,
		Example: `  prometeu swap gfx term
  prometeu swap audio ./my-audio --allow audio=sound --pid 4100`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return change.send(cmd, args, "", control.Swap, "%s is now %s")
		},
	}
	change.register(cmd)
	change.plugins.Register(cmd.Flags())
	return cmd
}

// A liveChange is what swap, plug and unplug share.
type liveChange struct {
	pid     int
	plugins config.Flags
}

func (c *liveChange) register(cmd *cobra.Command) {
	cmd.Flags().IntVar(&c.pid, "pid", 0, "the console's process `id`, if more than one is running")
}

type liveRequest func(context.Context, int, config.Choice) (time.Duration, error)

// send makes the request for a command's DOMAIN and PLUGIN, and prints the outcome, which is a format for those two.
func (c *liveChange) send(cmd *cobra.Command, args []string, role host.Role, request liveRequest, outcome string) error {
	domain, plugin := args[0], args[1]
	options, err := c.plugins.Options()
	if err != nil {
		return command.Usage(err)
	}
	for named := range options.Domains {
		if named != domain && !strings.HasPrefix(named, domain+".") {
			return command.Usagef("this %ss %s, so --set and --allow can't name %s", cmd.Name(), domain, named)
		}
	}
	choice, err := config.NewChoice(domain, plugin, role, options)
	if err == nil && c.pid == 0 {
		c.pid, err = onlyConsole(cmd)
	}
	if err != nil {
		return err
	}
	pause, err := request(cmd.Context(), c.pid, choice)
	if err != nil {
		return fmt.Errorf("the %s was refused: %w", cmd.Name(), err)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), outcome+"; the game paused for %.2f ms\n", domain, plugin, pause.Seconds()*1000)
	return err
}

func onlyConsole(cmd *cobra.Command) (int, error) {
	consoles, err := listConsoles(cmd)
	switch {
	case err != nil:
		return 0, err
	case len(consoles) == 0:
		return 0, errors.New("no console is running")
	case len(consoles) == 1:
		return consoles[0].Pid, nil
	}
	var choices []string
	for _, console := range consoles {
		choices = append(choices, fmt.Sprintf("--pid %d (%s)", console.Pid, console.Title))
	}
	return 0, fmt.Errorf("%d consoles are running; choose one with %s", len(consoles), strings.Join(choices, " or "))
}
