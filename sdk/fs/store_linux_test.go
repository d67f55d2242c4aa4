package fs_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/fs"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLinksDoNotLeadOutOfTheFolder(t *testing.T) {
	g, outside := newGame(t), t.TempDir()
	must(t, os.WriteFile(filepath.Join(outside, "letter"), []byte("private"), 0o644))
	must(t, os.Symlink(outside, filepath.Join(g.folder, "folder")))
	must(t, os.Symlink(filepath.Join(outside, "letter"), filepath.Join(g.folder, "file")))
	must(t, os.Symlink("..", filepath.Join(g.folder, "up")))
	for _, name := range []string{"file", "folder", "folder/letter", "folder/new/file", "up/other"} {
		g.want(first(g.Open(name, fs.FsModeRead)), fs.StatusBadPath, "read "+name)
		g.want(g.save(name, "x"), fs.StatusBadPath, "save "+name)
		g.want(first(g.Exists(name)), fs.StatusBadPath, "exists "+name)
		g.want(first(g.Size(name)), fs.StatusBadPath, "size "+name)
		g.want(first(g.List(name)), fs.StatusBadPath, "list "+name)
		g.want(g.Delete(name), fs.StatusBadPath, "delete "+name)
	}
	if files, _ := (&game{t: t, folder: outside}).onDisk(); len(files) != 1 || files["letter"] != "private" {
		t.Errorf("outside there is now %q", files)
	}
}

func TestWhatAPlayerPutsInTheFolderIsRespected(t *testing.T) {
	g := newGame(t)
	must(t, syscall.Mkfifo(filepath.Join(g.folder, "pipe"), 0o644))
	must(t, os.WriteFile(filepath.Join(g.folder, "locked"), []byte("keep"), 0o444))
	must(t, os.WriteFile(filepath.Join(g.folder, "private"), nil, 0o600))
	must(t, os.WriteFile(filepath.Join(g.folder, "two\nlines"), nil, 0o644))
	g.want(first(g.Open("pipe", fs.FsModeRead)), fs.StatusDenied, "reading a pipe")
	g.want(first(g.List("pipe")), fs.StatusBadPath, "listing a pipe")
	g.want(g.save("locked", "x"), fs.StatusDenied, "saving over a read-only file")
	g.want(g.save("private", "x"), fs.StatusOk, "saving over a private file")
	if info, err := os.Stat(filepath.Join(g.folder, "private")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is now %v (%v)", info.Mode(), err)
	}
	if _, names := g.List(""); names != "locked\npipe\nprivate" {
		t.Errorf("list gives %q", names)
	}
}

// A limit on the size of files makes the kernel refuse a write part of the way, as a full disk does.
func TestAFullDiskLeavesTheOldSaveWhole(t *testing.T) {
	g := newGame(t)
	g.want(g.save("slot", "old"), fs.StatusOk, "save")
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	handle := g.open("slot", fs.FsModeWrite)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	status, _ := g.Write(handle, 0, []byte(strings.Repeat("n", 2<<20)))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	g.want(status, fs.StatusFull, "write")
	g.rebuild(g.Checkpoint())
	g.want(first(g.Write(handle, 0, []byte("n"))), fs.StatusFull, "a later write")
	g.want(g.Close(handle), fs.StatusFull, "close")
	g.wantOnDisk("slot", "old")
	g.Tick(0)
	g.wantTemps(0)
}

func TestOnlyDeadConsolesTemporaryFilesAreSwept(t *testing.T) {
	crashed := newGame(t)
	writer := crashed.open("slot/1", fs.FsModeWrite)
	crashed.Write(writer, 0, []byte("half"))
	checkpoint := crashed.Checkpoint()
	must(t, crashed.Restore(nil)) // its plugin is dead, and the console waits on the Panic screen
	for _, dead := range []string{".prometeu-0123456789abcd-1", "slot/.prometeu-0123456789abcd-2"} {
		must(t, os.WriteFile(filepath.Join(crashed.folder, dead), nil, 0o644))
	}

	other := gameIn(t, crashed.folder)
	other.wantTemps(1)
	other.open("never closed", fs.FsModeWrite)
	other.lease.Release()
	other.wantTemps(1)

	crashed.rebuild(checkpoint)
	crashed.Write(writer, 4, []byte(" and half"))
	crashed.want(crashed.Close(writer), fs.StatusOk, "close")
	crashed.wantOnDisk("slot/1", "half and half")
}
