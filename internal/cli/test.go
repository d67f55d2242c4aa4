package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/testrun"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func newTestCommand() *cobra.Command {
	var suite testrun.Suite
	var only string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "test [PATH]",
		Short: "Run a game's tests",
		Long: `Runs each [Test] function of a project (by default the one here) or a .pbs file,
in a fresh console with scratch saves. It exits 1 if any fails.`,
		Example: `  prometeu test
  prometeu test my-game --run jump --update`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := buildSuite(&suite, append(args, ".")[0], cmd.ErrOrStderr()); err != nil {
				return err
			}
			results, failed := []testrun.Result{}, 0
			for number, test := range suite.Tests {
				if !strings.Contains(test.Name, only) {
					continue
				}
				result, err := suite.Run(cmd.Context(), number)
				if err != nil {
					return err
				}
				if results = append(results, result); !result.Passed {
					failed++
				}
				if !asJSON {
					printResult(cmd.OutOrStdout(), result)
				}
			}
			if len(results) == 0 && only != "" {
				return fmt.Errorf("no test has %q in its name", only)
			}
			if !asJSON {
				fmt.Fprintf(cmd.OutOrStdout(), "%d passed, %d failed\n", len(results)-failed, failed)
			} else if err := json.NewEncoder(cmd.OutOrStdout()).Encode(results); err != nil {
				return err
			}
			if failed > 0 {
				return command.ExitCode(command.ExitError)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&only, "run", "", "run only the tests that have this in their `NAME`")
	cmd.Flags().BoolVar(&suite.Updating, "update", false, "write the pictures that Test.screen compares with")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write the results to standard output as a JSON array")
	return cmd
}

func buildSuite(suite *testrun.Suite, path string, stderr io.Writer) error {
	game, err := project.Open(path, project.Options{Progress: importProgress(stderr),
		Compile: func(input pbs.Input) (*pbs.Program, pbs.Diagnostics) {
			input.Testing = true
			program, diagnostics := pbs.Compile(input)
			if program != nil {
				suite.Tests = program.Tests
			}
			return program, diagnostics
		}})
	if err != nil {
		return err
	}
	switch suite.Pictures = filepath.Join(game.Path, "testdata"); game.Kind {
	case project.Cartridge:
		return errors.New(game.Path + " is not source: a cartridge has no tests")
	case project.LoneFile:
		suite.Pictures = filepath.Join(filepath.Dir(game.Path), "testdata")
	}
	cartridge, diagnostics, err := game.Build()
	suite.Cartridge = cartridge
	return reportBuild(stderr, diagnostics, err)
}

func printResult(out io.Writer, result testrun.Result) {
	if result.Passed {
		fmt.Fprintf(out, "ok    %s\n", result.Name)
		return
	}
	stack := append(result.Stack, fault.Site{File: result.File, Line: result.Line})
	text := fmt.Sprintf("%s:%d: %s\n", stack[0].File, stack[0].Line, result.Message)
	for i := 1; i < len(result.Stack); i++ {
		text += fmt.Sprintf("    called from %s\n", stack[i])
	}
	fmt.Fprintf(out, "FAIL  %s, after %d frames\n", result.Name, result.Frames)
	for line := range strings.Lines(result.Output + text) {
		fmt.Fprint(out, "      ", wire.Printable(line))
	}
}
