package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/debugger"
	"github.com/prometeu-go/prometeu/internal/project"
)

func newDapCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dap",
		Short: "Serve an editor as a game's debugger",
		Long: `Speaks the Debug Adapter Protocol on standard input and output. An editor starts
it, and launches a "program", with the flags of run as its "args".`,
		Example: `  prometeu dap`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return debugger.Serve(cmd.Context(), os.Stdin, os.Stdout, playDebugged)
		},
	}
}

// playDebugged is prometeu run, with standard streams that lead to the editor and not into its protocol.
func playDebugged(ctx context.Context, launch debugger.Launch, hooks debugger.Hooks) (code int, err error) {
	var forwarding sync.WaitGroup
	defer forwarding.Wait()
	for name, stream := range map[string]**os.File{"stdout": &os.Stdout, "stderr": &os.Stderr} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return command.ExitError, err
		}
		forwarding.Go(func() {
			defer reader.Close()
			lines := bufio.NewReader(reader)
			for line, _ := lines.ReadString('\n'); line != ""; line, _ = lines.ReadString('\n') {
				hooks.Print(name, line)
			}
		})
		defer func(usual *os.File) { *stream = usual }(*stream)
		defer writer.Close()
		*stream = writer
	}
	cmd := newDebuggedRunCommand(&hooks)
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	cmd.SetArgs(append(launch.Args, "--", launch.Program))
	if err = cmd.ExecuteContext(ctx); err == nil {
		return 0, nil
	} else if code, isCode := errors.AsType[command.ExitCode](err); isCode {
		return int(code), nil
	}
	return command.ExitError, err
}

// awaitDebugger lets the editor place its breakpoints in a game that has been built.
func (r *run) awaitDebugger(game *project.Project) error {
	folder, err := filepath.Abs(game.Path)
	switch {
	case err != nil:
		return err
	case game.Kind == project.Cartridge:
		return errors.New(game.Path + " is not source: the debugger takes a project or a .pbs file")
	case game.Kind == project.LoneFile:
		folder = filepath.Dir(folder)
	}
	r.debugger.Built(folder)
	// The debugger has its own way back, and the console's would run the probes again.
	r.Options.Observe, r.Options.Rewind = r.debugger.Attach, false
	return nil
}
