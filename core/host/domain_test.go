package host

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

var counterContract = contract.MustParse(`{"format": 1, "domain": "counter", "version": 1, "deadline_seconds": 60, "calls": [
	{"name": "tick", "version": 1, "console": true, "params": [{"name": "frame", "type": "int"}]}]}`)

// A fakePlugin counts its ticks. Each reply to one has the count as its checkpoint, and as the effect "count".
type fakePlugin struct {
	name string
	// spoil, if set, may change a reply, or give an error in its place. With neither, the plugin is silent.
	spoil func(request *wire.Request, reply *wire.Reply) (*wire.Reply, error)
}

func (p *fakePlugin) Identity() Identity { return Identity{Name: p.name} }

func (p *fakePlugin) Start(context.Context, Site) (Endpoint, error) {
	return &fakeEndpoint{plugin: p, done: make(chan struct{})}, nil
}

type fakeEndpoint struct {
	plugin   *fakePlugin
	count    byte
	isSilent bool
	onWait   func() error
	done     chan struct{}
}

func (e *fakeEndpoint) Poll(request *wire.Request, _ time.Duration) (reply *wire.Reply, err error) {
	if request == nil || e.isSilent {
		return nil, nil
	}
	reply = &wire.Reply{Seq: request.Seq}
	if request.Op == wire.OpRestore && len(request.Data) > 0 {
		e.count = request.Data[0]
	} else if request.Op == wire.OpCall {
		e.count++
		reply.State, reply.Checkpoint = wire.StateChanged, []byte{e.count}
		reply.Effects = []wire.Effect{{Name: "count", Args: []wire.Value{wire.Int(int64(e.count))}}}
	}
	if e.plugin.spoil != nil {
		reply, err = e.plugin.spoil(request, reply)
	}
	e.isSilent = reply == nil
	return reply, err
}

func (e *fakeEndpoint) Await(request *wire.Request) (*wire.Reply, error) {
	for range time.Tick(time.Millisecond) {
		if reply, err := e.Poll(request, 0); reply != nil || err != nil {
			return reply, err
		}
		if err := e.onWait(); err != nil {
			return nil, err
		}
	}
	panic("a ticker never ends")
}

func (e *fakeEndpoint) Info() Info                                      { return Info{Served: []bool{true}} }
func (e *fakeEndpoint) Send(*wire.Request)                              {}
func (e *fakeEndpoint) Listen(_ func(wire.Effect), onWait func() error) { e.onWait = onWait }
func (e *fakeEndpoint) SetActive(bool)                                  {}
func (e *fakeEndpoint) Done() <-chan struct{}                           { return e.done }
func (e *fakeEndpoint) Close()                                          { close(e.done) }

func (e *fakeEndpoint) Fail(cause error) *fault.Fault {
	e.Close()
	return fault.OfPlugin(cause, fault.Culprit{Domain: "counter", Plugin: e.plugin.name})
}

// A bench is one domain, with a listener that recovers from every Panic.
type bench struct {
	*Domain
	t       *testing.T
	counts  []int64
	panics  []fault.Code
	waiting func()
}

func newBench(t *testing.T, plugin *fakePlugin) *bench {
	b := &bench{t: t, waiting: func() {}}
	host := New(t.Context(), b)
	b.Domain = host.Add(Site{Contract: counterContract, Log: hclog.NewNullLogger()}, []Plugin{plugin})
	if err := host.Start(func(*Domain) bool { return true }, func() {})[0]; err != nil {
		t.Fatal(err)
	}
	t.Cleanup(host.Close)
	return b
}

func (b *bench) CheckEffects(_ *Domain, effects []wire.Effect) error {
	if slices.ContainsFunc(effects, func(effect wire.Effect) bool { return effect.Name != "count" }) {
		return &wire.BadReply{Problem: "a wrong effect"}
	}
	return nil
}

func (b *bench) Panic(d *Domain, f *fault.Fault) error {
	b.panics = append(b.panics, f.Code)
	err := d.Respawn()
	d.Resume()
	return err
}

func (b *bench) ApplyEffect(_ *Domain, effect wire.Effect) {
	b.counts = append(b.counts, effect.Args[0].Int)
}
func (b *bench) Removed(*Domain)  {}
func (b *bench) Replaced(*Domain) {}
func (b *bench) Waiting()         { b.waiting() }

func (b *bench) tick(times int) {
	b.t.Helper()
	for range times {
		if _, err := b.Query(0, wire.Int(0)); err != nil {
			b.t.Fatal(err)
		}
	}
}

// want checks that each tick so far has had its effect once and in order, and which Panics there were.
func (b *bench) want(plugin string, panics ...fault.Code) {
	b.t.Helper()
	b.tick(1)
	for i, count := range b.counts {
		if byte(count) != byte(i+1) || uint64(len(b.counts)) != b.journal.seq {
			b.t.Fatalf("%d ticks had the effects %v", b.journal.seq, b.counts)
		}
	}
	if b.Plugin().Name != plugin || !slices.Equal(b.panics, panics) {
		b.t.Errorf("%s serves after the Panics %v; want %s after %v", b.Plugin().Name, b.panics, plugin, panics)
	}
}

