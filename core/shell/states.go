package shell

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/prometeu-go/prometeu/core/capture"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/state"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// slotCount is how many states the keys can keep for each game.
const slotCount = 4

// A ScheduledState is written just before a frame.
type ScheduledState struct {
	Frame int64
	Path  string
}

// slots is where the keys save to. Without a disk they last as long as the run.
type slots struct {
	chosen int
	kept   [slotCount]*state.State
}

// SaveState gives the running game's state. Any goroutine may call it.
func (s *Shell) SaveState() (saved *state.State, err error) {
	err = s.travel(func() (err error) {
		saved, err = s.session.Snapshot()
		return err
	})
	return saved, err
}

// LoadState puts the running game in a state. Any goroutine may call it.
func (s *Shell) LoadState(saved *state.State) error {
	return s.travel(func() error { return s.loadState(saved) })
}

// travel has the frame loop do something that needs a game between two frames.
func (s *Shell) travel(move func() error) error {
	_, err := s.await(s.remote.requests, func(done completion) { done(0, s.tryTravel(move)) })
	return err
}

func (s *Shell) tryTravel(move func() error) error {
	if s.screens > 0 || !s.game.isBooted {
		return &host.Refused{Cause: errors.New("the game is halted")}
	}
	err := move()
	if err != nil && !session.IsRefusal(err) {
		s.failure = err
	}
	return err
}

func (s *Shell) loadState(saved *state.State) error {
	if s.outputs.player != nil {
		return errInReplay
	}
	if err := s.session.Restore(saved); err != nil {
		return err
	}
	if recorder := s.outputs.recorder; hasFiles && recorder != nil {
		recorder.Loaded(saved)
	}
	s.jumped()
	return nil
}

var errInReplay = &host.Refused{Cause: errors.New("a replay is playing")}

// jumped is told that the game is at another frame than it was.
func (s *Shell) jumped() {
	s.remote.frame.Store(s.session.Frame())
	s.seekScript()
}

// seekScript holds what the script would hold by now, had it played all along.
func (s *Shell) seekScript() {
	if s.outputs.script != nil {
		s.session.Play(s.outputs.script.Before(s.session.Frame() - s.scriptStart))
		s.session.Input.Take()
	}
}

// loadFirstState starts the run from Options.State.
func (s *Shell) loadFirstState() error {
	saved := s.options.State
	if saved == nil {
		return nil
	}
	if err := s.loadState(saved); err != nil {
		return fmt.Errorf("the state can't be loaded: %w", asError(err))
	}
	if s.options.State = nil; s.options.Frames >= 0 {
		s.options.Frames += saved.Frame
	}
	return nil
}

// asError keeps a plugin's refusal of a state from being taken for a Panic.
func asError(err error) error {
	if session.IsRefusal(err) {
		return errors.New(wire.PrintableLine(err.Error()))
	}
	return err
}

func (s *Shell) saveDueStates() error {
	for index := 0; hasFiles && index < len(s.options.States); index++ {
		if due := s.options.States[index]; due.Frame == s.session.Frame() {
			saved, err := s.session.Snapshot()
			if err == nil {
				err = capture.WriteFile(due.Path, writerOf(saved))
			}
			if err != nil {
				return fmt.Errorf("%s can't be saved: %w", due.Path, asError(err))
			}
			s.options.States = slices.Delete(slices.Clone(s.options.States), index, index+1)
			index--
		}
	}
	return nil
}

func writerOf(saved *state.State) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := out.Write(saved.Encode())
		return err
	}
}

func (s *Shell) pressStateKey(key gfx.Hotkey) {
	var err error
	words := "Slot"
	switch key {
	case gfx.HotkeySlot:
		s.slots.chosen = (s.slots.chosen + 1) % slotCount
	case gfx.HotkeySave:
		words, err = "Saved in slot", s.tryTravel(s.saveSlot)
	case gfx.HotkeyLoad:
		words, err = "Loaded slot", s.tryTravel(s.loadSlot)
	}
	if errors.Is(err, fs.ErrNotExist) {
		words = "Nothing is in slot"
	} else if err != nil {
		s.options.Log.Warn("the slot can't be used: " + wire.PrintableLine(err.Error()))
		words = "Can't use slot"
	}
	s.overlay.notify(fmt.Sprint(words, " ", s.slots.chosen+1))
}

func (s *Shell) slotPath() string {
	game := strconv.FormatUint(s.game.cartridge.Manifest.AppID, 10)
	return filepath.Join(s.options.Folders.States, game, strconv.Itoa(s.slots.chosen+1)+state.Extension)
}

func (s *Shell) saveSlot() error {
	saved, err := s.session.Snapshot()
	if err != nil {
		return err
	}
	if !hasFiles || !s.options.hasDisk() {
		s.slots.kept[s.slots.chosen] = saved
	} else if err := cart.ReplaceFile(s.slotPath(), 0o600, writerOf(saved)); err != nil {
		return &host.Refused{Cause: err}
	}
	return nil
}

func (s *Shell) loadSlot() (err error) {
	saved := s.slots.kept[s.slots.chosen]
	if hasFiles && s.options.hasDisk() {
		saved, err = state.Read(s.slotPath())
	} else if saved == nil {
		err = fs.ErrNotExist
	}
	if err != nil {
		return &host.Refused{Cause: err}
	}
	return s.loadState(saved)
}
