// Package scaffold begins a plugin: a Go module that builds anywhere, because it carries its own copy of the SDK.
package scaffold

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/prometeu-go/prometeu/internal/bindgen"
	"github.com/prometeu-go/prometeu/internal/cli/starter"
	"github.com/prometeu-go/prometeu/sdk"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

const (
	sdkModule = "github.com/prometeu-go/prometeu"
	sdkFolder = "prometeu-sdk"
)

//go:generate cp ../../../go.mod templates/go.mod.txt
//go:generate cp ../../../go.sum templates/go.sum.txt

//go:embed templates
var templates embed.FS

// A Project is a plugin that was begun.
type Project struct {
	// Name is the plugin's and its executable's.
	Name   string
	Domain string
	// ContractFile is set for a domain beyond the five.
	ContractFile string
	IsFilter     bool
}

// Commands gives the commands that test, build, check and run the plugin, indented.
func (p Project) Commands() string {
	contractFlag, game, role := "", "", "use"
	if p.IsFilter {
		role = "filter"
	}
	if p.ContractFile != "" {
		contractFlag, game = " --contract "+p.ContractFile, " YOUR_GAME"
	}
	return fmt.Sprintf(`    go test
    go build -o %[1]s .
    prometeu plugin check %[2]s ./%[1]s%[3]s
    prometeu run%[4]s --%[5]s %[2]s=./%[1]s%[3]s
`, p.Name, p.Domain, contractFlag, game, role)
}

// Create writes a plugin for a contract, a domain's or its filters', into folder, which must be new or empty, and names it after the folder.
func Create(c *contract.Contract, folder string) (Project, error) {
	absolute, err := filepath.Abs(folder)
	if err == nil {
		err = starter.CheckVacant(folder)
	}
	if err != nil {
		return Project{}, err
	}
	domain, isFilter := strings.CutSuffix(c.Domain, contract.FilterSuffix)
	if isFilter = isFilter && contract.Filter(domain) == c; !isFilter {
		domain = c.Domain
	}
	project := Project{Name: plainName(filepath.Base(absolute), domain), Domain: domain, IsFilter: isFilter}
	out := files{}
	mainTemplate := c.Domain
	if contract.Builtin(domain) == nil {
		mainTemplate, project.ContractFile = "other", c.Domain+".json"
		err = out.addDomain(c, project.ContractFile)
	}
	err = errors.Join(err, out.addSDK(), out.addModule(project.Name),
		out.render("main.go", mainTemplate, project), out.render("main_test.go", "test", project), out.render("README.md", "readme", project))
	if err != nil {
		return Project{}, err
	}
	return project, out.write(absolute)
}

// plainName makes a name that Go's modules, a shell and a package all accept, and that no file of the project has.
func plainName(folder, domain string) string {
	words := strings.FieldsFunc(strings.ToLower(folder), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if name := strings.Join(words, "-"); name != "" && name != sdkFolder {
		return name
	}
	return "my-" + domain
}

// files is a project's contents, by slash-separated path.
type files map[string][]byte

func (f files) render(name, templateName string, project Project) error {
	t, err := template.ParseFS(templates, "templates/"+templateName+".tmpl")
	if err != nil {
		return err
	}
	var text bytes.Buffer
	err = t.Execute(&text, project)
	f[name] = text.Bytes()
	return err
}

func (f files) addDomain(c *contract.Contract, contractFile string) error {
	var errs [3]error
	f[contractFile], errs[0] = json.MarshalIndent(c, "", "  ")
	f["calls.gen.go"], errs[1] = bindgen.Bindings(c, "main", false)
	f["domain.go"], errs[2] = bindgen.Skeleton(c)
	return errors.Join(errs[:]...)
}

func (f files) addSDK() error {
	return fs.WalkDir(sdk.Source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			f[path.Join(sdkFolder, "sdk", name)], err = sdk.Source.ReadFile(name)
		}
		return err
	})
}

// addModule gives the project the SDK's own requirements, so it builds without a go mod tidy.
func (f files) addModule(name string) error {
	module, err := templates.ReadFile("templates/go.mod.txt")
	if err != nil {
		return err
	}
	_, requirements, _ := bytes.Cut(module, []byte("\n"))
	f["go.mod"] = fmt.Appendf(nil, "module example.com/%s\n%s\nrequire %s v0.0.0\n\nreplace %[3]s => ./%s\n", name, requirements, sdkModule, sdkFolder)
	f["go.sum"], err = templates.ReadFile("templates/go.sum.txt")
	f[sdkFolder+"/go.mod"], f[sdkFolder+"/go.sum"] = module, f["go.sum"]
	return err
}

func (f files) write(folder string) error {
	for name, content := range f {
		file := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
