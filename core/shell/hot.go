package shell

import (
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// ReloadHot has the game go on with a new build, from between two frames. If its values
// can't be carried over, it says why, and is Reload. Any goroutine may call it.
func (s *Shell) ReloadHot(cartridge *cart.Cartridge) {
	build := s.session.Compile(cartridge)
	s.betweenFrames(func() {
		if s.screens > 0 || !s.game.isBooted || s.game.next != nil {
			build.Discard()
			s.reload(cartridge)
		} else if err := s.replace(build, cartridge); session.IsRefusal(err) {
			s.options.Log.Warn("the game starts again, since " + wire.PrintableLine(err.Error()))
			s.reload(cartridge)
		} else {
			s.failure = err
		}
	})
}

func (s *Shell) replace(build session.Build, cartridge *cart.Cartridge) error {
	// A replay is of one program.
	if err := s.session.Settle(); err != nil {
		return err
	}
	if s.outputs.recorder != nil && s.options.Files.Record != "" {
		s.options.Log.Info("the recording has ended, since its game has changed")
		defer func() { s.options.Files.Record = "" }()
	}
	if err := s.outputs.endGame(); err != nil {
		return err
	}
	err := s.session.Replace(build, func() error {
		if s.game.workspace == nil {
			return nil
		}
		return s.game.workspace.WritePack(cartridge)
	})
	if err == nil {
		s.game.cartridge, s.overlay.problem = cartridge, ""
		s.overlay.setTitle(cartridge.Manifest.Title)
		s.overlay.setIcon(cartridge.Icon)
		s.publishStatus()
	}
	return err
}

func (s *Shell) reload(cartridge *cart.Cartridge) {
	s.game.next, s.game.isReloaded, s.overlay.problem = cartridge, true, ""
}
