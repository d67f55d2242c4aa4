package e2e

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv/pulse"
)

// flailing starts a game of the demo, and flies uneven squares until it is lost.
func flailing(frames int) string {
	script := "5 start\n"
	for turn, frame := 0, 6; frame < frames; turn, frame = turn+1, frame+18+turn*7%23 {
		script += fmt.Sprintln(frame, []string{"right", "down", "left", "up"}[turn%4])
	}
	return script
}

func TestDemoKeepsItsHighScore(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const save, frames = "data/saves/70214451/best.txt", 20000
	m.write("flailing.input", flailing(frames))
	play := func() string {
		return m.run(0, "run", "--headless", "--data-dir", "data", "--input", "flailing.input",
			"--frames", fmt.Sprint(frames)).stderr.String()
	}
	title := func() string {
		m.run(0, "run", "--headless", "--data-dir", "data", "--frames", "1", "--hashes", "title.txt")
		return m.read("title.txt")
	}

	before := title()
	log := play()
	score := regexp.MustCompile(`game over .* with ([1-9]\d*) points`).FindStringSubmatch(log)
	if score == nil || m.read(save) != score[1] {
		t.Fatalf("the score was not saved; the game said:\n%s", log)
	}
	if title() == before {
		t.Error("after a restart, the title doesn't show the high score")
	}

	m.write(save, "999999")
	play()
	if best := m.read(save); best != "999999" {
		t.Errorf("a lesser score replaced the best with %s", best)
	}
}

func TestDemoPlaysItselfWithoutAWarning(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	if said := m.run(0, "run", "--headless", "--frames", "20000").stderr.String(); said != "" {
		t.Errorf("the console said:\n%s", said)
	}
}

func TestDemoUsesEveryDomain(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, domain := range []string{"gfx", "audio", "assets", "fs", "system"} {
		wantText(t, m.run(3, "run", "--headless", "--frames", "1", "--deny", domain).stderr.String(), "MISSING_CAPABILITY")
	}
}

func TestDemoIsHeardAndStartsAtAKey(t *testing.T) {
	t.Parallel()
	d := newDesk(newMachine(t))
	sink := pulse.New(t)
	d.env = slices.Concat(d.env, sink.Env())
	start := sink.Now()
	c := d.start("run", "--use", "gfx=glfw", "--use", "audio=beep")
	sink.AwaitSound(start)

	// Only a game in play has hearts, in the corner.
	hasHeart := func(picture *image.RGBA) bool {
		scale := picture.Bounds().Dx() / 320
		pixel := picture.RGBAAt(8*scale, 8*scale)
		return pixel.R > 0xF0 && pixel.G < 0x40
	}
	c.awaitFrame(1)
	d.awaitPicture("the title", func(picture *image.RGBA) bool { return !hasHeart(picture) })
	d.press("Return")
	d.awaitPicture("a game in play", hasHeart)
	c.interrupt()
	if said := c.stderr.String(); strings.Contains(said, "WARN") {
		t.Errorf("the console said:\n%s", said)
	}
}
