package prometeu

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const modulePath = "github.com/prometeu-go/prometeu"

var (
	// The minimal core, and the two packages under it that start processes and hold the terminal.
	minimalCore = []string{"core/vm", "core/host", "core/fault", "core/sandbox", "core/terminal"}
	domains     = []string{"gfx", "audio", "assets", "fs", "system"}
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
	{folders: minimalCore,
		allowed: append([]string{"sdk/contract", "sdk/wire", "sdk/cart"}, minimalCore...),
		reason:  "the minimal core knows no domain"},
	{folders: []string{"core"}, allowed: []string{"core", "sdk"}, except: []string{"internal/pbs", "internal/importer"},
		reason: "the core receives cartridges, never source, and reaches plugins only as processes"},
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
	var files []string
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || entry.Name() == ".git":
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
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
		return name == folder || strings.HasPrefix(name, folder+"/")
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
