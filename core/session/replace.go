package session

import (
	"cmp"
	"errors"
	"slices"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/state"
	"github.com/prometeu-go/prometeu/sdk/assets"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Build is a cartridge whose program has been compiled, to take the place of the running one.
type Build struct{ game *game }

// Compile does the slow part of Replace. Any goroutine may call it.
func (s *Session) Compile(cartridge *cart.Cartridge) Build {
	g := &game{Game: Game{Cartridge: cartridge}}
	s.link(g)
	return Build{g}
}

// Discard frees a build that Replace was not given.
func (b Build) Discard() { _ = b.game.free() } // nothing is lost with it

// Replace has the game go on with another build's code and assets. If those have changed, writePack must put the new
// ones at the old one's path. After a refusal, which names its cause, the game can only be unloaded.
func (s *Session) Replace(build Build, writePack func() error) error {
	old, g := s.game, build.game
	defer func() { _ = build.game.free() }()
	if g.linkErr != nil {
		return &host.Refused{Cause: g.linkErr}
	}
	if err := s.checkSameWorld(old.Cartridge, g.Cartridge); err != nil {
		return err
	}
	saved, err := s.snapshotDomains()
	if err != nil {
		return err
	}
	image, err := g.machine.Prepare(old.machine.Values(), saved.Assets, g.assetNames())
	if err != nil {
		return &host.Refused{Cause: err}
	}
	g.Seed, g.Paths, g.Console, g.loaded = old.Seed, old.Paths, old.Console, true
	g.frame, g.registers, g.resident, g.tape = old.frame, old.registers, old.resident, old.tape
	g.registers.Unlatch()
	s.game, build.game = g, old
	s.install(image, g.frame)
	s.pluginLog.setGame(g.machine, g.Cartridge.Pack())
	if !haveSameAssets(old, g) {
		err = s.changePack(saved, writePack)
	}
	for _, d := range s.Host.Domains {
		if err == nil {
			err = s.require(d)
		}
	}
	return err
}

func haveSameAssets(a, b *game) bool {
	isSame := slices.Equal(a.assetNames(), b.assetNames())
	for id := int64(1); isSame && id <= a.pack.Len(); id++ {
		first, second := a.pack.Entry(id), b.pack.Entry(id)
		isSame = first.Checksum == second.Checksum && first.Size == second.Size && first.Preload == second.Preload
	}
	return isSame
}

// checkSameWorld refuses a build that needs other folders or plugins than the running game was given.
func (s *Session) checkSameWorld(old, next *cart.Cartridge) error {
	if old.Manifest.AppID != next.Manifest.AppID {
		return refused("its app_id has changed")
	}
	for _, d := range s.Host.Domains {
		name := d.Contract.Domain
		isNew := slices.Contains(next.Manifest.Capabilities, name) && !slices.Contains(old.Manifest.Capabilities, name)
		if isNew && (d.Contract.Path == "write" || d.HasStandIn()) {
			return refused("it now uses %s", name)
		}
	}
	return nil
}

func (s *Session) packDomain() *host.Domain {
	return s.Host.Domains[slices.IndexFunc(s.Host.Domains, func(d *host.Domain) bool { return d.Contract.WorksOn == contract.Pack })]
}

func (s *Session) changePack(saved *state.State, writePack func() error) error {
	d := s.packDomain()
	s.Host.AbandonSwaps()
	d.Stop()
	d.Content = s.game.Cartridge.Pack()
	if err := writePack(); err != nil {
		return err
	}
	if err := cmp.Or(s.Host.Start(func(other *host.Domain) bool { return other == d }, func() {})...); err != nil {
		return &host.Refused{Cause: err}
	}
	return s.restoreWithOtherAssets(saved)
}

// restoreWithOtherAssets is restoreDomains for a state of another pack. Assets are known by their names, and handed over anew.
func (s *Session) restoreWithOtherAssets(saved *state.State) error {
	packed, d := s.game.openPack(), s.packDomain()
	if s.game.Cartridge.LargeAssets != nil && !slices.Equal(saved.Assets, s.game.assetNames()) {
		return refused("its list of assets has changed, and a large game keeps track of them by number")
	}
	renumber := func(id int64) int64 {
		if id < 1 || id >= int64(len(saved.Assets)) {
			return 0
		}
		return packed.Find(saved.Assets[id])
	}
	loads, committed, err := assets.Renumber(saved.Domains[d.Contract.Domain].Checkpoint, int64(len(saved.Assets)-1), packed, renumber)
	if err != nil {
		return &host.Refused{Cause: err}
	}
	// Handing a sound over stops its voices, so the others' checkpoints come last.
	if err := s.setDomainStates(map[*host.Domain]host.State{d: {Checkpoint: loads}, s.Picture.Domain: {}, s.Sound.Domain: {}}); err != nil {
		return err
	}
	s.game.resident.handed = 0
	if err = s.makeBootCalls(d); errors.Is(err, ErrUnloadable) {
		return &host.Refused{Cause: err}
	}
	for _, id := range committed {
		if err == nil && d.Serves(assets.CallFetch) {
			_, err = d.Query(assets.CallFetch, wire.Int(id))
		}
	}
	if err != nil {
		return err
	}
	targets, err := s.domainStates()
	if err != nil {
		return err
	}
	delete(targets, d)
	for other, target := range targets {
		if target.Checkpoint = saved.Domains[other.Contract.Domain].Checkpoint; other == s.Sound.Domain {
			target.Checkpoint = audio.Renumber(target.Checkpoint, renumber)
		}
		targets[other] = target
	}
	return s.setDomainStates(targets)
}