// once spoils the first reply to the request that it picks.
func once(picks func(*wire.Request) bool, spoil func(*wire.Reply) (*wire.Reply, error)) *fakePlugin {
	isSpent := false
	return &fakePlugin{"flawed", func(request *wire.Request, reply *wire.Reply) (*wire.Reply, error) {
		if isSpent || !picks(request) {
			return reply, nil
		}
		isSpent = true
		return spoil(reply)
	}}
}

func third(request *wire.Request) bool         { return request.Seq == 3 }
func silence(*wire.Reply) (*wire.Reply, error) { return nil, nil }

func TestCrashLosesAndRepeatsNoEffect(t *testing.T) {
	b := newBench(t, once(third, func(*wire.Reply) (*wire.Reply, error) { return nil, wire.ErrClosed }))
	b.tick(5)
	b.want("flawed", fault.PluginCrashed)
}

func TestValidEffectsBeforeAnInvalidOneAreNotRepeated(t *testing.T) {
	b := newBench(t, once(third, func(reply *wire.Reply) (*wire.Reply, error) {
		reply.Effects = append(reply.Effects, wire.Effect{Name: "wrong"})
		return reply, nil
	}))
	b.tick(5)
	b.want("flawed", fault.BadReply)
}

func TestEffectsOfAReplyWithWrongResultsAreNotRepeated(t *testing.T) {
	b := newBench(t, &fakePlugin{name: "plain"})
	verdicts := []error{&wire.BadReply{Problem: "a short capture"}, nil}
	if err := b.Wait(b.Ask(0, nil, func([]wire.Value) error { return verdicts[len(b.panics)] })); err != nil {
		t.Fatal(err)
	}
	b.want("plain", fault.BadReply)
}

// swap runs frames until a swap is over, and gives how it ended.
func (b *bench) swap(plugin Plugin) (outcome error) {
	b.BeginSwap(plugin, func(_ time.Duration, err error) { outcome = err })
	for b.Swap() != nil {
		if err := errors.Join(b.host.AdvanceSwaps(), b.host.Idle(time.Now().Add(time.Millisecond))); err != nil {
			b.t.Fatal(err)
		}
	}
	return outcome
}

func TestGameGoesOnWhileTheNewPluginHangsAtAnyStep(t *testing.T) {
	// A new plugin is sent a restore, a restore, an activation and a restore.
	for hangsAt := range 4 {
		b, served, hanging := newBench(t, &fakePlugin{name: "old"}), 0, make(chan struct{})
		next := once(func(*wire.Request) bool { served++; return served > hangsAt }, func(*wire.Reply) (*wire.Reply, error) {
			close(hanging)
			return nil, nil
		})
		var outcome error
		b.BeginSwap(next, func(_ time.Duration, err error) { outcome = err })
		// The fake has no deadline, so a loop that waited for it would never end.
		for framesSince := 0; framesSince < 3; b.tick(1) {
			if err := b.host.AdvanceSwaps(); err != nil {
				t.Fatal(err)
			}
			select {
			case <-hanging:
				framesSince++
			default:
			}
		}
		b.host.AbandonSwaps()
		if b.want("old"); outcome != ErrAbandoned {
			t.Errorf("the swap ended with %v", outcome)
		}
	}
}

func TestSilentPluginIsSwappedOutWithoutAPanic(t *testing.T) {
	t.Run("while the game waits for it", func(t *testing.T) {
		b := newBench(t, once(third, silence))
		b.waiting = func() {
			if b.Swap() == nil {
				b.BeginSwap(&fakePlugin{name: "new"}, func(time.Duration, error) {})
			}
		}
		b.tick(5)
		b.want("new")
	})
	t.Run("while it is idle", func(t *testing.T) {
		b := newBench(t, once(func(request *wire.Request) bool { return request.Op == wire.OpRelease }, silence))
		b.tick(2)
		if err := b.swap(&fakePlugin{name: "new"}); err != nil {
			t.Fatal(err)
		}
		b.want("new")
	})
	t.Run("and comes back if the new one fails", func(t *testing.T) {
		b := newBench(t, once(func(request *wire.Request) bool { return request.Op == wire.OpRelease }, silence))
		b.tick(2)
		next := once(func(request *wire.Request) bool { return request.Op == wire.OpActivate },
			func(*wire.Reply) (*wire.Reply, error) { return nil, &wire.Refusal{Reason: "no"} })
		next.name = "new"
		if _, isRefused := errors.AsType[*Refused](b.swap(next)); !isRefused {
			t.Error("the swap was not refused")
		}
		b.want("flawed")
	})
}
