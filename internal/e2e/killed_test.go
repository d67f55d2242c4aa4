package e2e

import (
	"strings"
	"syscall"
	"testing"
)

func TestFilesOutliveAKilledConsole(t *testing.T) {
	t.Parallel()
	for _, pace := range []string{"--realtime", "--unpaced"} {
		m := newBusyMachine(t)
		c := m.start(observed("killed", pace, "--record", "game.replay", "--trace", "fs=fs.trace")...)
		c.awaitFrame(100)
		signal(t, c.pid(), syscall.SIGKILL)
		c.wait(-1)
		const second = 60
		played := strings.Count(c.stdout.String(), "\n")
		replay := m.run(0, "run", "--headless", "--replay", "game.replay")
		wantText(t, replay.stderr.String(), "stopped without warning")
		for what, frames := range map[string]int{
			"the replay": strings.Count(replay.stdout.String(), "\n"),
			"the hashes": strings.Count(m.read("killed/hashes"), "\n"),
			"the sound":  len(m.read("killed/sound.wav")) / 3200,
		} {
			if frames < played-second {
				t.Errorf("%s: %s has %d of %d frames", pace, what, frames, played)
			}
		}
		m.run(0, "plugin", "replay", "fs.trace", "default")
	}
}
