package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/sdk/conformance"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func newPluginReplayCommand() *cobra.Command {
	var flags soloFlags
	var asText bool
	cmd := &cobra.Command{
		Use:   "replay TRACE PLUGIN",
		Short: "Play a game's recorded calls into a plugin alone, up to the first difference",
		Example: `  prometeu run --trace gfx=game.trace
  prometeu plugin replay game.trace ./my-gfx
  prometeu plugin replay game.trace --print`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if asText != (len(args) == 1) {
				return command.Usagef("after the trace, give either a plugin or --print")
			}
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			trace, err := conformance.OpenTrace(file)
			if err == nil && asText {
				err = trace.Print(cmd.OutOrStdout())
			}
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if asText {
				return nil
			}
			plugin, err := flags.resolve(trace.Contract.Domain, args[1])
			if err == nil {
				err = flags.keepInside(cmd, trace.Contract, &plugin)
			}
			if err != nil {
				return err
			}
			report, err := trace.Replay(cmd.Context(), flags.dialer(plugin))
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if !report.Passed {
				err = flags.images.Save(fmt.Sprintf("frame-%d", report.Failure.Frame), report.Failure)
			}
			if flags.asJSON {
				err = errors.Join(err, printJSON(cmd.OutOrStdout(), report))
			} else {
				printReplay(cmd.OutOrStdout(), plugin.Name, report)
			}
			if err == nil && !report.Passed {
				return command.ExitCode(command.ExitError)
			}
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&asText, "print", false, "print the trace as text, and play nothing")
	cmd.MarkFlagsMutuallyExclusive("print", "json")
	return cmd
}

func printReplay(out io.Writer, name string, report *conformance.ReplayReport) {
	fmt.Fprintf(out, "The %s plugin %s ", report.Domain, wire.PrintableLine(name))
	if report.Passed {
		fmt.Fprintf(out, "matched the trace%s: %s, %s.\n", withinTolerance(report.Approximate), counted(report.Frames, "frame"), counted(report.Requests, "request"))
	} else {
		verb := "differs"
		if report.Failure.Expected == "" {
			verb = "failed"
		}
		fmt.Fprintf(out, "%s at frame %d:\n%s\n", verb, report.Failure.Frame, indented(report.Failure))
	}
	if times := report.Time; report.Frames > 0 {
		fmt.Fprintf(out, "Time per frame: mean %s, median %s, p99 %s, slowest %s (frame %d).\n", times.Mean.Round(time.Microsecond),
			times.Median.Round(time.Microsecond), times.P99.Round(time.Microsecond), times.Slowest.Round(time.Microsecond), times.SlowestFrame)
	}
}
