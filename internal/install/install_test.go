package install

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/core/sandbox"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)))
}

const script = "#!/bin/sh\n"

func pack(t *testing.T, version string) (location string, draft *Draft) {
	dir := t.TempDir()
	for name, text := range map[string]string{"run": script, "lib/módulo a.py": version, "lib/.DS_Store": "", "lib/__pycache__/a.pyc": ""} {
		write(t, filepath.Join(dir, name), text)
	}
	manifest := Manifest{Name: "chimes", Version: version, Domain: "audio", ContractVersion: 1,
		Grants: []sandbox.Grant{{Kind: sandbox.Sound}, {Kind: sandbox.Read, Value: "~/samples"}}}
	draft, err := NewDraft(manifest, filepath.Join(dir, "run"), []string{filepath.Join(dir, "lib")})
	check(t, err)
	location = filepath.Join(dir, "out"+Extension)
	var archive bytes.Buffer
	check(t, draft.Write(&archive))
	check(t, os.WriteFile(location, archive.Bytes(), 0o644))
	return location, draft
}

func add(store Store, location string) error {
	archive, err := Open(location)
	if err != nil {
		return err
	}
	defer archive.Close()
	return store.Install(archive)
}

func installed(t *testing.T, version string) (Store, *Installed) {
	store := Store(filepath.Join(t.TempDir(), "plugins"))
	location, _ := pack(t, version)
	check(t, add(store, location))
	plugin, err := store.Find("audio", "chimes")
	check(t, err)
	return store, plugin
}

