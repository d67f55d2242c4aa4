// Package command is how a process of Prometeu's starts and ends, be it the prometeu command or a bundled game.
//
// Either one is also its own built-in plugins: a console starts each as this same executable, with the argument serve-plugin.
package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/stdio"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The exit codes.
const (
	ExitError       = 1
	ExitUsage       = 2
	ExitTrap        = 3
	ExitPanic       = 4
	ExitInterrupted = 130
)

// An ExitCode ends a command that has already said all there is to say.
type ExitCode int

func (c ExitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// A usageError is a mistake on the command line that cobra can't see by itself.
type usageError struct{ error }

// Usage marks an error as a mistake on the command line.
func Usage(err error) error { return usageError{err} }

// Usagef is Usage for a new error.
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

// Main runs the command line, and gives the exit code.
func Main(args []string, newRoot func() *cobra.Command) int {
	if servePlugin(args) {
		return 0
	}
	// Starting up makes a few MiB of garbage, which a new heap would collect seven times over.
	// Pages that are never touched cost nothing, and put the first collection off.
	ballast := make([]byte, 16<<20)
	time.AfterFunc(time.Second, func() {
		runtime.KeepAlive(ballast)
		debug.FreeOSMemory()
	})
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	stdio.Attach(stop)
	cobra.MousetrapHelpText = "" // A double click in Explorer is a way to play, not a mistake.
	// Whatever is stuck, a write to a full pipe say, must not outlast Ctrl-C. The sandbox's guardian cleans up.
	defer context.AfterFunc(ctx, func() {
		time.Sleep(1800 * time.Millisecond)
		os.Exit(ExitInterrupted)
	})()
	return execute(ctx, newRoot(), args)
}

func execute(ctx context.Context, root *cobra.Command, args []string) int {
	understood := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		understood = err == nil
		return err
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if code, is := errors.AsType[ExitCode](err); is || err == nil {
		return int(code)
	}
	if ctx.Err() != nil {
		return ExitInterrupted
	}
	stdio.ShowError(root.Name(), wire.Printable(err.Error()))
	if _, is := errors.AsType[usageError](err); is || !understood {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
		return ExitUsage
	}
	return ExitError
}
