package cli

import (
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/control"
)

func newStateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "state", Short: "Save or load the state of a running game", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(
		newStateFileCommand("save", "Write the running game's state to a file", "saved frame %d",
			func(path string) control.Travel { return control.Travel{Save: path} }),
		newStateFileCommand("load", "Put the running game in a saved state", "the game is at frame %d",
			func(path string) control.Travel { return control.Travel{Load: path} }))
	return cmd
}

func newStateFileCommand(verb, short, outcome string, request func(path string) control.Travel) *cobra.Command {
	var change liveChange
	cmd := &cobra.Command{
		Use: verb + " FILE", Short: short, Example: "  prometeu state " + verb + " boss.pmstate", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			return change.travel(cmd, request(path), outcome)
		},
	}
	change.register(cmd)
	return cmd
}

func newRewindCommand() *cobra.Command {
	var change liveChange
	cmd := &cobra.Command{
		Use:     "rewind FRAMES",
		Short:   "Take a running game back, by up to a minute",
		Example: "  prometeu rewind 300",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			frames, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil || frames < 1 {
				return command.Usagef("FRAMES is a number from 1 up, not %q; a second is 60", args[0])
			}
			return change.travel(cmd, control.Travel{Rewind: frames}, "went back %d frames")
		},
	}
	change.register(cmd)
	return cmd
}

// travel prints the outcome, which is a format for the number that the console answers with.
func (c *liveChange) travel(cmd *cobra.Command, request control.Travel, outcome string) (err error) {
	if c.pid == 0 {
		if c.pid, err = onlyConsole(cmd); err != nil {
			return err
		}
	}
	frames, err := control.Move(cmd.Context(), c.pid, request)
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), outcome+"\n", frames)
	}
	return err
}
