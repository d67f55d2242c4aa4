package firmware

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/firmware/internal/capture"
	"github.com/prometeu-go/prometeu/core/firmware/internal/input"
	"github.com/prometeu-go/prometeu/core/firmware/internal/screen"
	"github.com/prometeu-go/prometeu/core/firmware/internal/tape"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

const (
	keyClipSeconds  = 10
	fileClipSeconds = 60
	// frameSoundSize is 800 stereo samples of 16 bits.
	frameSoundSize = 800 * 2 * 2
)

// outputs holds the files of Options.Files that are open through a run.
type outputs struct {
	last   gfx.Frame
	clip   *capture.Clip
	hashes *capture.File
	wav    *capture.WAV
	traces map[string]*tape.File

	script input.Script
	player *tape.Player
}

// open reads the inputs before it creates anything, so that a mistake in one costs no file.
func (o *outputs) open(options *Options) (err error) {
	files := options.Files
	o.traces, o.clip = map[string]*tape.File{}, capture.NewClip(keyClipSeconds)
	if files.GIF != "" {
		o.clip = capture.NewClip(fileClipSeconds)
	}
	if files.Input != "" {
		o.script, err = input.ReadScript(files.Input)
	}
	if files.Replay != "" && err == nil {
		o.player, err = tape.Open(files.Replay)
	}
	if files.Hashes != "" && err == nil {
		o.hashes, err = capture.Create(files.Hashes)
	}
	if files.WAV != "" && err == nil {
		o.wav, err = capture.CreateWAV(files.WAV)
	}
	return err
}

func (o *outputs) close() (err error) {
	if o.player != nil {
		err = o.player.Close()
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

func (c *Console) wantsHashes() bool {
	return c.outputs.hashes != nil || c.outputs.player != nil || c.game.recorder != nil
}

// wantsClip is true in live play, for the key that saves the last seconds.
func (c *Console) wantsClip() bool {
	return c.options.Files.GIF != "" || c.options.Paced && c.attended()
}

func (c *Console) wantsPixels() bool {
	return c.wantsHashes() || c.wantsClip() || c.wantsScreenshot() || c.gfx.Trace != nil
}

// wantsScreenshot reports whether this frame may be the last. A capture takes as long as
// many a frame, so a run that races along unseen makes only a few, in case of Ctrl-C.
func (c *Console) wantsScreenshot() bool {
	const spacing = 16
	return c.options.Files.Screenshot != "" &&
		(c.options.Paced || c.attended() || c.game.over() || c.frame+1 == c.options.Frames || c.frame%spacing == 0)
}

func (c *Console) wantsSamples() bool { return c.outputs.wav != nil || c.audio.Trace != nil }

func checkCapture(captured []byte, size int) error {
	if len(captured) != size {
		return &wire.BadReply{Problem: fmt.Sprintf("a capture of %d bytes, where a frame has %d", len(captured), size)}
	}
	return nil
}

func (c *Console) takePixels(pixels []byte, asked bool) error {
	if !asked {
		return nil
	}
	if err := checkCapture(pixels, gfx.FrameSize); err != nil {
		return err
	}
	copy(c.outputs.last.Bytes(), pixels)
	if c.wantsClip() {
		c.outputs.clip.Add(pixels)
	}
	var hash *uint64
	if c.wantsHashes() && !c.gfx.Process().Announcement.Approximate {
		hash = new(capture.Hash(pixels))
	}
	if c.outputs.hashes != nil {
		capture.WriteHash(c.outputs.hashes, c.picture.done, *hash)
	}
	if c.game.recorder != nil {
		c.game.recorder.Shown(hash)
	}
	if c.outputs.player != nil {
		return c.outputs.player.Shown(hash)
	}
	return nil
}

func (c *Console) takeSamples(samples []byte, asked bool) error {
	if !asked {
		return nil
	}
	err := checkCapture(samples, frameSoundSize)
	if err == nil && c.outputs.wav != nil {
		c.outputs.wav.Add(samples)
	}
	return err
}

// writeResults writes the files that tell how the run ended.
func (c *Console) writeResults() (err error) {
	files := c.options.Files
	if files.Screenshot != "" {
		picture := &c.outputs.last
		if fatal := c.report.Fatal(); fatal != nil {
			picture = screen.Crash(fatal, fatal.Plugin != "")
		}
		err = capture.WritePNG(files.Screenshot, picture)
	}
	if files.GIF != "" && c.picture.done > 0 {
		err = errors.Join(err, c.outputs.clip.WriteGIF(files.GIF))
	}
	if files.Report != "" {
		err = errors.Join(err, writeReport(files.Report, &c.report))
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
