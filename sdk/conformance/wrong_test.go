package conformance

import (
	"bytes"
	"errors"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/assets"
	"github.com/prometeu-go/prometeu/sdk/audio"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/system"
)

// canvas is a right gfx plugin, which the wrong ones embed.
type canvas struct{ *gfx.Canvas }

func (c canvas) Tick(_ int64, capture bool) (pixels []byte) {
	if capture {
		pixels = bytes.Clone(c.Frame().Bytes())
	}
	c.StartFrame()
	return pixels
}
func (canvas) Overlay([]byte) {}
func (canvas) Title(string)   {}

type wideRectangle struct{ canvas }

func (c wideRectangle) FillRect(x, y, width, height, color int64) {
	if width > 0 && width < 1000 && height > 0 {
		width++
	}
	c.canvas.FillRect(x, y, width, height, color)
}

type lostPalette struct{ canvas }

func (c lostPalette) Restore(checkpoint []byte) error {
	return errors.Join(c.canvas.Restore(checkpoint), c.canvas.Restore(nil))
}

type emptyCheckpoint struct{ canvas }

func (emptyCheckpoint) Checkpoint() []byte { return nil }

type narrowCoordinates struct{ canvas }

func (c narrowCoordinates) Pixel(x, y, color int64) { c.canvas.Pixel(int64(int32(x)), y, color) }

type noCircles struct{ canvas }

func (noCircles) Circle(_, _, _, _ int64) {}

type capturedOverlay struct{ canvas }

func (c capturedOverlay) Overlay(pixels []byte) {
	if overlay, err := gfx.DecodeFrame(pixels); err == nil {
		c.Frame().Cover(overlay)
	}
}

type failingClose struct{ canvas }

func (failingClose) Close() error { return errors.New("the window is stuck") }

type noDisplay struct{ canvas }

func (noDisplay) Activate() error { return errors.New("there is no display") }
func (noDisplay) Release()        {}

type restartingVoice struct{ *audio.Mixer }

func (m restartingVoice) Restore(checkpoint []byte) error {
	const header, voiceSize, position = 8, 48, 24
	checkpoint = bytes.Clone(checkpoint)
	for voice := header; voice+voiceSize <= len(checkpoint); voice += voiceSize {
		clear(checkpoint[voice+position:][:8])
	}
	return m.Mixer.Restore(checkpoint)
}

type clickingTone struct{ *audio.Mixer }

func (m clickingTone) Tone(voice int64, wave audio.Wave, hz float64, frames, volume int64) {
	m.Stop(voice)
	m.Mixer.Tone(voice, wave, hz, frames, volume)
}

type frozenUnlessCaptured struct{ *audio.Mixer }

func (m frozenUnlessCaptured) Tick(frame int64, capture bool) []byte {
	if !capture {
		return nil
	}
	return m.Mixer.Tick(frame, capture)
}

type slightlyQuiet struct{ *audio.Mixer }

func (m slightlyQuiet) Tick(frame int64, capture bool) []byte {
	captured := m.Mixer.Tick(frame, capture)
	samples := make([]int16, len(captured)/2)
	for i := range samples {
		samples[i] = int16(int(sampleAt(captured, i/2, i%2)) * 49 / 50)
	}
	return audio.AppendSamples(nil, samples)
}

type wrongStatus struct{ *fs.Store }

func (s wrongStatus) Size(path string) (fs.FsStatus, int64) {
	status, size := s.Store.Size(path)
	if status == fs.StatusNotFound {
		status = fs.StatusIo
	}
	return status, size
}

type lateEof struct{ *fs.Store }

func (s lateEof) Read(handle, offset, size int64) (fs.FsStatus, []byte, bool) {
	status, data, eof := s.Store.Read(handle, offset, size)
	return status, data, eof && int64(len(data)) < size
}

type deleteOnlyOnce struct{ *fs.Store }

func (s deleteOnlyOnce) Delete(path string) fs.FsStatus {
	status := s.Store.Delete(path)
	s.Tick(0) // which removes what a repeat would find
	return status
}

type readyAtOnce struct{ *assets.Store }

