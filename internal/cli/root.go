// Package cli is the prometeu command: one file for each subcommand, which
// reads its flags, calls the package that does the work, and prints.
package cli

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

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The exit codes.
const (
	exitError       = 1
	exitUsage       = 2
	exitTrap        = 3
	exitPanic       = 4
	exitInterrupted = 130
)

// An exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// A usageError is a mistake on the command line that cobra can't see by itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "prometeu",
		Short: "A fantasy console whose parts can be swapped in mid-game",
		Long: `Prometeu is a fantasy console whose parts can be swapped, or can crash, in
mid-game without losing a frame. By itself it shows the hub, where you pick a
cartridge from your library; the flags of run apply to it too.`,
		Example: `  prometeu run                # the demo
  prometeu new my-game && prometeu run my-game --watch
  prometeu swap gfx term      # while a game runs`,
	}
	root.Version = longVersion()
	root.SetVersionTemplate("{{.Version}}\n")
	addHub(root)
	root.AddCommand(
		newRunCommand(),
		newPsCommand(),
		newSwapCommand(),
		newAsmCommand(),
		newBuildCommand(),
		newBundleCommand(),
		newCheckCommand(),
		newDisasmCommand(),
		newDoctorCommand(),
		newNewCommand(),
		newPluginCommand(),
		newSavesCommand(),
		newVersionCommand(),
	)
	addCompletions(root)
	return root
}

// Main runs the command line, and gives the exit code.
func Main(args []string) int {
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
	// Whatever is stuck, a write to a full pipe say, must not outlast Ctrl-C. The sandbox's guardian cleans up.
	defer context.AfterFunc(ctx, func() {
		time.Sleep(1800 * time.Millisecond)
		os.Exit(exitInterrupted)
	})()
	return execute(ctx, newMainCommand(), args)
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
	if code, is := errors.AsType[exitCode](err); is || err == nil {
		return int(code)
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", root.Name(), wire.Printable(err.Error()))
	if _, is := errors.AsType[usageError](err); is || !understood {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitError
}
