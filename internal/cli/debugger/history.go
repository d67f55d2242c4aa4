package debugger

import (
	"errors"
	"maps"
	"slices"
	"sort"

	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

const (
	// A keyframe is due after so many statements, which take a few milliseconds, or after one for each byte of the last.
	keyframeTicks = 1_000_000
	// frameTicks is what a frame costs beside its statements.
	frameTicks = 1000
	// historyBudget, in bytes, is where the oldest frames are forgotten.
	historyBudget = 1 << 30
)

// A history is all that the game was told, frame by frame, and now and then all that it held.
type history struct {
	first     int // the number of frames[0]
	frames    []pastFrame
	keyframes []int // the frames that have values, in order
	bytes     int
	// work counts the ticks since the last keyframe.
	work int64
}

type pastFrame struct {
	registers map[string][]int64
	answers   []answer
	values    []byte
	// isJump says that the game did not come to these values by playing: a state was loaded, or it was started again.
	isJump bool
	bytes  int
}

// An answer is a query's results, and what it left in the windows that it was to fill.
type answer struct {
	results []wire.Value
	filled  [][]byte
}

func (h *history) last() int { return h.first + len(h.frames) - 1 }

func (h *history) frame(number int) *pastFrame { return &h.frames[number-h.first] }

// keyframeAt gives the last keyframe that is no later than a frame.
func (h *history) keyframeAt(number int) int {
	return h.keyframes[sort.SearchInts(h.keyframes, number+1)-1]
}

func (h *history) charge(frame *pastFrame, bytes int) {
	frame.bytes, h.bytes = frame.bytes+bytes, h.bytes+bytes
}

// begin adds the frame that a machine is about to run. The one before took so many ticks.
func (h *history) begin(m *vm.Machine, ticks int64, isJump bool) {
	next := pastFrame{registers: m.Registers(), isJump: isJump}
	for name, table := range maps.Clone(next.registers) {
		if len(h.frames) > 0 && slices.Equal(table, h.frame(h.last()).registers[name]) {
			next.registers[name] = h.frame(h.last()).registers[name]
		} else {
			h.charge(&next, 8*len(table))
		}
	}
	h.charge(&next, 512)
	h.frames = append(h.frames, next)
	if h.work += ticks + frameTicks; isJump || h.work > max(keyframeTicks, int64(len(h.frame(h.keyframeAt(h.last())).values))) {
		h.keep(h.last(), m)
		h.work = 0
	}
	for h.bytes > historyBudget && len(h.keyframes) > 1 {
		forgotten := h.keyframes[1] - h.first
		for _, frame := range h.frames[:forgotten] {
			h.bytes -= frame.bytes
		}
		h.frames, h.first, h.keyframes = slices.Delete(h.frames, 0, forgotten), h.keyframes[1], h.keyframes[1:]
	}
}

// keep makes a keyframe of the frame that a machine is about to run.
func (h *history) keep(number int, m *vm.Machine) {
	if at, isKept := slices.BinarySearch(h.keyframes, number); !isKept {
		frame := h.frame(number)
		frame.values, h.keyframes = slices.Clone(m.Values()), slices.Insert(h.keyframes, at, number)
		h.charge(frame, len(frame.values))
	}
}

// windows gives the parts of a query's arguments that its answer may fill.
func windows(call *contract.Call, args []wire.Value) (found [][]byte) {
	for _, param := range call.Params {
		if param.Type != contract.SendWindow && param.Type != contract.FillWindow {
			args = args[1:]
			continue
		}
		if buffer, from, count := args[0].Bytes, args[1].Int, args[2].Int; param.Type == contract.FillWindow {
			from = min(max(from, 0), int64(len(buffer)))
			found = append(found, buffer[from:from+min(max(count, 0), int64(len(buffer))-from)])
		}
		args = args[3:]
	}
	return found
}

// A recorder is the console of the live game.
type recorder struct {
	vm.Host
	*history
	contracts []*contract.Contract
}

func (r recorder) Query(domain, call int, args []wire.Value) ([]wire.Value, error) {
	results, err := r.Host.Query(domain, call, args)
	if err != nil || len(r.frames) == 0 {
		return results, err
	}
	frame, kept := r.frame(r.last()), answer{slices.Clone(results), windows(&r.contracts[domain].Calls[call], args)}
	for i, result := range results {
		kept.results[i].Bytes = slices.Clone(result.Bytes)
		r.charge(frame, 64+len(result.Bytes))
	}
	for i, window := range kept.filled {
		kept.filled[i] = slices.Clone(window)
		r.charge(frame, len(window))
	}
	frame.answers = append(frame.answers, kept)
	return results, nil
}

// A reciter is the console of a frame that is run again. It gives the answers that were given, and does nothing else.
type reciter struct {
	contracts []*contract.Contract
	answers   []answer
}

func (*reciter) Commands(int, []byte) error { return nil }

func (*reciter) Poll() error { return nil }

func (r *reciter) Query(domain, call int, args []wire.Value) ([]wire.Value, error) {
	if len(r.answers) == 0 {
		return nil, errors.New("the game was never answered")
	}
	next := r.answers[0]
	for i, window := range windows(&r.contracts[domain].Calls[call], args) {
		copy(window, next.filled[i])
	}
	r.answers = r.answers[1:]
	return next.results, nil
}
