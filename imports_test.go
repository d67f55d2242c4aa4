package prometeu_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const modulePath = "github.com/prometeu-go/prometeu"

var (
	// The minimal core, and the packages under it that start processes and hold the terminal.
	minimalCore = []string{"core/vm", "core/host", "core/fault", "core/sandbox", "core/terminal"}
	domains     = []string{"gfx", "audio", "assets", "fs", "system"}
	protocol    = []string{"sdk/contract", "sdk/wire", "sdk/cart"}
)

// importRules says which of the module's packages the code under some folders may import.
// Tests are exempt: they put the parts together.
var importRules = []struct {
	folders, allowed, except []string
	reason                   string
}{
	{folders: []string{"sdk"}, allowed: []string{"sdk"},
		reason: "the SDK is carried out of the checkout on its own"},
	{folders: []string{"plugins"}, allowed: []string{"sdk", "plugins"},
		reason: "built-in plugins use only what any plugin author has"},
	{folders: []string{"core"}, allowed: []string{"core", "sdk"},
		reason: "the core receives cartridges, never source, and is handed its plugins"},
	{folders: minimalCore, allowed: slices.Concat(protocol, minimalCore, []string{"sdk/plugin"}),
		reason: "the minimal core knows no domain"},
	{folders: []string{"core/vm"}, allowed: slices.Concat(protocol, []string{"core/vm", "core/fault"}),
		reason: "the VM knows its host only as an interface"},
	{folders: []string{"core/session"}, allowed: []string{"sdk", "core/vm", "core/host", "core/fault", "core/input", "core/state"},
		except: []string{"core/host/process"}, reason: "a session has no clock, keys, files or screens, and runs on any endpoint"},
	{folders: []string{"core/capture"}, allowed: []string{"sdk", "core"}, except: []string{"core/shell"},
		reason: "a capture observes a session, with or without a shell"},
	{folders: []string{"internal/pbs", "internal/importer"}, allowed: []string{"sdk", "internal/pbs", "internal/importer"},
		reason: "the toolchain makes cartridges, and runs none"},
	{folders: []string{"."}, allowed: []string{"core", "sdk", "internal"}, except: []string{"internal/cli"},
		reason: "the command is built on the embedding API, and not the other way round"},
	{folders: []string{"cmd"}, allowed: []string{"internal", "plugins", "sdk"},
		reason: "a main only wires"},
}

func TestImportsPointOneWay(t *testing.T) {
	files := productFiles(t)
	for _, rule := range importRules {
		checked := 0
		for _, file := range files {
			if !under(file, rule.folders) {
				continue
			}
			checked++
			for _, imported := range moduleImports(t, file) {
				if !under(imported, rule.allowed) || under(imported, rule.except) {
					t.Errorf("%s imports %s, but %s", file, imported, rule.reason)
				}
			}
		}
		if checked == 0 {
			t.Errorf("there is no Go file under %v", rule.folders)
		}
	}
}

// productFiles lists the Go files of every platform, less the tests.
func productFiles(t *testing.T) []string {
	return slices.DeleteFunc(filesEndingIn(t, ".go"), func(name string) bool { return strings.HasSuffix(name, "_test.go") })
}

// filesEndingIn lists the repository's files of one kind, less test data and what a build leaves.
func filesEndingIn(t *testing.T, suffix string) []string {
	var files []string
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || name == ".git" || name == "bin" || name == "dist"):
			return fs.SkipDir
		case strings.HasSuffix(name, suffix):
			files = append(files, filepath.ToSlash(name))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// moduleImports lists the folders of this module that a file imports; the root is ".".
func moduleImports(t *testing.T, file string) []string {
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	var folders []string
	for _, spec := range parsed.Imports {
		if folder, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), modulePath); ours {
			folders = append(folders, path.Join(".", folder))
		}
	}
	return folders
}

func under(name string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return name == folder || path.Dir(name) == folder && folder == "." && path.Ext(name) == ".go" || strings.HasPrefix(name, folder+"/")
	})
}

func TestMinimalCoreNamesNoDomain(t *testing.T) {
	for _, file := range productFiles(t) {
		if !under(file, minimalCore) {
			continue
		}
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, domain := range domains {
			if quoted := strconv.Quote(domain); strings.Contains(string(source), quoted) {
				t.Errorf("%s names the domain %s", file, quoted)
			}
		}
	}
}

func TestVMAndCompilerNeedNoTransport(t *testing.T) {
	for _, system := range []string{"linux", "js"} {
		list := exec.Command("go", "list", "-deps", "./core/vm", "./core/host", "./internal/pbs")
		list.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+map[string]string{"linux": "amd64", "js": "wasm"}[system])
		output, err := list.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		for imported := range strings.Lines(string(output)) {
			if strings.Contains(imported, "grpc") || strings.Contains(imported, "protobuf") || strings.Contains(imported, "go-plugin") {
				t.Errorf("on %s they depend on %s", system, imported)
			}
		}
	}
}

func TestABundleHasNoToolchain(t *testing.T) {
	toolchain := []string{"internal/pbs", "internal/importer", "internal/bindgen", "internal/games", "internal/cli/scaffold", "internal/cli/starter",
		"sdk/conformance"}
	list := exec.Command("go", "list", "-deps", "./cmd/prometeu-launcher", "./cmd/prometeu-player")
	output, err := list.CombinedOutput()
	if err != nil || !strings.Contains(string(output), modulePath+"/core/shell") {
		t.Fatalf("%v: %s", err, output)
	}
	for imported := range strings.FieldsSeq(string(output)) {
		// The package sdk itself is the SDK's source, embedded.
		if folder := strings.TrimPrefix(imported, modulePath+"/"); folder == "sdk" || under(folder, toolchain) {
			t.Errorf("every bundle would have %s", folder)
		}
	}
}
