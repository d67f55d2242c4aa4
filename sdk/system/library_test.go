package system

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/cart"
)

func TestLibrary(t *testing.T) {
	folder := t.TempDir()
	for file, title := range map[string]string{"pong.pmc": "Po\tng\n", "twin": "Folder", "twin.pmc": "Archive", ".hidden.pmc": "Hidden"} {
		if err := cart.Write(&cart.Cartridge{Manifest: cart.Manifest{Title: title}, Program: []byte{0}},
			filepath.Join(folder, file)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(folder, "broken.pmc"), []byte("PK"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, want := library(folder).list(), "pong\tPo ng \ntwin\tFolder\ntwin.pmc\tArchive"; got != want {
		t.Errorf("the list is %q, want %q", got, want)
	}
	for name, want := range map[string]string{"pong": "pong.pmc", "pong.pmc": "pong.pmc", "twin": "twin",
		"broken": "", "twin/../pong": ""} {
		if file, _ := library(folder).find(name); file != want {
			t.Errorf("%q means %q, want %q", name, file, want)
		}
	}

	// No library is an empty one, not the working folder.
	t.Chdir(folder)
	for _, none := range []library{"", library(filepath.Join(folder, "missing"))} {
		if _, status := none.find("pong"); status != StatusNotFound || none.list() != "" {
			t.Errorf("library %q: pong is %v, and the list %q", none, status, none.list())
		}
	}
}
