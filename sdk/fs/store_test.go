package fs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

func TestCleanPath(t *testing.T) {
	long := strings.Repeat("x", 255)
	for name, want := range map[string]string{
		"a": "a", "./a//b/": "a/b", "a/../b": "b", "": ".", "São Paulo/jogo 1.sav": "São Paulo/jogo 1.sav", ".hidden": ".hidden", long: long,
		"..": "", "../a": "", "a/../../b": "", "/a": "", `a\b`: "", "a\x00": "", "a\nb": "", "\xff": "", "d/.Prometeu-1/a": "",
		long + "x": "", strings.Repeat("d/", 16) + "a": "", strings.Repeat(long+"/", 4) + "a": "",
	} {
		if clean, legal := fs.CleanPath(name); legal != (want != "") || legal && clean != want {
			t.Errorf("%q gives %q, %v; want %q", name, clean, legal, want)
		}
	}
}

func TestTheOldSaveStandsUntilClose(t *testing.T) {
	g := newGame(t)
	g.want(g.save("slot/1", "old"), fs.StatusOk, "save")
	handle := g.open("slot/1", fs.FsModeWrite)
	g.Write(handle, 0, []byte("new"))
	g.wantOnDisk("slot/1", "old")
	// Landlock's first version allows a rename only within a folder.
	if _, temps := g.onDisk(); len(temps) != 1 || filepath.Dir(temps[0]) != "slot" {
		t.Fatalf("temporary files %q, want one beside the save", temps)
	}
	g.want(g.Close(handle), fs.StatusOk, "close")
	g.wantOnDisk("slot/1", "new")
	g.wantTemps(0)
}

func TestTheCheckpointHasTheDocumentedForm(t *testing.T) {
	g := newGame(t)
	g.save("a", "text")
	g.Write(g.open("slot/1", fs.FsModeWrite), 0, make([]byte, 10))
	g.Delete("a")
	want := `{"version":1,"serial":3,"handles":[{"handle":2,"mode":1,"path":"slot/1","temp":"slot/.prometeu-ID-2","size":10,"failure":0}],"trash":[".prometeu-ID-3"]}`
	if got := strings.ReplaceAll(string(g.Checkpoint()), g.lease.Console(), "ID"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for _, bad := range []string{"{", `{"version":2}`, `{"version":1,"handles":[null]}`, `{"version":1,"trash":["slot"]}`,
		`{"version":1,"handles":[{"mode":1,"path":"a"}]}`, `{"version":1,"handles":[{"failure":99}]}`} {
		if g.Restore([]byte(bad)) == nil {
			t.Errorf("%s is accepted", bad)
		}
	}
}

func TestTheQuotaOfBytes(t *testing.T) {
	const most = fs.MaxBytes * 3 / 4
	g := newGame(t)
	g.want(g.save("small", "whole"), fs.StatusOk, "a small save")
	g.want(g.saveAt("big", most, "1"), fs.StatusOk, "a big save")
	g.want(g.saveAt("big", most, "2"), fs.StatusOk, "its replacement")
	g.want(g.saveAt("small", fs.MaxBytes-most-1, "x"), fs.StatusFull, "one byte too many")
	g.wantOnDisk("small", "whole")
	g.want(g.saveAt("small", fs.MaxBytes-most-2, "x"), fs.StatusOk, "the last byte")
	g.rebuild(g.Checkpoint())
	g.want(g.save("other", "x"), fs.StatusFull, "a save after a swap")

	reader := g.open("big", fs.FsModeRead)
	g.want(g.Delete("big"), fs.StatusOk, "delete")
	g.want(g.save("other", "x"), fs.StatusFull, "a save while a reader keeps the deleted file")
	g.Close(reader)
	g.want(g.save("other", "x"), fs.StatusOk, "a save once it is gone")

	if err := os.Remove(filepath.Join(g.folder, "small")); err != nil {
		t.Fatal(err)
	}
	g.Tick(0)
	g.want(g.saveAt("other", fs.MaxBytes-1, "x"), fs.StatusOk, "a save after the player made room")
	g.wantTemps(0)
}

func TestTheQuotasOfFilesAndHandles(t *testing.T) {
	g := newGame(t)
	for i := range fs.MaxEntries - 2 {
		if err := os.WriteFile(filepath.Join(g.folder, fmt.Sprint(i)), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	g.want(g.save("a/b/c", "x"), fs.StatusFull, "two folders and a file")
	late := g.open("late", fs.FsModeWrite)
	g.want(g.save("a/b", "x"), fs.StatusOk, "a folder and a file")
	g.want(g.Close(late), fs.StatusFull, "a file opened while there was room")
	g.want(g.save("more", "x"), fs.StatusFull, "one more")
	g.want(g.save("7", "x"), fs.StatusOk, "a replacement")
	g.want(g.Delete("8"), fs.StatusOk, "delete")
	g.want(g.save("more", "x"), fs.StatusOk, "one more after that")

	for range fs.MaxOpen {
		g.open("7", fs.FsModeRead)
	}
	g.want(first(g.Open("7", fs.FsModeRead)), fs.StatusTooManyOpen, "open")
}

func TestTwoConsolesNeverTearASave(t *testing.T) {
	one := newGame(t)
	one.save("shared", strings.Repeat("0", 20000))
	var both sync.WaitGroup
	for number, g := range []*game{one, gameIn(t, one.folder)} {
		both.Go(func() {
			half := []byte(strings.Repeat(fmt.Sprint(number), 10000))
			for range 100 {
				_, writer := g.Open("shared", fs.FsModeWrite)
				_, reader := g.Open("shared", fs.FsModeRead)
				g.Write(writer, 0, half)
				g.Write(writer, 10000, half)
				saved := g.Close(writer)
				read, text, _ := g.Read(reader, 0, 1<<20)
				if saved != fs.StatusOk || read != fs.StatusOk || strings.Count(string(text), string(text[:1])) != 20000 {
					t.Errorf("close: %v; read: %v, with %d bytes that should be alike", saved, read, len(text))
					return
				}
				g.Close(reader)
			}
		})
	}
	both.Wait()
}

func TestAMissingFolderIsAStatus(t *testing.T) {
	store := fs.NewStore(&plugin.Session{Path: filepath.Join(t.TempDir(), "gone")})
	if status, _ := store.Open("a", fs.FsModeWrite); status != fs.StatusIo {
		t.Errorf("got %v", status)
	}
}

func BenchmarkSave(b *testing.B) {
	for _, test := range []struct{ bytes, others int }{{100, 0}, {100, 4000}, {1 << 20, 0}, {10 << 20, 0}} {
		g, text := newGame(b), strings.Repeat("x", test.bytes)
		for i := range test.others {
			_ = os.WriteFile(filepath.Join(g.folder, fmt.Sprint(i)), nil, 0o644)
		}
		name := fmt.Sprintf("%d bytes beside %d files", test.bytes, test.others)
		b.Run("save "+name, func(b *testing.B) {
			for b.Loop() {
				g.want(g.save("slot", text), fs.StatusOk, "save")
				g.Checkpoint()
				g.Tick(0)
			}
		})
		b.Run("load "+name, func(b *testing.B) {
			for b.Loop() {
				handle := g.open("slot", fs.FsModeRead)
				g.Read(handle, 0, int64(test.bytes))
				g.Close(handle)
			}
		})
	}
}
