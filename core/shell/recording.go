package shell

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/prometeu-go/prometeu/core/capture"
	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/storage"
)

// startRecording starts a game's replay. --record takes the run's first game. Live play
// is always recorded, in the game's scratch folder, in case it ends in a Trap.
func (o *outputs) startRecording(game session.Game, workspace *storage.Workspace) (err error) {
	files := &o.options.Files
	if files.Record != "" && o.games > 1 {
		o.options.Log.Info("the recording has ended with its game")
		files.Record = ""
	}
	path := files.Record
	if path == "" && o.isLive {
		path, err = workspace.ScratchPath("live.replay")
	}
	if path == "" || err != nil {
		return err
	}
	if o.recorder, err = capture.CreateReplay(path, o.session.Contracts(), game.Cartridge.Manifest.Title, game.Seed); err != nil {
		return err
	}
	o.session.SetTape(o.recorder)
	o.session.Picture.Observe(o.recorder)
	return nil
}

// limitLiveRecording gives up a recording that nobody asked for, before a game that reads and writes a lot fills the disk with it.
func (o *outputs) limitLiveRecording() {
	const limit = 128 << 20
	if recorder := o.recorder; recorder != nil && recorder.Size > limit && o.options.Files.Record == "" {
		o.options.Log.Info(fmt.Sprintf("the game's calls have passed %d MiB, so a Trap will leave no replay; --record has no limit", limit>>20))
		_, _ = o.stopRecording(), os.Remove(recorder.Path) // it goes with the scratch folder anyway
	}
}

func (o *outputs) stopRecording() error {
	recorder := o.recorder
	if !hasFiles || recorder == nil {
		return nil
	}
	o.recorder = nil
	o.session.SetTape(nil)
	o.session.Picture.Forget(recorder)
	return recorder.Close()
}

// recordTrap ends the replay with the report's last fault, and for a player leaves it beside that report.
func (o *outputs) recordTrap(report *fault.Report, isInteractive bool) {
	recorder := o.recorder
	if !hasFiles || recorder == nil {
		return
	}
	recorder.Trapped(report.Faults[len(report.Faults)-1].Code)
	if recorder.Flush(); !isInteractive {
		return
	}
	path := o.options.Files.Report
	if path == "" {
		path = filepath.Join(o.options.Folders.Crashes, timestamp()+".json")
	}
	replay := strings.TrimSuffix(path, filepath.Ext(path)) + ".replay"
	err := errors.Join(o.stopRecording(), writeReport(path, &fault.Report{Frames: o.session.Frame(), Faults: report.Faults}))
	if err == nil {
		err = copyFile(recorder.Path, replay)
	}
	if err != nil {
		o.options.Log.Error("the replay of this Trap can't be saved: " + err.Error())
		return
	}
	o.options.Log.Info("to see this Trap again, run the game with --replay " + replay)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	sourceInfo, _ := source.Stat()
	if info, err := os.Stat(to); err == nil && os.SameFile(info, sourceInfo) {
		return nil
	}
	return capture.WriteFile(to, func(out io.Writer) error {
		_, err := io.Copy(out, source)
		return err
	})
}
