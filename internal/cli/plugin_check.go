package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/sdk/conformance"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func newPluginCheckCommand() *cobra.Command {
	var flags soloFlags
	var contracts play.ContractFiles
	var options conformance.Options
	cmd := &cobra.Command{
		Use:   "check DOMAIN PLUGIN",
		Short: "Grade a plugin or a filter against its domain's contract, with no game",
		Example: `  prometeu plugin check gfx ./my-gfx
  prometeu plugin check audio ./mixer.py --only pitch --json
  prometeu plugin check achievements ./achievements --contract achievements.json`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := contracts.Find(args[0])
			if err != nil {
				return err
			}
			plugin, err := flags.resolve(c.Domain, args[1])
			if err == nil {
				err = flags.keepInside(cmd, c, &plugin)
			}
			if err != nil {
				return err
			}
			if plugin.Attach != "" {
				return command.Usagef("the checks start a plugin many times, so they can't attach to one; debug its go test, or attach with plugin replay")
			}
			if contract.Filter(c.Domain) != nil && isFilter(cmd.Context(), c, flags.dialer(plugin)) {
				c = contract.Filter(c.Domain)
			}
			out := cmd.OutOrStdout()
			var imageErr error
			options.Progress = func(result conformance.Result) {
				imageErr = errors.Join(imageErr, flags.images.Save(result.Name, result.Failure))
				if !flags.asJSON {
					printCase(out, result)
				}
			}
			report, err := conformance.Check(cmd.Context(), c, flags.dialer(plugin), options)
			if err != nil {
				return err
			}
			if flags.asJSON {
				err = printJSON(out, report)
			} else {
				printGrade(out, plugin.Name, report)
			}
			if err = errors.Join(err, imageErr); err == nil && !report.Passed {
				return command.ExitCode(command.ExitError)
			}
			return err
		},
	}
	flags.register(cmd)
	contracts.Register(cmd)
	cmd.Flags().StringSliceVar(&options.Only, "only", nil, "run only these `CASES`, separated by commas")
	return cmd
}

// isFilter starts a plugin to see what it announces. Any other trouble is left for the first case to find.
func isFilter(ctx context.Context, c *contract.Contract, dial conformance.Dialer) bool {
	instance, err := dial(ctx, c, wire.Setup{})
	if err == nil {
		instance.Kill()
	}
	return err != nil && strings.Contains(err.Error(), wire.ErrIsFilter.Problem) // A Panic keeps only its cause's text.
}

func printCase(out io.Writer, result conformance.Result) {
	if result.Skipped != "" {
		fmt.Fprintf(out, "skip  %s: %s\n", result.Name, result.Skipped)
		return
	}
	if result.Passed {
		fmt.Fprintf(out, "ok    %s\n", result.Name)
		return
	}
	fmt.Fprintf(out, "FAIL  %s: %s\n%s\n", result.Name, result.Rule, indented(result.Failure))
}

func indented(failure *conformance.Failure) string {
	const margin = "      "
	return margin + strings.ReplaceAll(failure.Error(), "\n", "\n"+margin)
}

func printGrade(out io.Writer, name string, report *conformance.Report) {
	run := slices.DeleteFunc(slices.Clone(report.Results), func(result conformance.Result) bool { return result.Skipped != "" })
	kind := report.Domain + " plugin"
	if domain, isFilter := strings.CutSuffix(report.Domain, contract.FilterSuffix); isFilter {
		kind = domain + " filter"
	}
	fmt.Fprintf(out, "\nThe %s %s ", kind, wire.PrintableLine(name))
	if failed := report.Failed(); len(failed) > 0 {
		fmt.Fprintf(out, "failed %d of %s: %s.\n", len(failed), counted(len(run), "case"), strings.Join(failed, ", "))
	} else {
		fmt.Fprintf(out, "passed %s%s.\n", counted(len(run), "case"), withinTolerance(report.Approximate))
	}
}

func withinTolerance(approximate bool) string {
	if approximate {
		return ", within the tolerance for approximate plugins"
	}
	return ""
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
