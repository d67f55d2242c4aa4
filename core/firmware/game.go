package firmware

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/prometeu-go/prometeu/core/firmware/internal/input"
	"github.com/prometeu-go/prometeu/core/firmware/internal/tape"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/sdk/assets"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The tables behind a game's intrinsics.
const (
	frameRegister = "system.frame"
	seedRegister  = "system.seed"
	padRegisters  = "input.pad"
	touchRegister = "input.touch"
)

// A game is one boot of a cartridge. Nothing in it reaches the next.
type game struct {
	cartridge *cart.Cartridge
	machine   *vm.Machine
	seed      int64
	started   bool // its domains have all had their turn to start
	frame     int64
	registers input.Registers

	scratch  string
	saves    *fs.Lease
	resident residents
	recorder *tape.Recorder // nil if nobody records

	// Either of these ends the game, when its frame ends.
	quit bool
	next *cart.Cartridge
}

// boot gives a cartridge its domains, links it, and makes its assets resident.
func (c *Console) boot(cartridge *cart.Cartridge) error {
	first := c.game == nil
	g := &game{cartridge: cartridge, seed: c.chooseSeed(), resident: residents{sizes: map[residentKey]int{}}}
	c.game = g
	c.clock.paused, c.clock.steps = false, 0
	c.sendPause()
	capabilities := slices.DeleteFunc(slices.Clone(cartridge.Manifest.Capabilities),
		func(capability string) bool { return slices.Contains(c.options.Deny, capability) })
	if err := c.placeDomains(capabilities); err != nil {
		return err
	}
	var linkErr error
	failures := c.host.Start(func() {
		g.machine, linkErr = vm.Load(cartridge.Program, vm.Config{
			Contracts: c.options.Contracts, Capabilities: capabilities, Budget: c.options.Budget, Host: link{c},
			Registers: map[string]int{frameRegister: 1, seedRegister: 1, padRegisters: input.PadRegisters, touchRegister: input.TouchRegisters},
		})
	})
	g.started = true
	if first && c.options.GuessedGfx {
		c.gfx.DropFallbacks()
	}
	if err := c.mendStarts(failures, first); err != nil {
		return err
	}
	if first && !c.options.Headless && !c.attended() && c.options.Unseen != nil {
		c.options.Unseen(&c.options)
	}
	c.sendTitle()
	c.publish()
	if err := errors.Join(c.startTraces(), c.startRecording(first)); err != nil {
		return err
	}
	if linkErr != nil {
		return linkErr
	}
	g.machine.SetRegisters(seedRegister, []int64{g.seed})
	for _, d := range c.host.Domains {
		if err := d.Require(g.machine.Uses(d.Index)); err != nil {
			return err
		}
	}
	return c.preload()
}

// mendStarts treats a plugin that fails between two games like one that fails within a game.
func (c *Console) mendStarts(failures []error, first bool) error {
	if first {
		return cmp.Or(failures...)
	}
	for i, d := range c.host.Domains {
		if failures[i] == nil {
			continue
		}
		f, err := respawnFault(d, failures[i])
		if err == nil {
			err = listener{c}.Panic(d, f)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Console) chooseSeed() int64 {
	switch {
	case c.outputs.player != nil:
		return c.outputs.player.Seed
	case c.options.Seed != nil:
		return *c.options.Seed
	}
	return rand.Int64()
}

// lasts reports whether a domain's process outlives a game. The others are
// confined to one game's files, and confinement can only narrow.
func (c *Console) lasts(d *host.Domain) bool { return d == c.gfx || d == c.audio || d == c.system }

// placeDomains gives each of the game's own domains the path that it works on.
func (c *Console) placeDomains(capabilities []string) (err error) {
	g := c.game
	if g.scratch, err = sandbox.TempDir(); err != nil {
		return err
	}
	folderOf := func(domain, root string) string {
		// A replay must not touch the saves, and a game that can't save needs no folder.
		if c.outputs.player != nil || !slices.Contains(capabilities, domain) {
			return filepath.Join(g.scratch, domain)
		}
		return filepath.Join(root, strconv.FormatUint(g.cartridge.Manifest.AppID, 10))
	}
	c.assets.Path, c.fs.Path = filepath.Join(g.scratch, cart.AssetsFile), folderOf("fs", c.options.Folders.Saves)
	console := "0"
	if g.saves, err = fs.Claim(c.fs.Path); err == nil {
		console = g.saves.Console()
	} else {
		// The game can go on, so this is for fs to answer with a status.
		c.options.Log.Warn("the save folder can't be made: " + err.Error())
		c.fs.Path, err = "", nil
	}
	for _, d := range c.host.Domains {
		if !c.lasts(d) {
			d.Console = console
		}
		if name := d.Contract.Domain; d.Contract.Path != "" && d.Index > c.system.Index {
			d.Path = folderOf(name, filepath.Join(c.options.Folders.Domains, name))
			err = errors.Join(err, os.MkdirAll(d.Path, 0o700))
		}
	}
	return errors.Join(err, os.WriteFile(c.assets.Path, g.cartridge.Assets, 0o600))
}

var errUnloadable = errors.New("assets can't be loaded")

func (c *Console) preload() error {
	status, more := assets.StatusOk, true
	for steps := 0; more && status == assets.StatusOk; steps++ {
		err := c.assets.Wait(c.assets.Ask(assets.CallPreload, nil, func(results []wire.Value) error {
			status, more = assets.AssetStatus(results[0].Int), results[1].Bool()
			if steps > pack.MaxAssets || c.game.resident.handed > residentLimit {
				return &wire.BadReply{Problem: "more to preload than a cartridge can hold"}
			}
			return nil
		}))
		if err != nil {
			return err
		}
	}
	if status != assets.StatusOk {
		return fmt.Errorf("%.200q: the cartridge's %w: %s", c.game.cartridge.Manifest.Title, errUnloadable, status)
	}
	return nil
}

// clearDomains leaves nothing of a game for the next: no voice, image or handle, and no way to its saves.
func (c *Console) clearDomains() error {
	for _, d := range c.host.Domains {
		if c.lasts(d) {
			if err := d.Reset(); err != nil {
				return err
			}
		}
	}
	// Only now, since a Panic screen above takes swaps, whose plugins are given this game's files.
	c.abandonSwaps()
	for _, d := range c.host.Domains {
		if !c.lasts(d) {
			d.Stop()
		}
	}
	return nil
}

// endGame frees what a game held, once its processes are gone.
func (c *Console) endGame() error {
	g := c.game
	if g == nil {
		return nil
	}
	err := c.stopRecording()
	if c.options.Files.Record == "" {
		err = nil // nobody asked for that recording, or will miss it
	}
	if g.machine != nil {
		err = errors.Join(err, g.machine.Close())
	}
	if g.saves != nil {
		g.saves.Release()
	}
	if g.scratch != "" {
		err = errors.Join(err, sandbox.RemoveTempDir(g.scratch))
	}
	g.machine, g.saves, g.scratch = nil, nil, ""
	return err
}