func (s readyAtOnce) Load(asset int64) (assets.AssetStatus, int64) {
	defer s.Tick(0)
	return s.Store.Load(asset)
}

type statusOutsideEnum struct{ *assets.Store }

func (statusOutsideEnum) Cancel(int64) assets.AssetStatus { return 99 }

type warnAsInfo struct{ *system.Reference }

func (r warnAsInfo) Warn(text string) { r.Info(text) }

// A subject is a domain and a way to open a plugin for it.
type subject struct {
	domain string
	open   func(*plugin.Session) (plugin.Handler, error)
}

func gfxSubject(calls func(canvas) gfx.Calls) subject {
	return subject{"gfx", func(*plugin.Session) (plugin.Handler, error) { return gfx.Bind(calls(canvas{gfx.NewCanvas()})), nil }}
}

func audioSubject(calls func(*audio.Mixer) audio.Calls) subject {
	return subject{"audio", func(s *plugin.Session) (plugin.Handler, error) { return audio.Bind(calls(audio.NewMixer(s))), nil }}
}

func fsSubject(calls func(*fs.Store) fs.Calls) subject {
	return subject{"fs", func(s *plugin.Session) (plugin.Handler, error) { return fs.Bind(calls(fs.NewStore(s))), nil }}
}

func assetsSubject(calls func(*assets.Store) assets.Calls) subject {
	return subject{"assets", func(s *plugin.Session) (plugin.Handler, error) {
		store, err := assets.Open(s)
		return assets.Bind(calls(store)), err
	}}
}

func (s subject) dialer(approximate bool) Dialer {
	return InProcess(plugin.Plugin{Name: "subject", Approximate: approximate, Open: s.open})
}

func (s subject) check(t *testing.T, approximate bool, only ...string) *Report {
	t.Helper()
	report, err := Check(t.Context(), contract.Builtin(s.domain), s.dialer(approximate), Options{Only: only})
	must(t, err)
	return report
}

var offByOne = gfxSubject(func(c canvas) gfx.Calls { return wideRectangle{c} })

func TestWrongPluginsAreCaughtByName(t *testing.T) {
	withoutLine := subject{"gfx", func(*plugin.Session) (plugin.Handler, error) {
		handler := gfx.Bind(canvas{gfx.NewCanvas()})
		older := *handler.Contract
		older.Calls = slices.Clone(older.Calls)
		older.Calls[gfx.CallLine].Name = "stroke"
		handler.Contract = &older
		return handler, nil
	}}
	wrongLevel := subject{"system", func(s *plugin.Session) (plugin.Handler, error) {
		return system.Bind(warnAsInfo{system.NewReference(s)}), nil
	}}
	for _, wrong := range []struct {
		subject
		// It fails one case, with these words, and passes a neighbouring one.
		fails, says, passes string
	}{
		{offByOne, "fill-rect", "fill_rect(x: 10, y: 20, width: 30, height: 15, color: 0xF8E020)", "rect"},
		{gfxSubject(func(c canvas) gfx.Calls { return lostPalette{c} }), "checkpoint-from-reference",
			"was restored from", "checkpoint-to-reference"},
		{gfxSubject(func(c canvas) gfx.Calls { return emptyCheckpoint{c} }), "checkpoint-to-reference",
			"the reference plugin is serving", "palettes"},
		{gfxSubject(func(c canvas) gfx.Calls { return narrowCoordinates{c} }), "pixel", "0xFFFFFF at (9, 9)", "line"},
		{gfxSubject(func(c canvas) gfx.Calls { return capturedOverlay{c} }), "overlay", "pixels differ", "frame-start"},
		{gfxSubject(func(c canvas) gfx.Calls { return failingClose{c} }), "shutdown", "the window is stuck", "swap"},
		{withoutLine, "every-call", "doesn't announce the call line", "rect"},
		{audioSubject(func(m *audio.Mixer) audio.Calls {
			return restartingVoice{m}
		}), "checkpoint-from-reference", "samples on the left differ", "checkpoint-to-reference"},
		{audioSubject(func(m *audio.Mixer) audio.Calls { return clickingTone{m} }), "tone-again", "wave: Sine, hz: 438", "waves"},
		{audioSubject(func(m *audio.Mixer) audio.Calls { return frozenUnlessCaptured{m} }), "uncaptured-frames", "capture: false", "loop"},
		{fsSubject(func(s *fs.Store) fs.Calls {
			return wrongStatus{s}
		}), "not-found", "expected  status: NotFound, size: 0\ngot       status: Io, size: 0", "folders"},
		{fsSubject(func(s *fs.Store) fs.Calls { return lateEof{s} }), "read", "the result eof of read differs", "write"},
		{fsSubject(func(s *fs.Store) fs.Calls { return deleteOnlyOnce{s} }), "repeated-delete", "a crash", "folders"},
		{assetsSubject(func(s *assets.Store) assets.Calls { return readyAtOnce{s} }), "load", "status: Loading", "unload"},
		{assetsSubject(func(s *assets.Store) assets.Calls { return statusOutsideEnum{s} }), "cancel", "outside AssetStatus", "read"},
		{wrongLevel, "log", `log(level: 2, text: "hello")`, "quit"},
	} {
		t.Run(wrong.domain+"/"+wrong.fails, func(t *testing.T) {
			report := wrong.check(t, false, wrong.fails, wrong.passes)
			if failed := report.Failed(); report.Passed || len(report.Results) != 2 || !slices.Equal(failed, []string{wrong.fails}) {
				t.Fatalf("it failed %q: %+v", failed, report.Results)
			}
			for _, result := range report.Results {
				if !result.Passed && !strings.Contains(result.Failure.Error(), wrong.says) {
					t.Errorf("the failure lacks %q:\n%v", wrong.says, result.Failure)
				}
			}
		})
	}
}

