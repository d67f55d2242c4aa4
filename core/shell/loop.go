package shell

import (
	"cmp"
	"io"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// loop runs frames until the game or the run is over.
func (s *Shell) loop() error {
	s.clock.restart()
	for !s.isGameOver() {
		if err := cmp.Or(s.followReplay(), s.saveDueStates()); err != nil {
			return err
		}
		if s.isRunOver() {
			break
		}
		if err := s.awaitFrame(); err != nil {
			return err
		}
		if s.isGameOver() || s.isRunOver() {
			break
		}
		if err := s.runFrame(); err == io.EOF {
			break // the replay's end
		} else if err != nil {
			return err
		}
	}
	return s.session.Settle()
}

// awaitFrame does all that belongs between two frames, until the next is due.
func (s *Shell) awaitFrame() error {
	host := s.session.Host
	for err := host.Poll(); ; err = host.Idle(s.clock.nextLook()) {
		if err == nil {
			err = s.handleEvents()
		}
		if err != nil || s.isGameOver() {
			return err
		}
		isDue := s.clock.startFrame(s.isPaced())
		if !isDue && !s.clock.paused {
			continue
		}
		if isRewinding, err := s.rewindByKey(); err != nil {
			return err
		} else if isDue && !isRewinding {
			return s.swaps.beforeFrame()
		}
	}
}

func (s *Shell) runFrame() error {
	if line, isScripted := s.outputs.script[s.session.Frame()-s.scriptStart]; isScripted {
		s.session.Play(line)
	}
	cost, err := s.session.Step()
	if err != nil {
		return err
	}
	s.overlay.frameDrawn()
	s.outputs.endFrame()
	s.remote.frame.Store(s.session.Frame())
	s.stats.add(cost, s.isPaced() && s.clock.late())
	if s.overlay.stats != "" && (s.stats.isStale() || s.clock.paused) {
		s.overlay.stats = s.stats.recent()
	}
	return nil
}

// handleEvents serves the user between frames, and on a crash screen: other goroutines' requests, swaps and keys.
func (s *Shell) handleEvents() error {
	for len(s.remote.requests) > 0 && s.failure == nil {
		(<-s.remote.requests)()
	}
	s.beginRequestedSwaps()
	for _, mirror := range s.closedMirrors {
		s.removeStage(mirror)
	}
	s.closedMirrors = nil
	if err := s.session.Host.AdvanceSwaps(); err != nil {
		return err
	}
	// Acting on one may wait for a plugin, and so bring more.
	for len(s.hotkeys) > 0 {
		key := s.hotkeys[0]
		s.hotkeys = s.hotkeys[1:]
		s.pressHotkey(key)
	}
	if failure := s.failure; failure != nil {
		s.failure = nil
		return failure
	}
	if err := s.checkClosing(); err != nil {
		return err
	}
	s.overlay.refresh()
	return s.session.Flush()
}

func (s *Shell) duringLongFrame() error {
	s.outputs.limitLiveRecording()
	return s.checkClosing()
}

func (s *Shell) checkClosing() error {
	if s.closing {
		return errQuit
	}
	return nil
}

// queueHotkey keeps only a few, so that a plugin can't fill the memory with them.
func (s *Shell) queueHotkey(key gfx.Hotkey) {
	const most = 16
	if len(s.hotkeys) < most {
		s.hotkeys = append(s.hotkeys, key)
	}
}

func (s *Shell) pressHotkey(key gfx.Hotkey) {
	isForDevelopers, needsDisk := key == gfx.HotkeyStep || key == gfx.HotkeyStats, key == gfx.HotkeyScreenshot || key == gfx.HotkeyGIF
	if isForDevelopers && s.options.Shipped || needsDisk && !s.options.hasDisk() {
		return
	}
	switch key {
	case gfx.HotkeyPause:
		s.setPaused(!s.clock.paused)
	case gfx.HotkeyStep:
		s.setPaused(true)
		s.clock.steps++
	case gfx.HotkeyStats:
		if s.overlay.stats == "" {
			s.overlay.stats = s.stats.recent()
		} else {
			s.overlay.stats = ""
		}
	case gfx.HotkeyScreenshot:
		s.outputs.saveScreenshot(s.overlay.cover)
		s.overlay.notify("Screenshot taken")
	case gfx.HotkeyGIF:
		s.outputs.saveClip()
		s.overlay.notify("Clip taken")
	case gfx.HotkeyMute, gfx.HotkeyQuieter, gfx.HotkeyLouder:
		s.overlay.changeVolume(key)
	case gfx.HotkeySave, gfx.HotkeyLoad, gfx.HotkeySlot:
		if !s.options.Shipped || s.options.Rewind {
			s.pressStateKey(key)
		}
	case gfx.HotkeyRewind:
		s.tappedRewind = s.screens == 0
	case gfx.HotkeyEscape:
		question := "Press Esc again to quit"
		if s.session.ReadsKeyboard() {
			question = "Press F10 again to quit"
		}
		s.game.escaped = !s.options.Shipped || s.overlay.panels().Notice == question
		if !s.game.escaped {
			s.overlay.notify(question)
		}
	}
}

func (s *Shell) setPaused(paused bool) {
	if s.clock.paused = paused; !paused {
		s.clock.steps = 0
	}
	s.overlay.setPaused(paused)
}

// needsScreenshot reports whether a frame may be the last. A capture takes as long as many
// a frame, so a run that races along unseen makes only a few, in case of Ctrl-C.
func (s *Shell) needsScreenshot(frame int64) bool {
	const spacing = 16
	return s.options.Files.Screenshot != "" &&
		(s.options.Paced || s.isInteractive() || s.isGameOver() || frame+1 == s.options.Frames || frame%spacing == 0)
}
