// Package player is the program that plays a bundle's game, once the launcher has unpacked it and its plugins.
//
// It is the console without the toolchain. It takes the flags of prometeu run, and prometeu ps and swap reach it.
package player

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/cli/bundle"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/runtimes"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

const help = `Plays this game.

Keys: arrows, Z, X, A, S, Q, W, Enter and Backspace are the pad. P pauses, F11
fills the screen, F7 saves a screenshot, F8 a GIF, and Esc, twice, quits.`

// Main runs the command line, and gives the exit code.
func Main(args []string) int { return command.Main(args, newCommand) }

func newCommand() *cobra.Command {
	var flags play.Flags
	var licenses bool
	cmd := &cobra.Command{
		Use:   filepath.Base(os.Args[0]),
		Short: "Play this game",
		Long:  help,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			game, err := open()
			if err != nil {
				return err
			}
			if licenses {
				return game.Copy(runtimes.NoticesFile, cmd.OutOrStdout())
			}
			return run(cmd, game, &flags)
		},
	}
	flags.Register(cmd)
	cmd.Flags().BoolVar(&licenses, "licenses", false, "print the licences of the software that plays this game")
	return cmd
}

func open() (*bundle.Bundle, error) {
	path := os.Getenv(bundle.PathVariable)
	if path == "" {
		return nil, errors.New("this plays the game in a bundle, and only that bundle starts it; prometeu bundle makes one")
	}
	game, err := bundle.Open(path)
	if game == nil && err == nil {
		err = bundle.ErrDamaged
	}
	return game, err
}

func run(cmd *cobra.Command, b *bundle.Bundle, flags *play.Flags) error {
	cartridge, err := b.Cartridge()
	if err != nil {
		return err
	}
	if flags.Carried, err = unpackCarried(b, cartridge); err != nil {
		return err
	}
	r, err := flags.Prepare(cmd)
	if err != nil {
		return err
	}
	if r.Options.Shipped = true; b.Copy(bundle.Rewind, io.Discard) == nil {
		r.RewindByDefault()
	}
	// What this game starts from the library is no part of the bundle, and is trusted no more than usual.
	r.Options.SaveFolder = func(c *cart.Cartridge, ask func(string) bool) (string, error) {
		if c == cartridge {
			return r.Saves.TrustedFolder(c)
		}
		return r.Saves.Folder(c, ask)
	}
	return r.Play(func(starting func(*shell.Shell) error) error {
		return shell.Play(r.Context, r.Options, cartridge, starting)
	})
}
