package fs

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// On Windows this is the test that matters. Elsewhere it shows that the escapes come back as they went.
func TestNamesBehaveAsOnLinux(t *testing.T) {
	parts := []string{"save", "Save", "SAVE", "save.", "save ", "é", "É", "con", "NUL.txt", "com1", "a:b", "what?", `"<|>*`,
		"%%%53ave", "%%save", "100%", "long name.data", "LONGNA~1.DAT", strings.Repeat("x", 80) + strings.Repeat("?", 3)}
	for seed := range uint64(4) {
		random, session := rand.New(rand.NewPCG(seed, 2)), &plugin.Session{Console: "0"}
		root, err := os.OpenRoot(TempFolder(t))
		if err != nil {
			t.Fatal(err)
		}
		defer root.Close()
		disk, memory := NewStoreIn(session, exactFolder{diskFolder{root}}), NewStoreIn(session, new(MemoryFolder))
		for step := range 400 {
			name, kind := parts[random.IntN(len(parts))], random.IntN(4)
			if random.IntN(2) == 0 {
				name = parts[random.IntN(8)] + "/" + name
			}
			call := func(s *Store) string {
				if kind == 0 {
					return fmt.Sprint(s.Delete(name))
				} else if kind == 1 {
					return fmt.Sprint(s.List(name))
				}
				opened, handle := s.Open(name, FsMode(kind-2))
				read, text, _ := s.Read(handle, 0, 99)
				wrote, _ := s.Write(handle, 0, fmt.Append(nil, step))
				return fmt.Sprint(opened, read, string(text), wrote, s.Close(handle), fmt.Sprint(s.List(".")))
			}
			if got, want := call(disk), call(memory); got != want {
				t.Fatalf("seed %d, step %d, call %d on %q:\n got %q\nwant %q", seed, step, kind, name, got, want)
			}
		}
	}
}

func TestASaveCopiedFromLinuxKeepsItsName(t *testing.T) {
	folder := TempFolder(t)
	if err := os.WriteFile(filepath.Join(folder, "Slot 1 (100%).sav"), []byte("data"), 0o644); err != nil {
		t.Fatal(err)
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	exact := exactFolder{diskFolder{root}}
	if info, err := exact.Stat("Slot 1 (100%).sav"); err != nil || info.Size() != 4 {
		t.Errorf("by its own name: %v, %v", info, err)
	}
	if _, err := exact.Stat("slot 1 (100%).sav"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("by another name: %v", err)
	}
}

func TestTheLongestNameStillFitsWhenEscaped(t *testing.T) {
	for _, name := range []string{strings.Repeat("?", maxPartBytes), strings.Repeat("É", maxPartBytes/2), "A"} {
		if escaped := escapeName(name); len([]rune(escaped)) > maxPartBytes || unescapeName(escaped) != name || isPlainName(escaped) {
			t.Errorf("%q became %q", name, escaped)
		}
	}
}

// TempFolder is t.TempDir for tests that also run under Wine, where that fails to clean up and so fails the test.
func TempFolder(t testing.TB) string {
	folder, err := os.MkdirTemp("", "saves")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	return folder
}
