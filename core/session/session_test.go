package session_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/inprocess"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/internal/reference"
	"github.com/prometeu-go/prometeu/internal/testenv/gametest"
	gfxheadless "github.com/prometeu-go/prometeu/plugins/gfx/headless"
	systemplugin "github.com/prometeu-go/prometeu/plugins/system"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/system"
)

// A rig is a session on the reference domains, some of them replaced, which recovers from every Panic.
type rig struct {
	*session.Session
	t      *testing.T
	stdout strings.Builder
	panics []*fault.Fault
	// corners holds the low byte of each observed frame's first pixel.
	corners []byte
}

func newRig(t *testing.T, replaced map[string]plugin.Plugin) *rig {
	r, plugins := &rig{t: t}, reference.Plugins(new(fs.MemoryFolder))
	for domain, p := range replaced {
		plugins[domain] = []host.Plugin{inprocess.Of(p)}
	}
	var err error
	r.Session, err = session.New(t.Context(), session.Options{Plugins: plugins, Stdout: &r.stdout, Hooks: session.Hooks{
		Panic: func(d *host.Domain, f *fault.Fault) error {
			r.panics = append(r.panics, f)
			defer d.Resume()
			return d.Respawn()
		},
	}})
	r.must(err)
	r.Picture.Observe(r)
	t.Cleanup(func() { r.must(r.Close()) })
	return r
}

func (r *rig) Wants(int64) bool { return true }

func (r *rig) Observe(picture session.Capture) error {
	if picture.Frame != int64(len(r.corners)) {
		r.t.Errorf("frame %d was observed after %d others", picture.Frame, len(r.corners))
	}
	r.corners = append(r.corners, picture.Data[0])
	return nil
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) play(frame string, frames int) {
	r.t.Helper()
	r.must(r.Load(session.Game{Cartridge: gametest.Compile(r.t, frame)}))
	r.must(r.Boot())
	for range frames {
		_, err := r.Step()
		r.must(err)
	}
}

const counting = `Gfx.clear(System.frame() * 8); Log.print("\{System.frame()}");`

func TestEachFrameIsObservedOnceThroughACrashAtAnyLead(t *testing.T) {
	for _, lead := range []int{0, 1, session.MaxLead} {
		r := newRig(t, map[string]plugin.Plugin{"gfx": gametest.CrashesOnce(gfxheadless.Plugin(), 2)})
		r.Lead = lead
		r.play(counting, 4)
		if behind := r.Frame() - r.FramesDone(); behind != int64(min(lead, 4)) {
			t.Errorf("with a lead of %d the domains are %d frames behind", lead, behind)
		}
		r.must(r.Settle())
		if !slices.Equal(r.corners, []byte{0, 1, 2, 3}) || len(r.panics) != 1 || r.panics[0].Frame != 2 {
			t.Errorf("lead %d: observed %v, with the Panics %v", lead, r.corners, r.panics)
		}
	}
}

func TestLineBeforeABadEffectIsPrintedOnce(t *testing.T) {
	hasErred := false
	r := newRig(t, map[string]plugin.Plugin{"system": gametest.AfterTick(systemplugin.Plugin(), func(s *plugin.Session, frame int64) {
		if frame == 1 && !hasErred {
			hasErred = true
			system.Effects{Session: s}.RunCart("../elsewhere")
		}
	})})
	r.play(counting, 3)
	if r.stdout.String() != "0\n1\n2\n" || len(r.panics) != 1 || r.panics[0].Code != fault.BadReply {
		t.Errorf("printed %q, with the Panics %v", r.stdout.String(), r.panics)
	}
}

func TestTrapKeepsItsCallsAndDropsItsPicture(t *testing.T) {
	r := newRig(t, nil)
	r.play(counting+`assert(System.frame() < 2, "enough");`, 2)
	_, err := r.Step()
	if f, is := errors.AsType[*fault.Fault](err); !is || f.Code != fault.Explicit {
		t.Fatalf("got %v", err)
	}
	r.must(r.AbortFrame())
	if r.stdout.String() != "0\n1\n2\n" || !slices.Equal(r.corners, []byte{0, 1}) {
		t.Errorf("printed %q, and observed %v", r.stdout.String(), r.corners)
	}
}

func TestNothingOfAGameReachesTheNext(t *testing.T) {
	r := newRig(t, nil)
	r.play(`Gfx.recolor(1, 8, 16); System.quit();`, 1)
	before := []host.Endpoint{r.Picture.Endpoint(), r.Host.Domain("fs").Endpoint()}
	if !r.HasQuit() {
		t.Error("the first game did not quit")
	}
	r.must(r.Unload())
	r.play(`Gfx.palette(1); Gfx.clear(8); Log.print("\{System.frame()}");`, 1)
	if r.HasQuit() || r.corners[1] != 1 || r.stdout.String() != "0\n" {
		t.Errorf("the next game: quit %v, drew %v, printed %q", r.HasQuit(), r.corners, r.stdout.String())
	}
	if r.Picture.Endpoint() != before[0] || r.Host.Domain("fs").Endpoint() == before[1] {
		t.Error("gfx should have been kept, and fs started anew")
	}
}

func TestWrongOptionsAreAnError(t *testing.T) {
	added := func(keys string) []*contract.Contract {
		return append(contract.Builtins(), contract.MustParse(`{"format": 1, "domain": "extra", "version": 1, `+keys+`,
			"calls": [{"name": "tick", "version": 1, "console": true, "params": [{"name": "frame", "type": "int"}]}]}`))
	}
	for want, options := range map[string]session.Options{
		"no plugin is chosen for the gfx": {},
		"five built-in":                   {Contracts: contract.Builtins()[1:]},
		"only the built-in domains":       {Contracts: added(`"path": "write", "works_on": "saves"`)},
		"the effect reboot()":             {Contracts: added(`"effects": [{"name": "reboot"}]`)},
	} {
		if _, err := session.New(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
