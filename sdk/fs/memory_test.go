package fs_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// The store on the disk is held to a model of its own, so it is the reference here.
func TestMemoryFolderAnswersAsTheDiskDoes(t *testing.T) {
	for seed := range uint64(8) {
		random, folder := rand.New(rand.NewPCG(seed, 1)), new(fs.MemoryFolder)
		disk, memory := newGame(t), fs.NewStoreIn(&plugin.Session{Console: "0"}, folder)
		var newest int64
		for step := range 400 {
			name := []string{"a", "b", "d", "d/x", "d/e", "d/e/z", "a/x", "", "../a"}[random.IntN(9)]
			kind, handle, offset := random.IntN(10), newest-random.Int64N(3), random.Int64N(6)
			call := func(s *fs.Store) string {
				switch kind {
				case 0, 1:
					status, opened := s.Open(name, fs.FsMode(kind))
					newest = max(newest, opened)
					return fmt.Sprint(status, opened)
				case 2:
					return fmt.Sprint(s.Read(handle, offset, 8))
				case 3:
					return fmt.Sprint(s.Write(handle, offset, []byte{byte(step), 1}))
				case 4, 5:
					return fmt.Sprint(s.Close(handle))
				case 6:
					return fmt.Sprint(s.Delete(name))
				case 7:
					return fmt.Sprint(s.List(name))
				case 8:
					return fmt.Sprint(s.Exists(name))
				}
				return fmt.Sprint(s.Size(name))
			}
			if want, got := call(disk.Store), call(memory); got != want {
				t.Fatalf("seed %d, step %d, call %d on %q or handle %d: got %s, and the disk %s", seed, step, kind, name, handle, got, want)
			}
			if step%7 == 0 { // as in a swap
				next := fs.NewStoreIn(&plugin.Session{Console: "0"}, folder)
				if err := next.Restore(memory.Checkpoint()); err != nil {
					t.Fatal(err)
				}
				memory = next
			}
		}
	}
}
