package shell

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/prometeu-go/prometeu/core/capture"
	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/storage"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

const (
	keyClipSeconds  = 10
	fileClipSeconds = 60
	// flushFrames is how often the files are written out. With the longest lead added, a
	// console that is killed loses under a second of them.
	flushFrames = 30
)

// outputs connects the files of Options.Files, and the captures taken by key, to a session.
type outputs struct {
	session *session.Session
	options *Options
	// isLive says that a player plays in real time, whose last seconds and whose replay are kept unasked.
	isLive bool
	games  int

	last   capture.LastFrame
	clip   *capture.Clip
	hashes *capture.File
	wav    *capture.WAV
	traces map[string]*capture.Trace
	// saving counts the goroutines that write captures taken by key.
	saving sync.WaitGroup

	script   input.Script
	player   *capture.Player
	recorder *capture.Recorder // the present game's, or nil
}

func newOutputs(s *session.Session, options *Options) *outputs {
	o := &outputs{session: s, options: options, traces: map[string]*capture.Trace{}, clip: capture.NewClip(keyClipSeconds)}
	s.Picture.Exact, s.Sound.Exact = options.Files.Hashes != "", options.Files.WAV != ""
	s.Picture.Observe(&o.last)
	if hasFiles && options.Files.GIF != "" {
		o.clip = capture.NewClip(fileClipSeconds)
		s.Picture.Observe(o.clip)
	}
	return o
}

// open reads the inputs before it creates anything, so that a mistake in one costs no file.
func (o *outputs) open() (err error) {
	if !hasFiles {
		return nil
	}
	files := o.options.Files
	if files.Input != "" {
		if o.script, err = input.ReadScript(files.Input); err != nil {
			return err
		}
	}
	if files.Replay != "" {
		if o.player, err = capture.OpenReplay(files.Replay); err != nil {
			return err
		}
		o.player.InputsOnly = o.options.InputsOnly
	}
	if files.Hashes != "" {
		if o.hashes, err = capture.Create(files.Hashes); err != nil {
			return err
		}
		o.session.Picture.Observe(&capture.Hashes{Out: o.hashes})
	}
	if files.WAV != "" {
		if o.wav, err = capture.CreateWAV(files.WAV); err != nil {
			return err
		}
		o.session.Sound.Observe(o.wav)
	}
	// Last, since a frame that differs ends the run, and the other files should have it too.
	if o.player != nil {
		o.session.Picture.Observe(o.player)
	}
	return nil
}

func (o *outputs) setLive(isLive bool) {
	o.isLive = isLive && o.options.hasDisk()
	if hasFiles && o.options.Files.GIF == "" {
		if o.session.Picture.Forget(o.clip); o.isLive {
			o.session.Picture.Observe(o.clip)
		}
	}
}

// beginGame starts what is kept of one game, which is loaded and has not booted.
func (o *outputs) beginGame(game session.Game, workspace *storage.Workspace) error {
	if o.games++; !hasFiles {
		return nil
	}
	for domain, path := range o.options.Files.Traces {
		if o.traces[domain] == nil {
			trace, err := capture.CreateTrace(path, o.session.Host.Domain(domain), game.Cartridge.Manifest.Title, game.Seed)
			if err != nil {
				return err
			}
			o.traces[domain] = trace
		}
		if err := o.traces[domain].BeginGame(); err != nil {
			return fmt.Errorf("tracing %s: %w", domain, err)
		}
	}
	if o.player != nil {
		o.session.SetTape(o.player)
		return nil
	}
	return o.startRecording(game, workspace)
}

func (o *outputs) endFrame() {
	o.limitLiveRecording()
	if !hasFiles || o.session.Frame()%flushFrames != 0 {
		return
	}
	if o.hashes != nil {
		_ = o.hashes.Flush() // Close reports it
	}
	if o.wav != nil {
		o.wav.Flush()
	}
	if o.recorder != nil {
		o.recorder.Flush()
	}
	for _, trace := range o.traces {
		trace.Flush()
	}
}

func (o *outputs) endGame() error {
	if err := o.stopRecording(); o.options.Files.Record != "" {
		return err
	}
	return nil // nobody asked for that recording, or will miss it
}

func (o *outputs) close() (err error) {
	if !hasFiles {
		return nil
	}
	o.saving.Wait()
	if o.player != nil && o.player.IsUnfinished() {
		o.options.Log.Info("the replay ends here: the console that recorded it was stopped without warning")
	}
	if o.hashes != nil {
		err = errors.Join(err, o.hashes.Close())
	}
	if o.wav != nil {
		err = errors.Join(err, o.wav.Close())
	}
	for _, trace := range o.traces {
		err = errors.Join(err, trace.Close())
	}
	return err
}

// writeResults writes the files that tell how the run ended.
func (o *outputs) writeResults(report *fault.Report) (err error) {
	if !hasFiles {
		return nil
	}
	files := o.options.Files
	if files.Screenshot != "" {
		picture := &o.last.Frame
		if fatal := report.Fatal(); fatal != nil {
			picture = CrashScreen(fatal)
		}
		err = capture.WritePNG(files.Screenshot, picture)
	}
	if files.GIF != "" && !o.clip.IsEmpty() {
		err = errors.Join(err, o.clip.WriteGIF(files.GIF))
	}
	if files.Report != "" {
		err = errors.Join(err, writeReport(files.Report, report))
	}
	return err
}

func writeReport(path string, report *fault.Report) error {
	return capture.WriteFile(path, func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	})
}

// saveScreenshot saves the screen that covers the game, or with nil the game's last frame.
func (o *outputs) saveScreenshot(cover *gfx.Frame) {
	frame := o.last.Frame
	if cover != nil {
		frame = *cover
	}
	o.saveAside(".png", func(path string) error { return capture.WritePNG(path, &frame) })
}

func (o *outputs) saveClip() { o.saveAside(".gif", o.clip.Last(keyClipSeconds).WriteGIF) }

// saveAside writes a capture on another goroutine, so that the game doesn't wait for it.
func (o *outputs) saveAside(extension string, write func(path string) error) {
	path := filepath.Join(o.options.Folders.Captures, timestamp()+extension)
	o.saving.Go(func() {
		if err := write(path); err != nil {
			o.options.Log.Error(err.Error())
			return
		}
		o.options.Log.Info("saved " + path)
	})
}

func timestamp() string { return time.Now().Format("2006-01-02-150405.000") }
