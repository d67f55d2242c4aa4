package shell

import (
	"fmt"
	"io"
)

// followReplay does what a replay asks for before a frame, and hands the game over at Options.Until.
func (s *Shell) followReplay() error {
	player := s.outputs.player
	if !hasFiles || player == nil {
		return nil
	}
	for {
		saved, err := player.TakeState()
		if err == io.EOF && s.options.Until > 0 || err == nil && saved == nil && s.isPastUntil() {
			return s.handOver()
		}
		if saved == nil {
			return nil // The frame meets any error again.
		}
		if err := s.session.Restore(saved); err != nil {
			return fmt.Errorf("a state in the replay can't be loaded: %w", asError(err))
		}
	}
}

func (s *Shell) isPastUntil() bool {
	return s.options.Until > 0 && s.session.Frame() >= s.options.Until
}

// isPaced is false while a replay is fast-forwarded.
func (s *Shell) isPaced() bool {
	return s.options.Paced && (s.options.Until == 0 || s.outputs.player == nil)
}

func (s *Shell) handOver() error {
	if err := s.session.Settle(); err != nil {
		return err
	}
	player := s.outputs.player
	s.session.SetTape(nil)
	s.session.Picture.Forget(player)
	s.outputs.player = nil
	s.options.Log.Info(fmt.Sprintf("the game is yours from frame %d; what it saves is kept only for this run", s.session.Frame()))
	s.overlay.setHurried(false)
	s.clock.restart()
	return nil
}
