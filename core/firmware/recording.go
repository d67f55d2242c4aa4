package firmware

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/firmware/internal/capture"
	"github.com/prometeu-go/prometeu/core/firmware/internal/tape"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// startRecording starts a game's replay. --record takes the run's first game. Live play
// is always recorded, in the game's scratch folder, in case it ends in a Trap.
func (c *Console) startRecording(first bool) error {
	g, path := c.game, c.options.Files.Record
	if path != "" && !first {
		c.options.Log.Info("the recording has ended with its game")
		path, c.options.Files.Record = "", ""
	}
	if path == "" && c.attended() && c.options.Paced && c.outputs.player == nil {
		path = filepath.Join(g.scratch, "live.replay")
	}
	if path == "" {
		return nil
	}
	file, err := tape.Create(path, wire.RecordingHeader{Kind: wire.KindReplay, Contracts: c.options.Contracts, Title: g.cartridge.Manifest.Title, Seed: g.seed})
	if err == nil {
		g.recorder = &tape.Recorder{File: file}
	}
	return err
}

// recordQuery gives up a recording that nobody asked for, before a game that reads and writes a lot fills memory or the disk with it.
func (c *Console) recordQuery(domain, call int, args, results []wire.Value) {
	const liveLimit = 128 << 20
	recorder := c.game.recorder
	recorder.Query(domain, call, args, results)
	if recorder.Size > liveLimit && c.options.Files.Record == "" {
		c.options.Log.Info(fmt.Sprintf("the game's calls have passed %d MiB, so a Trap will leave no replay; --record has no limit", liveLimit>>20))
		_, _ = c.stopRecording(), os.Remove(recorder.Path) // it goes with the scratch folder anyway
	}
}

func (c *Console) stopRecording() error {
	recorder := c.game.recorder
	if recorder == nil {
		return nil
	}
	c.game.recorder = nil
	return recorder.Close()
}

// recordTrap ends the replay with the Trap, and after live play leaves it beside a report.
func (c *Console) recordTrap(f *fault.Fault) {
	recorder := c.game.recorder
	if recorder == nil {
		return
	}
	recorder.Trapped(f.Code)
	if !c.attended() {
		return
	}
	report := c.options.Files.Report
	if report == "" {
		report = filepath.Join(c.options.Folders.Crashes, stampedName()+".json")
	}
	replay := strings.TrimSuffix(report, filepath.Ext(report)) + ".replay"
	err := errors.Join(c.stopRecording(), writeReport(report, &fault.Report{Frames: c.frame, Faults: c.report.Faults}))
	if err == nil {
		err = copyFile(recorder.Path, replay)
	}
	if err != nil {
		c.options.Log.Error("the replay of this Trap can't be saved: " + err.Error())
		return
	}
	c.options.Log.Info("to see this Trap again, run the game with --replay " + replay)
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

// startTraces begins a game in each traced domain's file, with the files that the domain starts from.
func (c *Console) startTraces() error {
	for name, path := range c.options.Files.Traces {
		d, trace := c.domain(name), c.outputs.traces[name]
		if trace == nil {
			var err error
			trace, err = tape.Create(path, wire.RecordingHeader{Kind: wire.KindTrace, Contracts: []*contract.Contract{d.Contract},
				Title: c.game.cartridge.Manifest.Title, Seed: c.game.seed, Plugin: d.Plugin().Name, Approximate: d.Process().Announcement.Approximate})
			if err != nil {
				return err
			}
			c.outputs.traces[name] = trace
			d.Trace = func(request *wire.Request, reply *wire.Reply) { trace.WriteExchange(0, request, reply) }
		}
		trace.Write(wire.Record{Type: wire.RecordStart})
		if err := traceFiles(trace, d); err != nil {
			return fmt.Errorf("tracing %s: %w", name, err)
		}
	}
	return nil
}

func traceFiles(trace *tape.File, d *host.Domain) error {
	root, err := filepath.EvalSymlinks(d.Path)
	if d.Path == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(root, path) // the path is under the root
		if entry.IsDir() && path != root {
			trace.Write(wire.FileRecord(0, filepath.ToSlash(name)+"/", nil)) // a game can list an empty folder
		}
		if !entry.Type().IsRegular() {
			return nil
		}
		content, err := os.ReadFile(path)
		trace.Write(wire.FileRecord(0, filepath.ToSlash(name), content))
		return err
	})
}
