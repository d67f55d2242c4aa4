package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The tables behind a game's intrinsics, beside those of input.go.
const (
	frameRegister = "system.frame"
	seedRegister  = "system.seed"
)

// A Game is what Load needs to start one.
type Game struct {
	Cartridge *cart.Cartridge
	Seed      int64
	// Paths gives a file or folder to each domain that works on one of this game's.
	Paths map[string]string
	// Console names this run of the game to its plugins, in hex digits.
	Console string
}

// A game is one boot of a cartridge. Nothing in it reaches the next.
type game struct {
	Game
	machine *vm.Machine // nil if linking failed
	linkErr error
	// loaded says that its domains have all had their turn to start.
	loaded    bool
	frame     int64
	registers input.Registers
	history   history
	// pack and names are read from the cartridge when they are first needed.
	pack     *pack.Reader
	names    []string
	resident residents
	tape     Tape
	quit     bool
}

func (g *game) free() error {
	if g == nil || g.machine == nil {
		return nil
	}
	g.history.forget()
	machine := g.machine
	g.machine = nil
	return machine.Close()
}

// Capabilities lists the domains that a cartridge may call in this session.
func (s *Session) Capabilities(cartridge *cart.Cartridge) []string {
	isDenied := func(capability string) bool { return slices.Contains(s.options.Deny, capability) }
	return slices.DeleteFunc(slices.Clone(cartridge.Manifest.Capabilities), isDenied)
}

// StartDevices starts the domains that outlive games, for a shell that has something to show before the first Load.
func (s *Session) StartDevices() error {
	outlivesGames := func(d *host.Domain) bool { return d.Contract.OutlivesGames() && d.Index < len(contract.Domains) }
	return cmp.Or(s.Host.Start(outlivesGames, func() {})...)
}

// Load starts the domains that a game lacks, and links it meanwhile. None of the game runs yet.
// A plugin that can't start for the first game is the error. For a later one that is a Panic, as it is within a game.
func (s *Session) Load(next Game) error {
	isFirst := s.game == nil
	g := &game{Game: next, resident: residents{sizes: map[residentKey]int{}}}
	s.game = g
	for _, d := range s.Host.Domains {
		if s.options.StandIn != nil {
			d.SetStandIn(s.options.StandIn(d.Contract, g.Cartridge))
		}
		if !d.Contract.OutlivesGames() {
			d.Path, d.Console = g.Paths[d.Contract.Domain], cmp.Or(g.Console, "0")
		}
		if d.Contract.WorksOn == contract.Pack {
			d.Content = g.Cartridge.Pack()
		}
	}
	starting := s.Host.All()
	failures := s.Host.Start(func(*host.Domain) bool { return true }, func() { s.link(g) })
	g.loaded = true
	if isFirst {
		return cmp.Or(failures...)
	}
	for i, d := range starting {
		if failures[i] == nil {
			continue
		}
		f, err := d.StartFault(failures[i])
		if err == nil {
			err = listener{s}.Panic(d, f)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) link(g *game) {
	config := s.configFor(g.Cartridge)
	if s.Instrument != nil {
		s.Instrument(&config)
	}
	g.machine, g.linkErr = vm.Load(g.Cartridge.Program, config)
}

func (s *Session) configFor(cartridge *cart.Cartridge) vm.Config {
	lengths := map[string]int{frameRegister: 1, seedRegister: 1}
	for _, table := range inputTables(new(input.Registers)) {
		lengths[table.name] = len(table.values)
	}
	return vm.Config{Contracts: s.options.Contracts, Capabilities: s.Capabilities(cartridge), Budget: s.options.Budget, Host: link{s}, Registers: lengths}
}

// IsLoaded reports whether every domain has had its turn to start for a game that has not been unloaded.
func (s *Session) IsLoaded() bool { return s.game != nil && s.game.loaded }

// Boot readies a loaded game for its first Step. Its error is the Trap that linking found, if there was one.
func (s *Session) Boot() error {
	g := s.game
	if g.linkErr != nil {
		return g.linkErr
	}
	s.pluginLog.setGame(g.machine, g.Cartridge.Pack())
	g.machine.SetRegisters(seedRegister, []int64{g.Seed})
	for _, d := range s.Host.Domains {
		if err := s.require(d); err != nil {
			return err
		}
	}
	for _, d := range s.Host.Domains {
		if err := s.makeBootCalls(d); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) makeBootCalls(d *host.Domain) error {
	for index, call := range d.Contract.Calls {
		if call.Boot {
			if err := s.makeBootCall(d, index); err != nil {
				return err
			}
		}
	}
	return nil
}

// require holds a domain's plugin to what the game needs. One that is only too old gets the renderer in front of it.
func (s *Session) require(d *host.Domain) error {
	needs := host.Needs{Calls: s.game.machine.Uses(d.Index)}
	output, noChain := s.Output(d.Contract.Domain)
	if noChain == nil {
		needs.Version = output.medium.versionNeeded(s.game.openPack())
	}
	if err := d.Require(needs); err != host.ErrOutdated {
		return err
	}
	return output.SplitNow()
}

// ErrUnloadable says that a domain refused a cartridge at boot, as assets does one that is damaged.
var ErrUnloadable = errors.New("can't be loaded")

// makeBootCall repeats a contract's boot call until the plugin has no more to do.
func (s *Session) makeBootCall(d *host.Domain, call int) error {
	status, more := int64(0), true
	for steps := 0; more && status == 0; steps++ {
		err := d.Wait(d.Ask(call, nil, func(results []wire.Value) error {
			if steps > pack.MaxAssets || s.game.resident.handed > pack.MaxResident {
				return &wire.BadReply{Problem: fmt.Sprintf("more to %s than a cartridge can hold", d.Contract.Calls[call].Name)}
			}
			status, more = results[0].Int, results[1].Bool()
			return nil
		}))
		if err != nil {
			return err
		}
	}
	if c := d.Contract; status != 0 {
		title, reason := s.game.Cartridge.Manifest.Title, c.Enum(c.Status).Cases[status].Name
		return fmt.Errorf("%.200q: the cartridge's %s %w: %s", title, c.Domain, ErrUnloadable, reason)
	}
	return nil
}

// HasQuit reports whether the game has asked to end with this frame.
func (s *Session) HasQuit() bool { return s.game != nil && s.game.quit }

// Unload leaves nothing of a game for the next: no voice, image or handle, and no way to its saves.
// The domains that are confined to its files are ended, since confinement can only narrow.
func (s *Session) Unload() error {
	for _, d := range s.Host.Domains {
		if d.Contract.OutlivesGames() {
			if err := d.Reset(); err != nil {
				return err
			}
		}
	}
	// Only now, since a Panic screen above takes swaps, whose plugins are given this game's files.
	s.game.loaded = false
	s.Host.AbandonSwaps()
	for _, d := range s.Host.Domains {
		if !d.Contract.OutlivesGames() {
			d.Stop()
		}
	}
	return s.game.free()
}
