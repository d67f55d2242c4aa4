package conformance

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A ReplayReport tells how a plugin did on a trace.
type ReplayReport struct {
	Domain string `json:"domain"`
	Plugin string `json:"plugin"`
	// Approximate says that captures were compared within a tolerance.
	Approximate bool `json:"approximate"`
	Passed      bool `json:"passed"`
	// Requests and Frames count what was played. A frame counts if the domain was ticked in it.
	Requests int `json:"requests"`
	Frames   int `json:"frames"`
	// Time is the wait for a frame's replies, the way there and back and any capture included.
	Time    FrameTimes `json:"time_per_frame"`
	Failure *Failure   `json:"failure,omitempty"`
}

// FrameTimes sums up the times of many frames.
type FrameTimes struct {
	Mean         time.Duration `json:"mean_ns"`
	Median       time.Duration `json:"median_ns"`
	P99          time.Duration `json:"p99_ns"`
	Slowest      time.Duration `json:"slowest_ns"`
	SlowestFrame int64         `json:"slowest_frame"`
}

// Replay plays the trace into a plugin alone, up to the first reply that
// differs. The trace's starting files are rebuilt in a scratch folder. The error
// is for a trace that can't be played, not for a plugin that differs.
func (t *Trace) Replay(ctx context.Context, dial Dialer) (*ReplayReport, error) {
	report := &ReplayReport{Domain: t.Contract.Domain}
	p := &player{ctx: ctx, contract: t.Contract, subject: dial, tolerant: t.Header.Approximate}
	defer p.close()
	var frames []time.Duration
	var thisFrame time.Duration
	p.onReply = func(request *wire.Request, took time.Duration) {
		p.state = domainState{} // a trace rebuilds no plugin, so nothing need be kept
		report.Requests++
		if request.Op == wire.OpCall {
			thisFrame += took
		}
		if isTick(t.Contract, request) {
			if thisFrame > report.Time.Slowest {
				report.Time.Slowest, report.Time.SlowestFrame = thisFrame, p.frame
			}
			frames, thisFrame = append(frames, thisFrame), 0
		}
	}
	err := t.playTo(p)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil && !errors.As(err, &report.Failure) {
		return nil, err
	}
	if report.Failure != nil {
		t.findFrame(report.Failure)
	}
	if err == nil && report.Requests == 0 {
		return nil, errors.New("the trace holds no calls, so there is nothing to compare")
	}
	report.Plugin, report.Approximate = p.announcement.Name, p.tolerant || p.announcement.Approximate
	report.Passed, report.Frames = err == nil, len(frames)
	report.Time.summarize(frames)
	return report, nil
}

func (t *Trace) playTo(p *player) error {
	for {
		record, err := t.next()
		if err == io.EOF {
			return nil
		}
		if err == nil {
			err = p.play(record)
		}
		if err != nil {
			return err
		}
	}
}

// findFrame reads on to the tick that ends a failure's frame, since a domain isn't ticked in the frames without work.
func (t *Trace) findFrame(failure *Failure) {
	for !isTick(t.Contract, &t.request) {
		if record, err := t.next(); err != nil || record.Type == wire.RecordStart {
			return
		}
	}
	failure.Frame = t.request.Args[0].Int
}

func (times *FrameTimes) summarize(frames []time.Duration) {
	if len(frames) == 0 {
		return
	}
	slices.Sort(frames)
	var total time.Duration
	for _, took := range frames {
		total += took
	}
	times.Mean, times.Median, times.P99 = total/time.Duration(len(frames)), frames[len(frames)/2], frames[len(frames)*99/100]
}
