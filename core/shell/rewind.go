package shell

import "github.com/prometeu-go/prometeu/core/session"

// rewindPace is how many frames a held key goes back in the time of one.
const rewindPace = 2

// Rewind takes the game back, and tells by how many frames. Any goroutine may call it.
func (s *Shell) Rewind(frames int64) (went int64, err error) {
	err = s.travel(func() (err error) {
		defer s.overlay.setRewinding(false)
		went, err = s.rewind(frames)
		return err
	})
	return went, err
}

func (s *Shell) rewind(frames int64) (int64, error) {
	if s.outputs.player != nil {
		return 0, errInReplay
	}
	// The frames that are run again on the way must be neither seen nor heard.
	s.overlay.setRewinding(true)
	went, picture, err := s.session.Rewind(frames)
	if went == 0 || err != nil {
		return 0, err
	}
	if recorder := s.outputs.recorder; hasFiles && recorder != nil {
		recorder.Rewound(went)
	}
	copy(s.outputs.last.Frame.Bytes(), picture)
	s.overlay.sendPicture()
	s.jumped()
	return went, nil
}

// rewindByKey reports whether the key is held, or was tapped, in which case no frame is to run.
func (s *Shell) rewindByKey() (bool, error) {
	isAsked := s.options.Rewind && s.outputs.player == nil && (s.session.HoldsRewind || s.tappedRewind)
	if s.tappedRewind = false; !isAsked {
		s.overlay.setRewinding(false)
		return false, nil
	}
	if _, err := s.rewind(rewindPace); !session.IsRefusal(err) {
		return true, err
	}
	return true, nil
}
