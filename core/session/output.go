package session

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

const (
	// MaxLead is the most frames that a pipelined domain may fall behind.
	MaxLead = 15
	// SoundSize is a frame's sound in bytes: 800 stereo samples of 16 bits.
	SoundSize = 800 * 2 * 2
)

// An Observer is given what a domain makes of each frame: its pixels, or its samples.
type Observer interface {
	// Wants reports whether a frame must be captured, which takes time. An observer is also given the frames that others want.
	Wants(frame int64) bool
	// Observe is given each capture once, in order. Its error ends the game.
	Observe(capture Capture) error
}

// A Capture is one frame's pixels or samples, as the contract lays them out.
type Capture struct {
	Frame int64
	// Data is valid only during the call.
	Data []byte
	// Exact is false if the plugin has declared itself approximate.
	Exact bool
}

// An Output is a pipelined domain: it works on one frame while the game runs the next.
type Output struct {
	*host.Domain
	chain
	session   *Session
	medium    *medium // nil for a domain that has no captures
	observers []Observer
	// tickets holds the last frames' ticks, each at its frame's number modulo the length.
	tickets [MaxLead + 1]host.Ticket
	// done counts the frames that the domain has finished.
	done int64
}

// Observe adds an observer.
func (o *Output) Observe(observer Observer) { o.observers = append(o.observers, observer) }

// Forget removes one.
func (o *Output) Forget(observer Observer) {
	o.observers = slices.DeleteFunc(o.observers, func(other Observer) bool { return other == observer })
}

func (o *Output) tick(frame int64, lead int) error {
	const smallBacklog = 256 << 10
	slot := func(frame int64) *host.Ticket { return &o.tickets[(frame+MaxLead+1)%(MaxLead+1)] }
	if again := o.session.again; again != nil {
		return o.Wait(o.tickAgain(frame, again))
	}
	isChained := o.isChained()
	if needsTick(o.Domain) {
		wanted := isChained || o.wants(frame)
		*slot(frame) = tick(o.Domain, frame, wanted, func(results []wire.Value) error {
			if wanted {
				if err := o.deliver(frame, results[0].Bytes); err != nil {
					return err
				}
			}
			if o.done++; isChained {
				o.finished = append(o.finished[:0], results[0].Bytes...)
			}
			return nil
		})
	}
	if isChained {
		if err := o.Wait(*slot(frame)); err != nil {
			return err
		}
		return o.present(frame)
	}
	// A long lead of large frames would only grow the journal.
	if lead > 1 && o.Backlog() >= smallBacklog {
		lead = 1
	}
	return o.Wait(*slot(frame - int64(min(lead, MaxLead))))
}

// tickAgain ends a past frame, which goes to no observer and down no chain. Only the picture that is asked for is waited for.
func (o *Output) tickAgain(frame int64, again *repeat) host.Ticket {
	isWanted := again.picture != nil && o == o.session.Picture
	if !needsTick(o.Domain) {
		return host.Ticket{}
	}
	ticket := tick(o.Domain, frame, isWanted || o.Trace != nil && o.medium != nil, func(results []wire.Value) error {
		if o.done++; isWanted && len(results[0].Bytes) == o.medium.size {
			*again.picture = bytes.Clone(results[0].Bytes)
		}
		return nil
	})
	if !isWanted && o.Backlog() < 1<<20 {
		return host.Ticket{}
	}
	return ticket
}

// wants is always true for a traced domain, since a trace's captures are what a plugin is later compared with.
func (o *Output) wants(frame int64) bool {
	return o.medium != nil &&
		(o.Trace != nil || slices.ContainsFunc(o.observers, func(observer Observer) bool { return observer.Wants(frame) }))
}

func (o *Output) deliver(frame int64, data []byte) error {
	if len(data) != o.medium.size {
		return &wire.BadReply{Problem: fmt.Sprintf("a capture of %d bytes, where a frame has %d", len(data), o.medium.size)}
	}
	capture := Capture{Frame: frame, Data: data, Exact: !o.Endpoint().Info().Approximate}
	for _, observer := range o.observers {
		if err := observer.Observe(capture); err != nil {
			return err
		}
	}
	return nil
}
