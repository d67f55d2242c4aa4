package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const reloadTarget = 300 * time.Millisecond

// A scaledJob is timed on an input of the usual size, and on one ten times that.
type scaledJob struct {
	name    string
	usual   int
	files   func(size int) projectFiles
	measure func(s *session, project string) (time.Duration, error)
}

func filesSuite(s *session) error {
	const (
		loadEachFrame = `let _ = Assets.commit(handle); assert(Assets.unload(assets.subject) == AssetStatus.Ok, "it was resident");
			handle = Assets.load(assets.subject).handle;`
		readMap   = `assert(Maps.load(assets.subject).map.objects.len() > 0, "it was read");`
		scrollMap = `if handle == 0 { handle = 1; level = some(Maps.load(assets.subject).map); }
			if let map = level { map.draw(System.frame() % 1000, 700); }`
	)
	results := newTable("Work", "Usual size", "Usual", "Ten times", "Growth")
	for _, job := range []scaledJob{
		{"build: sprites of 64 x 64", 200, manySprites, timeBuild("build", "out")},
		{"build: rows of a 4096-wide PNG", 400, oneImage, timeBuild("build", "out")},
		{"build: seconds of stereo WAV", 18, oneSound, timeBuild("build", "out")},
		{"build: columns of a 3 x 100-row map", 200, oneMap, timeBuild("build", "out")},
		{"build a .pmc: sprites", 200, manySprites, timeBuild("build", "out.pmc")},
		{"bundle: sprites", 200, manySprites, timeBuild("bundle", "out.bundle")},
		{"a .pmc to its first frame: sprites", 200, manySprites, timeBoot},
		{"load, commit and unload: rows of a PNG", 400, oneImage, timeFrames(20, loadEachFrame)},
		{"Maps.load: columns", 200, oneMap, timeFrames(20, readMap)},
		{"a frame of a scrolling map: columns", 200, oneMap, timeFrames(5000, scrollMap)},
		{"reload after a source: sprites", 200, manySprites, timeReload("src/probe.pbs", probe)},
		{"reload after a sprite: sprites", 200, manySprites, timeReload("assets/set0/sprite0.png", repaint)},
	} {
		if !s.wants(job.name) {
			continue
		}
		var took [2]time.Duration
		for index, size := range []int{job.usual, 10 * job.usual} {
			project, err := s.writeProject("files", job.files(size))
			if err == nil {
				took[index], err = job.measure(s, project)
			}
			if err = errors.Join(err, os.RemoveAll(project)); err != nil {
				return fmt.Errorf("%s: %w", job.name, err)
			}
		}
		results.add(job.name, fmt.Sprint(job.usual), duration(took[0]), duration(took[1]), times(took[1].Seconds()/took[0].Seconds()))
	}
	results.print()
	return s.reloadTheExample()
}

func (s *session) reloadTheExample() error {
	results := newTable("The platformer, with --watch", "From the save to a finished frame", "Target")
	for _, change := range []struct {
		name, file string
		content    func(round int) []byte
	}{
		{"reload the example after a source", "src/probe.pbs", probe},
		{"reload the example after an image", "assets/logo.png", repaint},
	} {
		if !s.wants(change.name) {
			continue
		}
		project := filepath.Join(s.scratch, change.name)
		if err := os.CopyFS(project, os.DirFS("examples/platformer")); err != nil {
			return err
		}
		took, err := timeReload(change.file, change.content)(s, project)
		if err != nil {
			return err
		}
		results.add(change.name, duration(took), verdict(duration(reloadTarget), took < reloadTarget))
	}
	results.print()
	return nil
}

func timeBuild(command, output string) func(*session, string) (time.Duration, error) {
	return func(s *session, project string) (time.Duration, error) {
		took, _, err := s.fastest(func() *exec.Cmd {
			// With an empty cache, so that every run imports.
			cmd, cache := s.prometeu(command, project, "-o", filepath.Join(project, output)), filepath.Join(s.scratch, "files-cache")
			_ = os.RemoveAll(cache)
			cmd.Env = append(cmd.Environ(), "XDG_CACHE_HOME="+cache)
			return cmd
		})
		return took, err
	}
}

