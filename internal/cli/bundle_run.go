package cli

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/cli/bundle"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// newMainCommand gives the command that this executable is: prometeu, or a bundled game.
func newMainCommand() *cobra.Command {
	executable, err := os.Executable()
	if err != nil {
		return newRootCommand()
	}
	game, err := bundle.Open(executable)
	if game == nil && !errors.Is(err, bundle.ErrDamaged) {
		return newRootCommand()
	}
	var flags runFlags
	cmd := &cobra.Command{
		Use:   filepath.Base(executable),
		Short: "Play this game",
		Long:  "Plays this game.\n\n" + keysHelp,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err != nil {
				return err
			}
			return (&bundled{Bundle: game}).play(cmd, &flags)
		},
	}
	flags.register(cmd)
	return cmd
}

// bundled is a bundle that is being played.
type bundled struct {
	*bundle.Bundle
	// temporary stands in for a cache folder that can't be written. The sandbox's guardian removes it.
	temporary string
}

func (b *bundled) play(cmd *cobra.Command, flags *runFlags) error {
	cartridge, err := b.Cartridge()
	if err != nil {
		return err
	}
	var uses []string
	if !slices.Contains(cartridge.Manifest.Capabilities, "audio") {
		uses = append(uses, "audio=headless")
	}
	for _, domain := range b.List(bundledContracts) {
		contractPath, contractErr := b.unpack(bundledContracts, domain)
		pluginPath, pluginErr := b.unpack(bundledPlugins, domain)
		if err := errors.Join(contractErr, pluginErr); err != nil {
			return err
		}
		flags.contracts, uses = append(flags.contracts, contractPath), append(uses, domain+"="+pluginPath)
	}
	flags.plugins.UseByDefault(uses...)
	flags.findProgram = b.findProgram
	r, err := flags.prepare(cmd)
	if err != nil {
		return err
	}
	// What this game starts from the library is no part of the bundle, and is trusted no more than usual.
	r.options.SaveFolder = func(c *cart.Cartridge, ask func(string) bool) (string, error) {
		if c == cartridge {
			return r.saves.TrustedFolder(c)
		}
		return r.saves.Folder(c, ask)
	}
	return r.play(cartridge)
}

func (b *bundled) findProgram(name string) (string, error) {
	found, err := b.unpack(bundledPrograms, name)
	if errors.Is(err, bundle.ErrNotCarried) {
		return config.FindProgram(name)
	}
	return found, err
}

func (b *bundled) unpack(folder, name string) (string, error) {
	name = path.Join(folder, name)
	if cache, err := config.CacheDir(); err == nil && b.temporary == "" {
		found, err := b.Unpack(name, filepath.Join(cache, "bundles"))
		if err == nil || errors.Is(err, bundle.ErrNotCarried) || errors.Is(err, bundle.ErrDamaged) {
			return found, err
		}
	}
	if b.temporary == "" {
		var err error
		if b.temporary, err = sandbox.TempDir(); err != nil {
			return "", fmt.Errorf("there is nowhere to unpack %s: %w", name, err)
		}
	}
	return b.Unpack(name, b.temporary)
}
