package shell

import (
	"errors"
	"math/rand/v2"
	"path/filepath"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/storage"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A game is one boot of a cartridge, as the shell sees it.
type game struct {
	cartridge *cart.Cartridge
	workspace *storage.Workspace // nil without a disk
	isBooted  bool

	// Either of these ends the game when its frame ends, as does its own quit.
	escaped bool
	next    *cart.Cartridge
	// isReloaded says that next is this game, rebuilt.
	isReloaded bool
}

func (s *Shell) isGameOver() bool { return s.game.escaped || s.game.next != nil || s.session.HasQuit() }

func (s *Shell) isRunOver() bool {
	return s.options.Frames >= 0 && s.session.Frame() >= s.options.Frames
}

// play runs one game to its end, and gives the cartridge to play next, if any.
func (s *Shell) play(cartridge *cart.Cartridge) (*cart.Cartridge, error) {
	err := s.boot(cartridge)
	if err == nil {
		err = s.loop()
	}
	if f, is := errors.AsType[*fault.Fault](err); is {
		err = s.crash(f)
	}
	home := s.options.Home
	if errors.Is(err, session.ErrUnloadable) && home != nil && home != cartridge {
		s.reportDamagedCartridge(err)
		return home, nil
	}
	if err != nil || s.isRunOver() {
		return nil, err
	}
	if s.game.next == nil && s.isGameOver() && cartridge != home {
		return home, nil
	}
	return s.game.next, nil
}

// boot gives a cartridge its files and its domains, and readies it for frame 0.
func (s *Shell) boot(cartridge *cart.Cartridge) error {
	isFirst := s.game == nil
	if !isFirst && s.game.isReloaded {
		s.scriptStart = s.session.Frame()
		s.seekScript()
	}
	s.game = &game{cartridge: cartridge}
	s.setPaused(false)
	s.overlay.setTitle(cartridge.Manifest.Title)
	s.overlay.setIcon(cartridge.Icon)
	next := session.Game{Cartridge: cartridge, Seed: s.chooseSeed()}
	if hasFiles && s.options.hasDisk() {
		if err := s.openWorkspace(); err != nil {
			return err
		}
		next.Paths, next.Console = s.game.workspace.Paths, s.game.workspace.Console
	}
	err := s.session.Load(next)
	if isFirst && s.options.GuessedGfx {
		s.session.Picture.Device().DropFallbacks()
	}
	if err != nil {
		return err
	}
	if isFirst && !s.options.Headless && !s.isInteractive() && s.options.Unseen != nil {
		s.options.Unseen(&s.options)
	}
	s.publishStatus()
	if err := s.outputs.beginGame(next, s.game.workspace); err != nil {
		return err
	}
	defer s.publishStatus() // booting may put a renderer in
	if err := s.session.Boot(); err != nil {
		return err
	}
	s.game.isBooted = true
	s.overlay.setHurried(s.options.Paced && !s.isPaced())
	return s.loadFirstState()
}

func (s *Shell) chooseSeed() int64 {
	switch {
	case s.outputs.player != nil:
		return s.outputs.player.Seed
	case s.options.State != nil:
		return s.options.State.Seed
	case s.options.Seed != nil:
		return *s.options.Seed
	}
	return rand.Int64()
}

func (s *Shell) openWorkspace() (err error) {
	cartridge := s.game.cartridge
	request := storage.Request{Folders: s.options.Folders, Cartridge: cartridge, Contracts: s.session.Contracts(), Log: s.options.Log}
	// A replay must not touch the saves, and a game that can't save needs no folder.
	if s.outputs.player == nil {
		request.Lasting = s.session.Capabilities(cartridge)
	}
	if s.options.SaveFolder != nil {
		request.FolderName = s.chooseSaveFolder
	}
	s.game.workspace, err = storage.Open(request)
	return err
}

func (s *Shell) chooseSaveFolder() (string, error) {
	var ask func(string) bool
	var interruption error
	if !s.options.Headless {
		ask = func(question string) (yes bool) {
			yes, interruption = s.ask(question)
			return yes
		}
	}
	name, err := s.options.SaveFolder(s.game.cartridge, ask)
	if interruption != nil {
		return "", interruption
	}
	return name, err
}

// endGame frees what a game held, once its plugins are gone.
func (s *Shell) endGame() error {
	err := s.outputs.endGame()
	if s.game != nil && s.game.workspace != nil {
		err = errors.Join(err, s.game.workspace.Close())
		s.game.workspace = nil
	}
	return err
}

// runCart has a cartridge of the library follow this frame.
func (s *Shell) runCart(name string) {
	cartridge, err := cart.Open(filepath.Join(s.options.Folders.Library, name))
	if err != nil {
		// Only its manifest had been read, so a damaged one shows here. The game that asked goes on.
		s.reportDamagedCartridge(err)
		return
	}
	s.game.next = cartridge
}

func (s *Shell) reportDamagedCartridge(damage error) {
	s.options.Log.Error(wire.PrintableLine(damage.Error()))
	s.overlay.notify("That cartridge is damaged")
}
