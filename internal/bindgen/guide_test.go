package bindgen

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/prometeu-go/prometeu"
	"github.com/prometeu-go/prometeu/plugins/assets"
	audio "github.com/prometeu-go/prometeu/plugins/audio/headless"
	"github.com/prometeu-go/prometeu/plugins/fs"
	gfx "github.com/prometeu-go/prometeu/plugins/gfx/headless"
	"github.com/prometeu-go/prometeu/plugins/system"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

var (
	exampleBlock = regexp.MustCompile("(?s)```pbs\n(.*?)```")
	importLine   = regexp.MustCompile("`(import .*?;)`")
	printedLine  = regexp.MustCompile("// prints (.*)")
)

// Each example must compile, make the call that it shows, cause no warning, and print what it says that it prints.
func TestGuideExamplesRun(t *testing.T) {
	plugins := map[string]plugin.Plugin{
		"gfx": gfx.Plugin(), "audio": audio.Plugin(), "assets": assets.Plugin(), "fs": fs.Plugin(), "system": system.Plugin(),
	}
	for _, c := range contract.Builtins() {
		sections, err := guideSections(c.Domain)
		if err != nil {
			t.Fatal(err)
		}
		imports := importLine.FindStringSubmatch(sections[""])[1] + "\nimport { Log } from @sdk:log;\n"
		for index, call := range c.Calls {
			if call.Console || c.CallIndex(call.Name) != index {
				continue
			}
			t.Run(c.Domain+"/"+call.Name, func(t *testing.T) {
				block := exampleBlock.FindStringSubmatch(sections[call.Name])
				if block == nil {
					t.Fatal("it has no example")
				}
				source := block[1]
				if !strings.Contains(source, "[Frame]") {
					source = "[Frame]\nfn frame() {\n" + source + "}\n"
				}
				made := map[int]bool{}
				printed, warnings := runExample(t, imports+source, c.Domain, noteCalls(plugins[c.Domain], made))
				// The compiler may pick an earlier version of a call, where that does the same.
				if !made[index] && !made[c.Lookup(call.Name, 1)] {
					t.Error("the example doesn't make this call")
				}
				if warnings != "" && call.Name != "warn" && call.Name != "error" {
					t.Errorf("the example causes a warning: %s", warnings)
				}
				for _, want := range printedLine.FindAllStringSubmatch(source, -1) {
					if !slices.Contains(strings.Split(printed, "\n"), want[1]) {
						t.Errorf("it prints %q, and not %q", printed, want[1])
					}
				}
			})
		}
	}
}

// noteCalls has a plugin note the index of each call that it serves.
func noteCalls(p plugin.Plugin, made map[int]bool) *plugin.Plugin {
	open := p.Open
	p.Open = func(session *plugin.Session) (plugin.Handler, error) {
		handler, err := open(session)
		command, query := handler.Command, handler.Query
		handler.Command = func(call int, args wire.Packed) {
			made[call] = true
			command(call, args)
		}
		handler.Query = func(call int, args []wire.Value) []wire.Value {
			made[call] = true
			return query(call, args)
		}
		return handler, err
	}
	return &p
}

// runExample plays two frames in the project that the guide's introduction describes.
func runExample(t *testing.T, source, domain string, served *plugin.Plugin) (printed, warnings string) {
	showcase := func(name string) string {
		data, err := os.ReadFile("../../examples/showcase/assets/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	project := t.TempDir()
	for name, content := range map[string]string{
		"prometeu.json":    `{"name": "guide", "assets": {"hero": {"tile": [16, 16]}, "boss": {"preload": false}}}`,
		"src/main.pbs":     source,
		"assets/hero.png":  showcase("flame.png"),
		"assets/boss.png":  showcase("flag.png"),
		"assets/jump.wav":  showcase("coin.wav"),
		"assets/serif.ttf": string(goregular.TTF),
		"assets/story.txt": "Once upon a time",
	} {
		path := filepath.Join(project, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	var stdout, log strings.Builder
	console, err := prometeu.Open(project, prometeu.Options{
		Plugins: map[string]prometeu.Plugin{domain: {InProcess: served}},
		Stdout:  &stdout, Log: hclog.New(&hclog.LoggerOptions{Output: &log, Level: hclog.Warn}),
	})
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if err := console.Step(); err != nil && err != prometeu.ErrQuit {
			t.Error(err)
		}
	}
	if err := console.Close(); err != nil {
		t.Error(err)
	}
	return stdout.String(), log.String()
}
