package e2e

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/google/pprof/profile"
)

// Both callees are inlined into one loop, and the one has three times the other's work.
const profiledGame = `import { Gfx } from @sdk:gfx;
declare global n: int = 7;
declare global kept: bytes = new bytes(0);
fn light(a: int) -> int { return a / n; }
fn heavy(a: int) -> int {
    return a / n / n / n + a;
}
[Frame] fn frame() {
    let sum = 0;
    for i from 0 until 1000 { sum += light(i) + heavy(i + 1); }
    kept = new bytes(1016);
    Gfx.clear(sum);
}
`

func TestProfileNamesLinesAndAddsUp(t *testing.T) {
	game := writeGame(t, profiledGame)
	written := filepath.Join(filepath.Dir(game), "game.pprof")
	var printed []byte
	for range 2 { // The second run replaces the first's file.
		var err error
		if printed, err = exec.Command(prometeu(), "run", game, "--headless", "--frames", "500", "--stats", "--profile",
			written).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, printed)
		}
	}
	data, _ := os.ReadFile(written)
	parsed, err := profile.ParseData(data)
	mean := regexp.MustCompile(`(?s)cycles +(\d+).*The most cycles.*heavy \(game.pbs\)`).FindSubmatch(printed)
	if err != nil || mean == nil {
		t.Fatalf("%v: %s", err, printed)
	}
	cycles, bytes := map[string]float64{}, map[string]float64{}
	for _, sample := range parsed.Sample {
		if cycles["all"] += float64(sample.Value[0]); len(sample.Location) > 0 {
			leaf := sample.Location[0].Line[0]
			cycles[leaf.Function.Name+":"+strconv.FormatInt(leaf.Line, 10)] += float64(sample.Value[0])
			bytes[leaf.Function.Name+":"+strconv.FormatInt(leaf.Line, 10)] += float64(sample.Value[1])
		}
	}
	perFrame, _ := strconv.ParseFloat(string(mean[1]), 64)
	for what, ratio := range map[string]float64{
		"all cycles": cycles["all"] / (500 * perFrame), "heavy to light": cycles["heavy:6"] / cycles["light:4"] / 3,
		"bytes": bytes["frame:11"] / (500 * 1024),
	} {
		if !(math.Abs(ratio-1) < 0.05) {
			t.Errorf("%s: %.2f of what it should be; cycles %v, bytes %v", what, ratio, cycles, bytes)
		}
	}
	if cycles["host gfx.clear:0"] == 0 {
		t.Errorf("no host call among %v", cycles)
	}
	if exec.Command(prometeu(), "run", game, "--headless", "--frames", "1", "--profile", game).Run() == nil {
		t.Error("a profile was written over the game")
	}
}

func writeGame(t *testing.T, source string) string {
	path := filepath.Join(t.TempDir(), "game.pbs")
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}
