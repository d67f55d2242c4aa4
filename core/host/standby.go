package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A standby is an endpoint that doesn't serve yet, and is being brought to a domain's state.
// It shares nothing with its domain, so that can be done off the frame loop.
type standby struct {
	Endpoint
	ctx context.Context
	// given is the state that it has once it has answered the pending requests.
	given   state
	pending []wire.Request
	// early holds the events that came with its device, such as a gamepad that is plugged in already.
	early []wire.Effect
}

// Needs is what a game asks of a domain's plugin, beside the console's own calls.
type Needs struct {
	Calls []int
	// Version is the oldest of the contract that can read the game's assets.
	Version int
}

// ErrOutdated says that a plugin was made for an older contract, which lacks something that the game needs.
var ErrOutdated error = &wire.BadMetadata{Problem: "it was made for an older contract, which lacks something that this game needs"}

// requirements is a copy of what a domain asks of a plugin, which other goroutines can hold.
type requirements struct {
	site  Site
	needs Needs
	exact bool
}

func (d *Domain) requirements() requirements { return requirements{d.Site, d.needs, d.Exact} }

// start starts a plugin, checks it, and gives it a state.
func (r requirements) start(ctx context.Context, plugin Plugin, target state) (*standby, error) {
	endpoint, err := plugin.Start(ctx, r.site)
	if err != nil {
		return nil, err
	}
	endpoint.Listen(nil, ctx.Err)
	s := &standby{Endpoint: endpoint, ctx: ctx}
	if err := r.check(endpoint.Info()); err == ErrOutdated {
		endpoint.Close()
		return nil, fmt.Errorf("%s can't serve: %w", r.site.Culprit(plugin.Identity().Name), err)
	} else if err != nil {
		return nil, Abandon(ctx, endpoint, err)
	}
	if r.exact && endpoint.Info().Approximate {
		endpoint.Close()
		return nil, fmt.Errorf("%s is approximate, and this run needs exact output", r.site.Culprit(plugin.Identity().Name))
	}
	s.sendState(target)
	return s, s.await()
}

func (r requirements) check(info Info) error {
	// Only a domain whose frames can be captured can have a renderer in front of its plugin.
	isOlder := info.ContractVersion < r.site.Contract.Version && contract.Filter(r.site.Contract.Domain) != nil
	if isOlder && info.ContractVersion < r.needs.Version {
		return ErrOutdated
	}
	for i, call := range r.site.Contract.Calls {
		if !info.Served[i] && (call.Console && !call.Optional || slices.Contains(r.needs.Calls, i)) {
			if isOlder && !call.Console {
				return ErrOutdated
			}
			return &wire.BadMetadata{Problem: fmt.Sprintf(
				"it doesn't serve the call %s version %d, which this game needs (its contract is version %d, the console's %d)",
				call.Name, call.Version, info.ContractVersion, r.site.Contract.Version)}
		}
	}
	return nil
}

// sendState sends the assets that the standby lacks, and the checkpoint. Nothing may be pending.
func (s *standby) sendState(target state) {
	s.send(s.given.requestsTo(target))
	s.given = target
}

func (s *standby) send(requests []wire.Request) {
	s.pending = requests
	for i := range requests {
		s.Send(&requests[i])
	}
}

// activate has it take its device.
func (s *standby) activate() error {
	const mostEarly = 1024
	s.Listen(func(event wire.Effect) {
		if event.Args = clone(event.Args); len(s.early) < mostEarly {
			s.early = append(s.early, event)
		}
	}, s.ctx.Err)
	s.SetActive(true)
	s.send([]wire.Request{{Op: wire.OpActivate}})
	return s.await()
}

// await waits for the pending replies. After an error the standby is gone.
func (s *standby) await() error {
	for ; len(s.pending) > 0; s.pending = s.pending[1:] {
		if _, err := s.Await(&s.pending[0]); err != nil {
			return Abandon(s.ctx, s.Endpoint, err)
		}
	}
	return nil
}

var errNotYet = errors.New("the replies haven't come yet")

// awaitFor is await for a while. After errNotYet, await may follow.
func (s *standby) awaitFor(patience time.Duration) error {
	for deadline := time.Now().Add(patience); len(s.pending) > 0; {
		reply, err := s.Poll(&s.pending[0], time.Until(deadline))
		switch {
		case err != nil:
			return Abandon(s.ctx, s.Endpoint, err)
		case reply != nil:
			s.pending = s.pending[1:]
		case time.Now().After(deadline):
			return errNotYet
		}
	}
	return nil
}