func TestToleranceForgivesOnlySmallErrors(t *testing.T) {
	quiet := audioSubject(func(m *audio.Mixer) audio.Calls { return slightlyQuiet{m} })
	for _, each := range []struct {
		name string
		subject
		approximate, passes bool
		only                []string
	}{
		{"an edge one pixel off", offByOne, true, true, []string{"fill-rect", "camera", "random-frames"}},
		{"a missing shape", gfxSubject(func(c canvas) gfx.Calls { return noCircles{c} }), true, false, []string{"circle"}},
		{"a lost palette", gfxSubject(func(c canvas) gfx.Calls {
			return lostPalette{c}
		}), true, false, []string{"checkpoint-from-reference"}},
		{"a level 2% low", quiet, true, true, nil},
		{"the same, undeclared", quiet, false, false, []string{"play"}},
		{"a voice that restarts", audioSubject(func(m *audio.Mixer) audio.Calls {
			return restartingVoice{m}
		}), true, false, []string{"checkpoint-from-reference"}},
	} {
		if report := each.check(t, each.approximate, each.only...); report.Passed != each.passes || report.Approximate != each.approximate {
			t.Errorf("%s: passed is %v, failing %q", each.name, report.Passed, report.Failed())
		}
	}
}

func TestAPluginThatCannotStartHasOneResult(t *testing.T) {
	report := gfxSubject(func(c canvas) gfx.Calls { return noDisplay{c} }).check(t, false)
	if len(report.Results) != 1 || report.Passed || !strings.Contains(report.Results[0].Failure.Problem, "there is no display") {
		t.Errorf("%+v", report.Results)
	}
}

func TestDifferenceImageMarksTheWrongPixels(t *testing.T) {
	failure := offByOne.check(t, false, "fill-rect").Results[0].Failure
	must(t, (&ImageFolder{Path: t.TempDir()}).Save("fill-rect", failure))
	var lit []bool
	for _, path := range failure.Images {
		file, err := os.ReadFile(path)
		must(t, err)
		picture, err := png.Decode(bytes.NewReader(file))
		must(t, err)
		red, _, _, _ := picture.At(40, 20).RGBA()
		lit = append(lit, red > 0)
	}
	if want := []bool{false, true, true}; !slices.Equal(lit, want) {
		t.Errorf("the extra column is lit in %v of %q, want %v", lit, failure.Images, want)
	}
}

func TestChecksLeaveNoFiles(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	fsSubject(func(s *fs.Store) fs.Calls { return wrongStatus{s} }).check(t, false, "not-found", "paths")
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}
