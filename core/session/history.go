package session

import (
	"bytes"
	"context"
	"encoding/binary"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/state"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

const (
	// rewindFrames is how far back a history reaches, at least.
	rewindFrames = 60 * 60
	// Keyframes come so far apart that a minute of them takes about keyframeBudget, within these bounds.
	closestKeyframes, furthestKeyframes = 60, 900
	keyframeBudget                      = 16 << 20
	// A heap of up to largestInline is walked on the frame loop, in a few milliseconds.
	largestInline = 3 << 20
	// logBudget shortens the history of a game that is told a great deal.
	logBudget = 128 << 20
	// An export is kept for every frame that changes it, unless it is over exportPace bytes for each frame since the last.
	exportPace = 4 << 10
)

// A history is a game's last minute: a state now and then, and what each frame since was told. The game
// is deterministic, so any of those frames is a keyframe and a short run away.
type history struct {
	keyframes []keyframe
	frames    []pastFrame // from the first keyframe's on
	logBytes  int
	// answers collects the frame in progress. exports are those of the last frame that has any, which exportAge frames have followed.
	answers   []byte
	exports   map[string]state.Domain
	exportAge int
	isChanged bool

	// ctx ends the work on keyframes that are forgotten.
	ctx    context.Context
	cancel context.CancelFunc
}

type keyframe struct {
	*state.State
	// values gives the state's, which for a large heap another goroutine is working out.
	values func() ([]byte, error)
	size   int
}

// A pastFrame never changes once it is in a history.
type pastFrame struct {
	input input.State
	// answers has the results of its queries, in order, each as a length and a wire.Reply.
	answers []byte
	// exports has the external domains as they were before it, or is nil if the game can't go on from here.
	exports map[string]state.Domain
}

func (h *history) forget() {
	if h.cancel != nil {
		h.cancel()
	}
	*h = history{}
}

func (h *history) noteAnswer(d *host.Domain, results []wire.Value) {
	start := len(h.answers) + 4
	h.answers = (&wire.Reply{Results: results}).Append(append(h.answers, 0, 0, 0, 0))
	binary.LittleEndian.PutUint32(h.answers[start-4:], uint32(len(h.answers)-start))
	h.isChanged = h.isChanged || canExport(d)
}

// remember is called before each frame, and gives the exports for its pastFrame.
func (s *Session) remember() (map[string]state.Domain, error) {
	h := &s.game.history
	// A domain that postpones its checkpoint has just told it.
	if last := len(h.keyframes) - 1; last < 0 || s.frame%closestKeyframes == 1 && h.isDue(s.game.frame, &h.keyframes[last]) {
		if err := s.addKeyframe(); err != nil && !IsRefusal(err) {
			return nil, err
		}
	}
	size := 0
	for _, exported := range h.exports {
		size += len(exported.Checkpoint)
	}
	if h.exportAge++; h.exports == nil || h.isChanged && size <= h.exportAge*exportPace {
		exports := map[string]state.Domain{}
		if err := s.exportInto(exports); err != nil && !IsRefusal(err) {
			return nil, err
		} else if h.exports, h.exportAge, h.isChanged = exports, 0, err != nil; h.isChanged {
			h.exportAge = -furthestKeyframes // What is too large now will be so for a while.
		}
	}
	if h.isChanged {
		return nil, nil
	}
	return h.exports, nil
}

func (h *history) isDue(frame int64, last *keyframe) bool {
	return frame-last.Frame > int64(min(last.size/(keyframeBudget/rewindFrames), furthestKeyframes)-closestKeyframes/2)
}

func (s *Session) addKeyframe() error {
	g, h := s.game, &s.game.history
	saved, err := s.snapshotDomains()
	if err != nil {
		return err
	}
	next := keyframe{State: saved, size: int(g.machine.Stats().HeapBytes)}
	if h.ctx == nil {
		h.ctx, h.cancel = context.WithCancel(context.Background())
	}
	// A browser has one thread, and room for one machine.
	if next.size <= largestInline || len(h.keyframes) == 0 || runtime.GOOS == "js" {
		values := slices.Clip(g.machine.Values())
		next.values, next.size = func() ([]byte, error) { return values, nil }, cap(values)
	} else {
		last := h.keyframes[len(h.keyframes)-1]
		aside := shadow{h.ctx, g.Cartridge.Program, s.configFor(g.Cartridge), last, slices.Clone(h.frames[last.Frame-h.keyframes[0].Frame:])}
		next.values = sync.OnceValues(aside.run)
		go next.values() // whoever needs them asks again
	}
	for name, domain := range saved.Domains {
		if len(h.keyframes) == 0 || !bytes.Equal(domain.Checkpoint, h.keyframes[len(h.keyframes)-1].Domains[name].Checkpoint) {
			next.size += len(domain.Checkpoint)
		}
	}
	h.keyframes = append(h.keyframes, next)
	for len(h.keyframes) > 1 && (h.keyframes[1].Frame < g.frame-rewindFrames || h.logBytes > logBudget) {
		h.drop(0, int(h.keyframes[1].Frame-h.keyframes[0].Frame))
		h.keyframes = slices.Delete(h.keyframes, 0, 1)
	}
	return nil
}

func (h *history) add(frame pastFrame) {
	if len(h.keyframes) > 0 {
		frame.answers = slices.Clone(h.answers)
		h.frames, h.logBytes = append(h.frames, frame), h.logBytes+len(frame.answers)
	}
	if h.answers = h.answers[:0]; h.logBytes > 2*logBudget {
		h.forget()
	}
}

func (h *history) drop(from, until int) {
	for _, frame := range h.frames[from:until] {
		h.logBytes -= len(frame.answers)
	}
	h.frames = slices.Delete(h.frames, from, until)
}

// Rewind takes the game back by some frames, or as far as its history goes, and tells by how many. It gives the picture of the
// frame before the one that it has come to, if that is in the history. No observer sees any of this, and nothing is printed again.
func (s *Session) Rewind(frames int64) (went int64, picture []byte, err error) {
	g, h := s.game, &s.game.history
	if !s.options.Rewind {
		return 0, nil, refused("rewinding is off; run the game with --rewind")
	}
	if len(h.frames) == 0 || frames < 1 {
		return 0, nil, nil
	}
	first, from := h.keyframes[0].Frame, g.frame
	target := max(from-frames, first)
	for target > first && h.frames[target-first].exports == nil {
		target--
	}
	exports := h.frames[target-first].exports
	start := h.keyframes[max(slices.IndexFunc(append(slices.Clip(h.keyframes), keyframe{State: &state.State{Frame: from}}),
		func(k keyframe) bool { return k.Frame >= target })-1, 0)]
	saved := *start.State
	if saved.Values, err = start.values(); err != nil || exports == nil {
		return 0, nil, refused("that frame wasn't kept")
	}
	if err := s.restore(&saved, func() error { return s.importFrom(exports) }); err != nil {
		return 0, nil, err
	}
	picture, err = s.runAgain(h.frames[start.Frame-first : target-first])
	h.drop(int(target-first), len(h.frames))
	h.keyframes = slices.DeleteFunc(h.keyframes, func(k keyframe) bool { return k.Frame > target })
	h.exports, h.isChanged = maps.Clone(exports), false
	return from - target, picture, err
}

// runAgain plays past frames on the real domains, but for the external ones.
func (s *Session) runAgain(frames []pastFrame) (picture []byte, err error) {
	defer func() { s.again = nil }()
	for index, frame := range frames {
		s.again = &repeat{answers: frame.answers}
		if index == len(frames)-1 {
			s.again.picture = &picture
		}
		if _, err := s.runFrame(frame.input); err != nil {
			return nil, err
		}
	}
	// The player sees it as the filters leave it.
	if err = s.Settle(); err == nil && picture != nil && s.Picture.isChained() {
		s.Picture.finished = picture
		err = s.Picture.present(s.frame - 1)
	}
	return picture, err
}
