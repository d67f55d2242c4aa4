package bundle_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/prometeu-go/prometeu/internal/cli/bundle"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func file(t *testing.T, contents []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	must(0, os.WriteFile(path, contents, 0o755))
	return path
}

func sample(t *testing.T) string {
	var whole bytes.Buffer
	must(0, bundle.Contents{
		Launcher:  []byte("the console, long enough to end in a mark"),
		Cartridge: &cart.Cartridge{Manifest: cart.Manifest{Title: "Game"}, Program: []byte("code")},
		Files:     map[string]string{"programs/window": file(t, []byte("a plugin"))},
	}.Write(&whole))
	return file(t, whole.Bytes())
}

func TestABundleGivesBackWhatItCarries(t *testing.T) {
	path, cache := sample(t), t.TempDir()
	if whole := must(os.ReadFile(path)); !bytes.HasPrefix(whole, []byte("the console")) || !bytes.Equal(whole, must(os.ReadFile(sample(t)))) {
		t.Error("a bundle must start with the console, and be the same each time")
	}
	opened := must(bundle.Open(path))
	defer opened.Close()
	if cartridge := must(opened.Cartridge()); cartridge.Manifest.Title != "Game" || string(cartridge.Program) != "code" {
		t.Errorf("got %+v", cartridge)
	}
	if names := opened.List("programs"); len(names) != 1 || names[0] != "window" {
		t.Errorf("listed %q", names)
	}
	unpacked := must(opened.Unpack("programs/window", cache))
	first := must(os.Stat(unpacked))
	if again := must(os.Stat(must(opened.Unpack("programs/window", cache)))); !os.SameFile(first, again) || first.Mode()&0o100 == 0 {
		t.Error("a program must be unpacked once, and be executable")
	}
	must(0, os.Truncate(unpacked, 2))
	if got := must(os.ReadFile(must(opened.Unpack("programs/window", cache)))); string(got) != "a plugin" {
		t.Errorf("a copy that was cut short gave %q", got)
	}
	if _, err := opened.Unpack("programs/sound", cache); !errors.Is(err, bundle.ErrNotCarried) {
		t.Errorf("got %v", err)
	}
}

func TestThePlainCommandIsNoBundle(t *testing.T) {
	if opened, err := bundle.Open(must(os.Executable())); opened != nil || err != nil {
		t.Errorf("got %v, %v", opened, err)
	}
}

func TestADamagedProgramIsNeverUnpacked(t *testing.T) {
	opened := must(bundle.Open(file(t, bytes.Replace(must(os.ReadFile(sample(t))), []byte("a plugin"), []byte("a plug!n"), 1))))
	defer opened.Close()
	cache := t.TempDir()
	if _, err := opened.Unpack("programs/window", cache); !errors.Is(err, bundle.ErrDamaged) {
		t.Errorf("got %v", err)
	}
	if left := must(filepath.Glob(filepath.Join(cache, "*", "*"))); len(left) > 0 {
		t.Errorf("left %q", left)
	}
}
