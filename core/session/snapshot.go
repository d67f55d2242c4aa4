package session

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/state"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The state of an external domain lies partly in the world, so its checkpoint can't be stored. One that has
// these two console calls is saved and restored through them, and any other is left as it is.
const exportCall, importCall = "export", "import"

func refused(format string, args ...any) error {
	return &host.Refused{Cause: fmt.Errorf(format, args...)}
}

// IsRefusal reports whether an error of Snapshot, Restore, Rewind or Replace has left the game as it was. Any other ends it.
func IsRefusal(err error) bool {
	_, is := errors.AsType[*host.Refused](err)
	return is
}

// Snapshot gives the game as it is before its next frame.
func (s *Session) Snapshot() (*state.State, error) {
	saved, err := s.snapshotDomains()
	if err == nil {
		saved.Values = s.game.machine.Values()
		err = s.exportInto(saved.Domains)
	}
	return saved, err
}

// snapshotDomains leaves out the values and the external domains.
func (s *Session) snapshotDomains() (*state.State, error) {
	g := s.game
	saved := &state.State{AppID: g.Cartridge.Manifest.AppID, Title: g.Cartridge.Manifest.Title, Frame: g.frame, Seed: g.Seed,
		Assets: g.assetNames(), Input: g.registers.Encode(), Domains: map[string]state.Domain{}}
	held, err := s.domainStates()
	for d, each := range held {
		saved.Domains[d.Contract.Domain] = state.Domain{Checkpoint: each.Checkpoint, Assets: slices.Sorted(maps.Keys(each.Assets))}
	}
	return saved, err
}

func (s *Session) domainStates() (map[*host.Domain]host.State, error) {
	held, err := map[*host.Domain]host.State{}, s.Settle()
	for _, d := range s.Host.Domains {
		if err == nil && !d.Contract.External && !d.HasStandIn() {
			held[d], err = d.State()
		}
	}
	return held, err
}

func canExport(d *host.Domain) bool {
	call := d.Contract.CallIndex(exportCall)
	return d.Contract.WorksOn != "" && d.Contract.External && call >= 0 && d.Serves(call)
}

func (s *Session) exportInto(domains map[string]state.Domain) error {
	for _, d := range s.Host.Domains {
		if !canExport(d) {
			continue
		}
		results, err := d.Query(d.Contract.CallIndex(exportCall))
		if err != nil {
			return err
		}
		if !results[0].Bool() {
			return refused("the files that the game has open are too large, or can't be read")
		}
		domains[d.Contract.Domain] = state.Domain{Checkpoint: results[1].Bytes}
	}
	return nil
}

func (s *Session) importFrom(domains map[string]state.Domain) error {
	for _, d := range s.Host.Domains {
		exported := domains[d.Contract.Domain].Checkpoint
		if !canExport(d) {
			continue
		}
		if len(exported) > wire.MaxCheckpoint {
			return refused("its open files are too large")
		}
		results, err := d.Query(d.Contract.CallIndex(importCall), wire.Bytes(exported))
		if err != nil {
			return err
		}
		if !results[0].Bool() {
			return refused("its open files are damaged, or there is no room for them")
		}
	}
	return nil
}

func (g *game) openPack() *pack.Reader {
	if g.pack == nil {
		var err error
		packed := g.Cartridge.Pack()
		if g.pack, err = pack.Open(packed, packed.Size()); err != nil {
			g.pack = new(pack.Reader) // the game has no assets, or could not have booted
		}
	}
	return g.pack
}

func (g *game) assetNames() []string {
	if g.names == nil {
		g.names = make([]string, g.openPack().Len()+1)
		for id := range g.pack.Len() {
			g.names[id+1] = g.pack.Entry(id + 1).Name
		}
	}
	return g.names
}

// Restore puts the game in a state, which is untrusted. It logs what could not be kept as it was, if the game has been rebuilt since.
func (s *Session) Restore(saved *state.State) error {
	g := s.game
	if manifest := g.Cartridge.Manifest; saved.AppID != manifest.AppID {
		return refused("it is a state of another game, %.100q, and this is %.100q", saved.Title, manifest.Title)
	}
	err := s.restore(saved, func() error { return s.importFrom(saved.Domains) })
	if err == nil {
		g.history.forget()
	}
	return err
}

// restore changes nothing unless all goes well, its last step included.
func (s *Session) restore(saved *state.State, lastStep func() error) error {
	g := s.game
	var registers input.Registers
	image, err := g.machine.Prepare(saved.Values, saved.Assets, g.assetNames())
	if err = errors.Join(err, registers.Decode(saved.Input)); err != nil {
		return &host.Refused{Cause: err}
	}
	before, err := s.domainStates()
	if err != nil {
		return err
	}
	if slices.Equal(saved.Assets, g.assetNames()) {
		err = s.restoreDomains(saved, before)
	} else {
		err = s.restoreWithOtherAssets(saved)
	}
	if err == nil {
		err = lastStep()
	}
	if IsRefusal(err) {
		return cmp.Or(s.setDomainStates(before), err)
	}
	if err == nil {
		g.registers, g.Seed = registers, saved.Seed
		s.install(image, saved.Frame)
	}
	return err
}

func (s *Session) install(image *vm.Image, frame int64) {
	g := s.game
	g.machine.Install(image)
	g.machine.SetRegisters(seedRegister, []int64{g.Seed})
	for _, note := range image.Notes {
		s.options.Log.Info(wire.PrintableLine(note))
	}
	s.frame, g.frame = s.frame-g.frame+frame, frame
	for _, output := range s.pipelines {
		output.done = s.frame
	}
}

func (s *Session) restoreDomains(saved *state.State, before map[*host.Domain]host.State) error {
	targets, total := map[*host.Domain]host.State{}, int64(0)
	for d, held := range before {
		wanted := saved.Domains[d.Contract.Domain]
		target := host.State{Assets: map[int64][]byte{}, Checkpoint: wanted.Checkpoint}
		for _, id := range wanted.Assets {
			entry := s.game.pack.Entry(id)
			if entry == nil || !d.Contract.HoldsAssets {
				return refused("it hands %s an asset that there is not", d.Name())
			}
			if total += entry.Size; total > pack.MaxResident {
				return refused("it has more assets than can be resident")
			}
			var err error
			if target.Assets[id] = held.Assets[id]; target.Assets[id] == nil {
				if target.Assets[id], err = s.game.pack.Payload(entry); err != nil {
					return &host.Refused{Cause: err}
				}
			}
		}
		targets[d] = target
	}
	return s.setDomainStates(targets)
}

func (s *Session) setDomainStates(targets map[*host.Domain]host.State) error {
	if err := s.Settle(); err != nil {
		return err
	}
	for _, d := range s.Host.Domains {
		if target, isWanted := targets[d]; isWanted {
			if err := d.SetState(target); err != nil {
				return err
			}
			s.game.resident.set(d, target.Assets)
		}
	}
	return nil
}
