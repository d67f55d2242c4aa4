package fs_test

import (
	iofs "io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// A game is a store, with the lease that its console holds.
type game struct {
	*fs.Store
	t      testing.TB
	folder string
	lease  *fs.Lease
}

func newGame(t testing.TB) *game { return gameIn(t, filepath.Join(fs.TempFolder(t), "saves", "7")) }

func gameIn(t testing.TB, folder string) *game {
	t.Helper()
	lease, err := fs.Claim(folder)
	if err != nil {
		t.Fatal(err)
	}
	g := &game{t: t, folder: folder, lease: lease}
	g.rebuild(nil)
	t.Cleanup(func() {
		_ = g.Restore(nil)
		lease.Release()
	})
	return g
}

// rebuild replaces the store with a new one, as a swap or a recovery does.
func (g *game) rebuild(checkpoint []byte) {
	g.t.Helper()
	if g.Store != nil {
		_ = g.Restore(nil) // closes its files, as the end of its process would
	}
	g.Store = fs.NewStore(&plugin.Session{Path: g.folder, Console: g.lease.Console()})
	if err := g.Restore(checkpoint); err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) want(status, want fs.FsStatus, what string) {
	g.t.Helper()
	if status != want {
		g.t.Fatalf("%s: %v, want %v", what, status, want)
	}
}

func (g *game) open(name string, mode fs.FsMode) int64 {
	g.t.Helper()
	status, handle := g.Open(name, mode)
	g.want(status, fs.StatusOk, "open "+name)
	return handle
}

// save is careless, as games are: it closes whatever the write said.
func (g *game) save(name, text string) fs.FsStatus { return g.saveAt(name, 0, text) }

func (g *game) saveAt(name string, offset int64, text string) fs.FsStatus {
	status, handle := g.Open(name, fs.FsModeWrite)
	if status != fs.StatusOk {
		return status
	}
	g.Write(handle, offset, []byte(text))
	return g.Close(handle)
}

// onDisk returns every file's text by its path, and the temporary ones' paths apart.
func (g *game) onDisk() (files map[string]string, temps []string) {
	g.t.Helper()
	files = map[string]string{}
	folder := os.DirFS(g.folder)
	err := iofs.WalkDir(folder, ".", func(name string, entry iofs.DirEntry, err error) error {
		switch {
		case err != nil:
		case strings.HasPrefix(entry.Name(), ".prometeu-"):
			temps = append(temps, name)
		case !entry.IsDir():
			var text []byte
			text, err = iofs.ReadFile(folder, name)
			files[name] = string(text)
		}
		return err
	})
	if err != nil {
		g.t.Fatal(err)
	}
	return files, temps
}

func (g *game) wantOnDisk(name, want string) {
	g.t.Helper()
	if text, err := os.ReadFile(filepath.Join(g.folder, name)); err != nil || string(text) != want {
		g.t.Fatalf("%s holds %.40q (%v), want %.40q", name, text, err, want)
	}
}

func (g *game) wantTemps(want int) {
	g.t.Helper()
	if _, temps := g.onDisk(); len(temps) != want {
		g.t.Fatalf("temporary files %q, want %d", temps, want)
	}
}

func first[T any](status fs.FsStatus, _ T) fs.FsStatus { return status }
