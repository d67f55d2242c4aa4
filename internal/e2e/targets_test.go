//go:build targets

package e2e

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/prometeu-go/prometeu/internal/runtimes"
	"github.com/prometeu-go/prometeu/internal/testenv"
)

// wantNativeResults bundles every example for a target, has play run it, and compares its pixels, samples, lines and saves.
func wantNativeResults(m *machine, target runtimes.Target, play func(bundle string, args ...string) *console) {
	for _, game := range []string{"busy", "internal/games/demo", "internal/games/hub", "examples/platformer", "examples/showcase",
		"testdata/v1/keepsake.pmc"} {
		name, path := filepath.Base(game), filepath.Join(repository, game)
		if game == "busy" {
			path = "."
		}
		flags := []string{"--frames", "600", "--seed", "7"}
		native := m.run(0, append(observed("native/"+name, flags...), path)...)
		bundle := target.Executable("bundles/" + name)
		m.run(0, "bundle", path, "--target", string(target), "-o", bundle)
		foreign := play(m.path(bundle), observed("foreign/"+name, flags...)[1:]...)
		if foreign.wait(0); foreign.stdout.String() != native.stdout.String() {
			m.t.Errorf("%s printed:\n%s\nand natively:\n%s", name, clip(foreign.stdout.String()), clip(native.stdout.String()))
		}
		if got, want := digests(m, "foreign/"+name), digests(m, "native/"+name); !maps.Equal(got, want) || len(want) < 2 {
			m.t.Errorf("the files of %s differ:\n got %v\nwant %v", name, got, want)
		}
	}
}

// emulator runs a command where the kernel hands programs for arm64 to qemu, as the console and its plugins start one another.
// It is for a namespace, which from Linux 6.7 has a table of formats of its own: the machine's is left alone.
// The flag P keeps argument 0, by which the sandbox's helpers know their roles.
const emulator = `#!/bin/sh -e
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
printf %s ':arm64:M:16:\x02\x00\xb7\x00::'"$(command -v qemu-aarch64):P" >/proc/sys/fs/binfmt_misc/register
exec "$@"
`

func TestTargetArm64GivesTheNativeResults(t *testing.T) {
	testenv.Need(t, "qemu-aarch64", "unshare")
	if err := script("build-runtime.sh", binDir, "linux/arm64", "-trimpath"); err != nil {
		t.Fatal(err)
	}
	m := newBusyMachine(t)
	emulate := m.write("emulate", emulator)
	wantNativeResults(m, "linux/arm64", func(bundle string, args ...string) *console {
		return m.startProgram("unshare", append([]string{"--map-root-user", "--mount", emulate, bundle}, args...)...)
	})
}
