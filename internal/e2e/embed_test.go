package e2e

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	embedding "github.com/prometeu-go/prometeu"
	"github.com/prometeu-go/prometeu/core/capture"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// This test's binary has no hook in its main, as an embedding program has none.
func TestEmbeddedConsoleGivesTheCommandsFrames(t *testing.T) {
	const frames, wavHeader = 90, 44
	m := newBusyMachine(t)
	command := m.run(0, observed("command", "--frames", fmt.Sprint(frames))...)
	t.Setenv("PATH", filepath.Dir(prometeu())+string(filepath.ListSeparator)+os.Getenv("PATH"))
	processes := map[string]embedding.Plugin{}
	for _, domain := range contract.Domains {
		processes[domain] = embedding.Plugin{Use: builtin(domain)}
	}
	for name, plugins := range map[string]map[string]embedding.Plugin{"in this process": nil, "as processes": processes} {
		var lines, hashes strings.Builder
		var sound []byte
		console, err := embedding.Open(m.dir, embedding.Options{Plugins: plugins, Stdout: &lines})
		for frame := 0; frame < frames && err == nil; frame++ {
			err = console.Step()
			fmt.Fprintf(&hashes, "%d %016x\n", frame, capture.Hash(console.Screen().(*gfx.Frame).Bytes()))
			sound, _ = binary.Append(sound, binary.LittleEndian, console.Samples())
			if domain := contract.Domains[frame%5]; frame/5 == 9 && err == nil && (plugins != nil || frame%5 < 2) {
				err = console.Swap(domain, processes[domain])
			}
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if err := console.Close(); err != nil {
			t.Error(err)
		}
		if lines.String() != command.stdout.String() || hashes.String() != m.read("command/hashes") ||
			string(sound) != m.read("command/sound.wav")[wavHeader:] {
			t.Errorf("%s, its lines, pixels or samples are not the command's", name)
		}
	}
}