// contents lists the files in the store, and beside it.
func contents(t *testing.T, store Store) (names []string) {
	check(t, fs.WalkDir(os.DirFS(filepath.Dir(string(store))), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestPackInstallUpgradeRemove(t *testing.T) {
	t.Setenv("HOME", "/home/player")
	store, first := installed(t, "1.0")
	const prefix = "plugins/audio/chimes/"
	if got := contents(t, store); !slices.Equal(got,
		[]string{prefix + "files/lib/módulo a.py", prefix + "files/run", prefix + "plugin.json"}) {
		t.Errorf("installed %q", got)
	}
	program, err := first.Program()
	check(t, errors.Join(err, program.Verify()))
	if want := "[sound read:/home/player/samples read:" + filepath.Dir(program.Path) + "]"; fmt.Sprint(program.Grants) != want ||
		program.Builtin || first.Platform != AnyPlatform {
		t.Errorf("%+v on %s", program, first.Platform)
	}

	newer, _ := pack(t, "2.0")
	check(t, add(store, newer))
	if second, err := store.Find("audio", "chimes"); err != nil || second.Version != "2.0" || second.Verify() != nil {
		t.Errorf("%+v, %v", second, err)
	}
	if err := program.Verify(); !strings.Contains(fmt.Sprint(err), "swap to it") {
		t.Errorf("the new files must not run with the old grants, and that gave %v", err)
	}

	if err := store.Remove("audio", ".."); !errors.Is(err, ErrNotInstalled) {
		t.Error(err)
	}
	check(t, store.Remove("audio", "chimes"))
	if _, err := store.Find("audio", "chimes"); !errors.Is(err, ErrNotInstalled) || len(contents(t, store)) > 0 {
		t.Errorf("%v, with %q left", err, contents(t, store))
	}
}

func TestPackingIsReproducible(t *testing.T) {
	var archives [2][]byte
	for i := range archives {
		location, _ := pack(t, "1.0")
		var err error
		archives[i], err = os.ReadFile(location)
		check(t, err)
	}
	if !bytes.Equal(archives[0], archives[1]) {
		t.Error("two packings differ")
	}
}

func TestAChangedInstallationIsRefused(t *testing.T) {
	for want, change := range map[string]func(files string){
		"run has changed":        func(files string) { write(t, files+"/run", strings.ToUpper(script)) },
		"a.py has changed":       func(files string) { write(t, files+"/lib/módulo a.py", "1.0 ") },
		"run has been removed":   func(files string) { check(t, os.Remove(files+"/run")) },
		"grpc.py has been added": func(files string) { write(t, files+"/grpc.py", "") },
	} {
		_, plugin := installed(t, "1.0")
		files := filepath.Join(plugin.dir, filesFolder)
		write(t, files+"/.DS_Store", "")
		check(t, plugin.Verify())
		change(files)
		if err := plugin.Verify(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAHalfCopiedPackageInstallsNothing(t *testing.T) {
	store, before := installed(t, "1.0")
	location, _ := pack(t, "2.0")
	whole, err := os.ReadFile(location)
	check(t, err)
	for size := 0; size < len(whole); size += 7 {
		write(t, location, string(whole[:size]))
		if err := add(store, location); err == nil || !strings.Contains(err.Error(), "only part of one") {
			t.Fatalf("%d of %d bytes: %v", size, len(whole), err)
		}
	}
	check(t, before.Verify())
}

func TestABadPackageInstallsNothing(t *testing.T) {
	type entries = map[string]string
	list := func(name string) func(*Manifest, entries) {
		return func(m *Manifest, files entries) { m.Files[name], files["files/"+name] = m.Files["run"], script }
	}
	ask := func(kind sandbox.Kind, value string) func(*Manifest, entries) {
		return func(m *Manifest, _ entries) { m.Grants = []sandbox.Grant{{Kind: kind, Value: value}} }
	}
	for _, c := range []struct {
		want  string
		spoil func(*Manifest, entries)
	}{
		{"doesn't match its checksum", func(_ *Manifest, files entries) { files["files/run"] = "#!/bin/rm\n" }},
		{"doesn't match its checksum", func(_ *Manifest, files entries) { files["files/run"] += strings.Repeat("\x00", 1<<20) }},
		{"is damaged", func(_ *Manifest, files entries) { delete(files, "files/run") }},
		{"not a plugin package", func(_ *Manifest, files entries) { delete(files, manifestName) }},
		{"not valid JSON", func(_ *Manifest, files entries) { files[manifestName] = "{" }},
		{"format 3", func(m *Manifest, _ entries) { m.Format = 3 }},
		{"is for plan9/mips", func(m *Manifest, _ entries) { m.Platform = "plan9/mips" }},
		{"the name", func(m *Manifest, _ entries) { m.Name = "../../beside" }},
		{"not a domain", func(m *Manifest, _ entries) { m.Domain = ".." }},
		{"the version", func(m *Manifest, _ entries) { m.Version = "1\x1b[2J" }},
		{"not among", func(m *Manifest, _ entries) { m.Executable = "../../run" }},
		{"1 GiB", func(m *Manifest, _ entries) { m.Files["big"] = File{Size: 1 << 62} }},
		{"not be inside", list("../../../../beside")},
		{"not be inside", list("/beside")},
		{"not be inside", list(`..\beside`)},
		{"run", list("run/under a file")},
		{"bad grant", ask("root", "")},
		{"shown plainly", ask(sandbox.Read, "/a\r  sound: play")},
		{"shown plainly", ask(sandbox.Read, "/a\u202eb")},
		{"no . or ..", ask(sandbox.Write, "/tmp/cache/../..")},
		{"starts with /", ask(sandbox.Write, "cache")},
		{"16 grants", func(m *Manifest, _ entries) { m.Grants = slices.Repeat(m.Grants, 9) }},
	} {
		store, before := installed(t, "1.0")
		filesBefore := contents(t, store)
		location, draft := pack(t, "2.0")
		files := entries{manifestName: "", "files/run": script, "files/lib/módulo a.py": "2.0"}
		c.spoil(&draft.Manifest, files)
		if text, present := files[manifestName]; present && text == "" {
			manifest, err := json.Marshal(draft.Manifest)
			check(t, err)
			files[manifestName] = string(manifest)
		}
		write(t, location, zipOf(t, files))
		if err := add(store, location); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
		if !slices.Equal(contents(t, store), filesBefore) || before.Verify() != nil {
			t.Errorf("%s: the store now has %q", c.want, contents(t, store))
		}
	}
}

func zipOf(t *testing.T, files map[string]string) string {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		check(t, err)
		_, err = io.WriteString(entry, files[name])
		check(t, err)
	}
	check(t, archive.Close())
	return data.String()
}
