package prometeu

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/storage"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/internal/reference"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// Open readies a game for its first Step. The path is whatever prometeu run takes: a project, a .pbs
// file, a cartridge folder or a .pmc. A game that can't be linked is a *Trap already.
func Open(path string, options Options) (*Console, error) {
	cartridge, err := Build(path, options.Contracts...)
	if err != nil {
		return nil, err
	}
	return OpenCartridge(cartridge, options)
}

// Build gives the cartridge of whatever Open takes, for a game that may also call some added domains.
// What is wrong in its sources or assets is a *BuildError.
func Build(path string, added ...*contract.Contract) (*cart.Cartridge, error) {
	cartridge, diagnostics, err := project.Load(path, project.Options{Contracts: slices.Concat(contract.Builtins(), added)})
	if errors.Is(err, project.ErrBuildFailed) {
		return nil, &BuildError{diagnostics}
	}
	return cartridge, err
}

// OpenCartridge is Open for a game that is built already. Any number of consoles may share one cartridge.
func OpenCartridge(cartridge *cart.Cartridge, options Options) (*Console, error) {
	if options.Log == nil {
		options.Log = hclog.NewNullLogger()
	}
	c := &Console{options: options, cartridge: cartridge}
	if err := c.open(); err != nil {
		return nil, errors.Join(classify(err), c.Close())
	}
	return c, nil
}

func (c *Console) open() (err error) {
	options := &c.options
	if options.DataDir != "" {
		if options.DataDir, err = filepath.Abs(options.DataDir); err != nil {
			return err
		}
		c.folders = storage.In(options.DataDir)
	}
	contracts := slices.Concat(contract.Builtins(), options.Contracts)
	plugins, err := c.choosePlugins(contracts)
	if err != nil {
		return err
	}
	chains, err := c.chooseFilters(contracts)
	if err != nil {
		return err
	}
	end := func() { c.hasQuit = true }
	c.session, err = session.New(context.Background(), session.Options{
		Contracts: contracts, Plugins: plugins, Library: c.folders.Library, Budget: max(cmp.Or(options.Budget, vm.DefaultBudget), 0),
		Chains: chains, Renderers: reference.Renderers(), Stdout: options.Stdout, Log: options.Log,
		Hooks: session.Hooks{Panic: c.recoverDomain, Closed: func(*host.Domain) { end() }, RunCart: func(string) { end() }, Hotkey: func(key gfx.Hotkey) {
			c.hasQuit = c.hasQuit || key == gfx.HotkeyEscape
		}},
	})
	if err != nil {
		return err
	}
	c.session.Picture.Observe(copier(c.screen.Bytes()))
	c.session.Sound.Observe(copier(c.sound[:]))
	if err := c.openWorkspace(); err != nil {
		return err
	}
	game := session.Game{Cartridge: c.cartridge, Seed: options.Seed, Paths: c.workspace.Paths, Console: c.workspace.Console}
	if err := c.session.Load(game); err != nil {
		return err
	}
	return c.session.Boot()
}

func (c *Console) choosePlugins(contracts []*contract.Contract) (map[string][]host.Plugin, error) {
	var saves fs.Folder
	if c.options.DataDir == "" {
		saves = new(fs.MemoryFolder)
	}
	plugins := reference.Plugins(saves)
	for domain, choice := range c.options.Plugins {
		plugin, err := choice.resolve(domain, "", contracts)
		if err != nil {
			return nil, err
		}
		plugins[domain] = []host.Plugin{plugin}
	}
	return plugins, nil
}

func (c *Console) chooseFilters(contracts []*contract.Contract) (map[string]session.Chain, error) {
	chains := map[string]session.Chain{}
	for domain, choices := range c.options.Filters {
		for _, choice := range choices {
			filter, err := choice.resolve(domain, host.Filter, contracts)
			if err != nil {
				return nil, err
			}
			chains[domain] = session.Chain{Filters: append(chains[domain].Filters, filter)}
		}
	}
	return chains, nil
}

// needsPath reports whether a domain works on the disk. The reference plugins need it only for saves that are to last.
func (c *Console) needsPath(domain *contract.Contract) bool {
	_, isChosen := c.options.Plugins[domain.Domain]
	return isChosen || c.options.DataDir != "" && domain.WorksOn == contract.Saves
}

func (c *Console) openWorkspace() (err error) {
	request := storage.Request{Folders: c.folders, Cartridge: c.cartridge, Log: c.options.Log}
	for _, domain := range c.session.Contracts() {
		if c.needsPath(domain) {
			request.Contracts = append(request.Contracts, domain)
		}
	}
	if c.options.DataDir != "" {
		request.Lasting = c.session.Capabilities(c.cartridge)
		request.FolderName = func() (string, error) {
			return config.SavesIn(c.options.DataDir, c.options.Log).Folder(c.cartridge, nil)
		}
	}
	c.workspace, err = storage.Open(request)
	return err
}

// A copier keeps each frame's capture in a buffer.
type copier []byte

func (copier) Wants(int64) bool { return true }

func (buffer copier) Observe(capture session.Capture) error {
	copy(buffer, capture.Data)
	return nil
}
