package session

import (
	"fmt"
	"slices"
	"time"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A chain is the way from a finished frame to the player, where that is more than one plugin:
//
//	game ─▶ renderer ─▶ filter ─▶ filter ─┬▶ the chosen display or speaker
//	            │                         └▶ mirrors
//	            └▶ observers
//
// With no filter, the chosen plugin is the renderer too, unless it is too old for the game. The
// frame loop carries each frame down the whole chain before it starts the next, so none is delayed.
type chain struct {
	filters []*host.Domain
	mirrors []*mirror
	// finished is the newest frame, as far down the chain as it has come.
	finished []byte
	// deviceTicket is that of the last frame sent to the chosen plugin.
	deviceTicket host.Ticket
}

// A mirror is never waited for. While it is behind, frames pass it by.
type mirror struct {
	*host.Domain
	unanswered []host.Ticket
	hasSkipped bool
	// silence adds up how long it has been behind, as of checkedAt.
	silence   time.Duration
	checkedAt time.Time
}

// Chain gives a domain's filters, in order, and its mirrors.
type Chain struct{ Filters, Mirrors []host.Plugin }

func (o *Output) isChained() bool { return o.Device() != o.Domain || len(o.mirrors) > 0 }

// Devices lists the plugins that a player sees or hears: the chosen one, and then the mirrors.
func (o *Output) Devices() []*host.Domain {
	devices := []*host.Domain{o.Device()}
	for _, m := range o.mirrors {
		devices = append(devices, m.Domain)
	}
	return devices
}

// Stages lists the filters and then the mirrors.
func (o *Output) Stages() []*host.Domain { return slices.Concat(o.filters, o.Devices()[1:]) }

// Finished gives the last frame as the filters left it, or nil if there is no chain.
func (o *Output) Finished() []byte {
	if !o.isChained() {
		return nil
	}
	return o.finished
}

func (o *Output) newStage(role host.Role, plugin host.Plugin) *host.Domain {
	site := host.Site{Contract: o.Contract, Role: role, Log: o.Log}
	if role == host.Filter {
		site.Contract = contract.Filter(o.Contract.Domain)
	}
	return o.session.Host.AddStage(site, plugin)
}

func (o *Output) attach(stage *host.Domain) {
	if stage.Role == host.Filter {
		o.filters = append(o.filters, stage)
	} else {
		o.mirrors = append(o.mirrors, &mirror{Domain: stage})
	}
}

// detach makes new lists, since a stage may be removed while a frame is on its way down the old ones.
func (o *Output) detach(stage *host.Domain) {
	o.filters = slices.DeleteFunc(slices.Clone(o.filters), func(filter *host.Domain) bool { return filter == stage })
	o.mirrors = slices.DeleteFunc(slices.Clone(o.mirrors), func(m *mirror) bool { return m.Domain == stage })
}

// present carries the finished frame through the filters to the devices.
func (o *Output) present(frame int64) error {
	for _, filter := range o.filters {
		if filter.IsRemoved() {
			continue
		}
		args := []wire.Value{wire.Int(frame), wire.Bytes(o.finished)}
		err := filter.Wait(filter.AskBorrowing(filter.Contract.CallIndex(contract.Tick), args, func(results []wire.Value) error {
			if size := len(results[0].Bytes); size != len(o.finished) {
				return &wire.BadReply{Problem: fmt.Sprintf("%d bytes for a frame of %d", size, len(o.finished))}
			}
			copy(o.finished, results[0].Bytes)
			return nil
		}))
		if err != nil {
			return err
		}
	}
	send := o.medium.sender(o.finished, frame)
	if device := o.Device(); device != o.Domain {
		previous := o.deviceTicket
		o.deviceTicket = send(device)
		if err := device.Wait(previous); err != nil {
			return err
		}
	}
	for _, m := range o.mirrors {
		if err := m.offer(send, o.medium.mirrorLead); err != nil {
			return err
		}
	}
	return nil
}

func (m *mirror) offer(send func(*host.Domain) host.Ticket, lead int) error {
	m.unanswered = slices.DeleteFunc(m.unanswered, host.Ticket.IsAnswered)
	// A much longer step means that the console was paused or suspended, not that the mirror was silent.
	const longestStep = 50 * time.Millisecond
	step := min(time.Since(m.checkedAt), longestStep)
	if m.checkedAt, m.hasSkipped = time.Now(), len(m.unanswered) >= lead; !m.hasSkipped {
		m.unanswered, m.silence = append(m.unanswered, send(m.Domain)), 0
		return nil
	}
	m.silence += step
	return m.Overdue(m.silence)
}

// settleChain gives the last frame to the mirrors that skipped it, and waits for the chosen plugin.
func (o *Output) settleChain(frame int64) error {
	for _, m := range o.mirrors {
		if m.hasSkipped {
			m.unanswered, m.hasSkipped = append(m.unanswered, o.medium.sender(o.finished, frame)(m.Domain)), false
		}
	}
	return o.Device().Settle()
}

// Plug adds a filter at the end of the chain, or a mirror, while the game runs. The host's
// swaps carry that on, and done is told how it ended and how long the game paused.
func (o *Output) Plug(role host.Role, plugin host.Plugin, done func(pause time.Duration, err error)) {
	stage := o.newStage(role, plugin)
	finish := func(pause time.Duration, err error) {
		if err == nil {
			o.attach(stage)
		} else {
			stage.Remove()
		}
		done(pause, err)
	}
	stage.BeginSwap(plugin, func(pause time.Duration, err error) {
		if err != nil || role != host.Filter {
			finish(pause, err)
			return
		}
		o.BeginSplit(func(more time.Duration, err error) { finish(pause+more, err) })
	})
}

// BeginSplit puts the renderer in front of the chosen plugin, unless it is there already, and then calls done.
func (o *Output) BeginSplit(done func(pause time.Duration, err error)) {
	renderer := o.session.options.Renderers[o.Contract.Domain]
	switch {
	case o.Device() != o.Domain:
		done(0, nil)
	case renderer == nil:
		done(0, errNoRenderer(o.Contract.Domain))
	case o.Swap() != nil:
		done(0, fmt.Errorf("a swap of %s is under way", o.Contract.Domain))
	default:
		o.Domain.BeginSplit(renderer, func(pause time.Duration, err error) {
			if err == nil {
				o.session.held[o.Device()] = o.session.held[o.Domain]
				delete(o.session.held, o.Domain)
			}
			done(pause, err)
		})
	}
}

// SplitNow is BeginSplit, and waits for it.
func (o *Output) SplitNow() (outcome error) {
	if o.BeginSplit(func(_ time.Duration, err error) { outcome = err }); outcome == nil && o.Swap() != nil {
		if err := o.Swap().Advance(wire.Forever); err != nil {
			return err
		}
	}
	return outcome
}

func errNoRenderer(domain string) error {
	return fmt.Errorf("this console has no renderer for %s, which a filter or an older plugin needs", domain)
}

// addChain is for a session that has started nothing yet.
func (o *Output) addChain(chosen Chain) error {
	if len(chosen.Filters) > 0 {
		renderer := o.session.options.Renderers[o.Contract.Domain]
		if renderer == nil {
			return errNoRenderer(o.Contract.Domain)
		}
		o.Split(renderer)
	}
	for _, plugin := range chosen.Filters {
		o.attach(o.newStage(host.Filter, plugin))
	}
	for _, plugin := range chosen.Mirrors {
		o.attach(o.newStage(host.Mirror, plugin))
	}
	return nil
}