func timeBoot(s *session, project string) (time.Duration, error) {
	cartridge := filepath.Join(project, "out.pmc")
	if output, err := s.prometeu("build", project, "-o", cartridge).CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%w: %s", err, output)
	}
	took, _, err := s.fastest(func() *exec.Cmd { return s.prometeu("run", cartridge, "--headless", "--frames", "1") })
	return took, err
}

// timeFrames gives the mean time of a frame with this body, the first one apart.
func timeFrames(count int, body string) func(*session, string) (time.Duration, error) {
	source := fmt.Sprintf(`import { Assets, AssetStatus } from @sdk:assets; import { Log } from @sdk:log;
		import { Map, Maps } from @sdk:map; import { System } from @sdk:system;
		declare global handle: int = 0;
		declare global level: optional Map = none;
		[Frame] fn frame() { %s if System.frame() %% %d == 0 { Log.print(""); } }`, body, count)
	return func(s *session, project string) (time.Duration, error) {
		if err := os.WriteFile(filepath.Join(project, "src", "main.pbs"), []byte(source), 0o666); err != nil {
			return 0, err
		}
		game, err := s.start(s.prometeu("run", project, "--headless"))
		if err != nil {
			return 0, err
		}
		var rounds []time.Duration
		for last, err := game.nextLine(); len(rounds) < max(s.runs, 1); {
			var next time.Time
			if err == nil {
				next, err = game.nextLine()
			}
			if err != nil {
				return 0, err
			}
			rounds, last = append(rounds, next.Sub(last)), next
		}
		game.stop()
		return slices.Min(rounds) / time.Duration(count), nil
	}
}

// probe prints a line at each boot, which reaches standard output when the first frame ends.
func probe(round int) []byte {
	return fmt.Appendf(nil, "import { Log } from @sdk:log;\n[Init]\nfn announce_boot() { Log.print(\"%d\"); }\n", round)
}

func repaint(round int) []byte { return pixelArt(64, 64, uint64(1_000_000+round)) }

// timeReload gives the median time from saving a file to the new game's first line.
func timeReload(file string, content func(round int) []byte) func(*session, string) (time.Duration, error) {
	return timeReloadWith("--watch", file, content)
}

func timeReloadWith(flag, file string, content func(round int) []byte) func(*session, string) (time.Duration, error) {
	return func(s *session, project string) (time.Duration, error) {
		if err := os.WriteFile(filepath.Join(project, "src", "probe.pbs"), probe(0), 0o666); err != nil {
			return 0, err
		}
		game, err := s.start(s.prometeu("run", project, flag, "--headless", "--realtime"))
		if err != nil {
			return 0, err
		}
		if _, err := game.nextLine(); err != nil {
			return 0, err
		}
		var rounds []time.Duration
		for round := 1; round <= 5; round++ {
			time.Sleep(200 * time.Millisecond) // The last reload's old processes end meanwhile.
			next := content(round)
			saved := time.Now()
			if err := os.WriteFile(filepath.Join(project, file), next, 0o666); err != nil {
				return 0, errors.Join(err, errors.New(game.stop()))
			}
			shown, err := game.nextLine()
			if err != nil {
				return 0, err
			}
			rounds = append(rounds, shown.Sub(saved))
		}
		game.stop()
		return percentile(rounds, 50), nil
	}
}

// nextLine gives the time of the next printed line. If none comes, it stops the console.
func (r *running) nextLine() (time.Time, error) {
	select {
	case printed, open := <-r.lines:
		if open {
			return printed, nil
		}
	case <-time.After(time.Minute):
	}
	return time.Time{}, errors.New("the game printed nothing more: " + r.stop())
}
