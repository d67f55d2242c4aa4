package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/control"
	"github.com/prometeu-go/prometeu/internal/config"
)

func newSwapCommand() *cobra.Command {
	var plugins config.Flags
	var pid int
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
			options, err := plugins.Options()
			if err != nil {
				return command.Usage(err)
			}
			for domain := range options.Domains {
				if domain != args[0] {
					return command.Usagef("this swaps %s, so --set and --allow can't name %s", args[0], domain)
				}
			}
			choice, err := config.NewChoice(args[0], args[1], options)
			if err == nil && pid == 0 {
				pid, err = onlyConsole(cmd)
			}
			if err != nil {
				return err
			}
			pause, err := control.Swap(cmd.Context(), pid, choice)
			if err != nil {
				return fmt.Errorf("the swap was refused: %w", err)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is now %s; the game paused for %.2f ms\n", args[0], args[1], pause.Seconds()*1000)
			return err
		},
	}
	cmd.Flags().IntVar(&pid, "pid", 0, "the console's process `id`, if more than one is running")
	plugins.Register(cmd.Flags())
	return cmd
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
