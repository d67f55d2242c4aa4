package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/prometeu-go/prometeu/core/host/process"
	"github.com/prometeu-go/prometeu/internal/userdir"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newHome gives the test a home of its own with these files, and goes there.
func newHome(t *testing.T, files map[string]string) string {
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	programs := t.TempDir()
	t.Setenv("PATH", programs)
	for _, name := range []string{"prometeu-gfx-glfw", "prometeu-audio-beep"} {
		check(t, os.WriteFile(filepath.Join(programs, name), nil, 0o700))
	}
	t.Chdir(home)
	for name, text := range files {
		check(t, errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o700)))
	}
	return home
}

func parse(line string) (Options, error) {
	var flags Flags
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Register(set)
	flags.RegisterUse(set)
	headless := set.Bool("headless", false, "")
	if err := set.Parse(strings.Fields(line)); err != nil {
		return Options{}, err
	}
	options, err := flags.Options()
	options.Headless = *headless
	return options, err
}

func load(t *testing.T, line string) *Config {
	t.Helper()
	options, err := parse(line)
	check(t, err)
	config, err := Load(options)
	check(t, err)
	return config
}

func candidates(t *testing.T, config *Config, domain string) []process.Plugin {
	t.Helper()
	plugins, err := config.Candidates(domain)
	check(t, err)
	return plugins
}

// describe is all that a config decides about a plugin, with the home folder as ~.
func describe(plugin process.Plugin) string {
	text := fmt.Sprintf("%s %v %v memory=%d off=%t", plugin.Name, plugin.Grants, plugin.Settings, plugin.Limits.MemoryMiB, plugin.Unconfined)
	return strings.ReplaceAll(text, os.Getenv("HOME"), "~")
}

const userFilePath = ".config/prometeu/config.toml"

func TestWhichPluginsAreTried(t *testing.T) {
	for _, c := range []struct{ user, line, domain, want string }{
		{"", "", "gfx", "glfw term headless"},
		{"", "", "audio", "beep headless"},
		{"", "", "fs", "default"},
		{"", "--headless", "audio", "headless"},
		{"", "--config terminal", "gfx", "term"},
		{"", "--config headless", "gfx", "headless"},
		{"", "--use gfx=glfw", "gfx", "glfw"},
		{"", "--config terminal --use gfx=glfw", "gfx", "glfw"},
		{"", "--use gfx=term", "audio", "beep headless"},
		{"", "--set gfx.scale=2", "gfx", "glfw term headless"},
		{"", "--headless --use gfx=term", "gfx", "term"},
		{"", "--headless --config mine.toml", "gfx", "mine headless"},
		{"", "--config mine.toml --use gfx=term", "gfx", "term headless"},
		{"gfx.use = 'term'", "", "gfx", "term"},
		{"gfx.use = 'term'", "--config desktop", "gfx", "glfw term headless"},
		{"gfx.fallbacks = []", "", "gfx", "glfw"},
		{"gfx.fallbacks = ['glfw', 'headless']", "", "gfx", "glfw headless"},
		{"gfx = {use = 'glfw', fallbacks = ['term']}", "--headless", "gfx", "headless"},
		{"domains.scores.use = '~/bin/mine'", "", "scores", "mine"},
	} {
		newHome(t, map[string]string{userFilePath: c.user, "bin/mine": "", "mine.toml": "[gfx]\nuse = 'bin/mine'\nfallbacks = ['headless']"})
		var names []string
		for _, plugin := range candidates(t, load(t, c.line), c.domain) {
			names = append(names, plugin.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("with %q and %q, %s tries %q, want %q", c.user, c.line, c.domain, got, c.want)
		}
	}
}

func TestEachBuiltinHasOnlyItsOwnGrant(t *testing.T) {
	newHome(t, map[string]string{"mine": ""})
	config := load(t, "")
	want := map[string]string{"glfw": "[display]", "term": "[terminal]", "beep": "[sound]", "headless": "[]", "default": "[]", "./mine": "[]"}
	for _, domain := range append([]string{"scores"}, contract.Domains...) {
		for _, name := range append(Builtins(domain), "./mine") {
			plugin, err := config.Resolve(domain, name)
			check(t, err)
			if fmt.Sprint(plugin.Grants) != want[name] || plugin.Builtin == (name == "./mine") || plugin.Unconfined || plugin.Limits != plugin.Limits.InForce() {
				t.Errorf("%s %s: %+v", domain, name, plugin)
			}
		}
	}
}

func TestAFileSaysAllThatFlagsCan(t *testing.T) {
	const file = `version = 1
sandbox = "off"
data_dir = "../data"
[gfx]
use = "../mine"
allow = ["display", "read:shaders é", "write:~/out", "listen:80"]
[gfx.settings]
scale = 3
fullscreen = true
gamma = 2.2
title = "a=b"
`
	const want = "mine [display read:~/etc/shaders é write:~/out listen:80] map[fullscreen:true gamma:2.2 scale:3 title:a=b] memory=2048 off=true"
	for name, text := range map[string]string{"clean": file, "from Notepad": "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n")} {
		home := newHome(t, map[string]string{"etc/c.toml": text, "etc/shaders é/a": "", "mine": ""})
		flags := Flags{uses: []string{"gfx=mine"}, sandbox: "off", dataDir: "data",
			grants:   []string{"gfx=display", "gfx=read:etc/shaders é", "gfx=write:~/out", "gfx=listen:80"},
			settings: []string{"gfx.scale=3", "gfx.fullscreen=true", "gfx.gamma=2.2", "gfx.title=a=b"}}
		options, err := flags.Options()
		check(t, err)
		fromFlags, err := Load(options)
		check(t, err)
		for _, config := range []*Config{load(t, "--config etc/c.toml"), fromFlags} {
			plugin := candidates(t, config, "gfx")[0]
			data, _ := config.DataDir()
			if describe(plugin) != want || plugin.Path != filepath.Join(home, "mine") || data != filepath.Join(home, "data") {
				t.Errorf("%s: %s at %s, data in %s", name, describe(plugin), plugin.Path, data)
			}
		}
	}
}

func TestSwapLiesOverTheConsolesConfigOnce(t *testing.T) {
	home := newHome(t, map[string]string{"elsewhere/mine": "", "elsewhere/c.toml": "gfx.limits.memory_mib = 99"})
	console := load(t, "--allow gfx=display --set gfx.a=1 --set gfx.b=1")

	t.Chdir("elsewhere")
	options, err := parse("--allow gfx=read:. --set gfx.b=2 --sandbox=off --config c.toml")
	check(t, err)
	sent, err := NewChoice("gfx", "mine", "", options)
	check(t, err)
	var received Choice
	check(t, json.Unmarshal(must(json.Marshal(sent)), &received))

	t.Chdir(home)
	if got := describe(must(console.Choose(received))); got != "mine [display read:~/elsewhere] map[a:1 b:2] memory=99 off=true" {
		t.Error(got)
	}
	if got := describe(must(console.Choose(Choice{Domain: "gfx", Plugin: "headless"}))); got != "headless [display] map[a:1 b:1] memory=2048 off=false" {
		t.Errorf("the next swap: %s", got)
	}
}

func TestAProjectCanNameNothing(t *testing.T) {
	const greedy = "sandbox = 'off'\ngfx.allow = ['read:/']"
	newHome(t, map[string]string{
		"game/config.toml": greedy, "game/prometeu.toml": greedy, "game/prometeu/config.toml": greedy, "game/headless": greedy,
		"game/configs/headless.toml": greedy, "game/prometeu-gfx-nothing": "",
	})
	t.Chdir("game")
	t.Setenv("XDG_CONFIG_HOME", ".")
	t.Setenv("PATH", ".")
	plugin := candidates(t, load(t, "--config headless --use gfx=headless"), "gfx")[0]
	if describe(plugin) != "headless [] map[] memory=2048 off=false" || !plugin.Builtin {
		t.Errorf("%+v", plugin)
	}
	if path, err := FindProgram("prometeu-gfx-nothing"); !errors.Is(err, ErrNotBuilt) {
		t.Errorf("found %s, %v", path, err)
	}
}

func TestAnUnbuiltPluginIsPassedOverOnlyIfNotNamed(t *testing.T) {
	newHome(t, nil)
	t.Setenv("PATH", "")
	plugins := candidates(t, must(Load(Options{})), "gfx")
	if len(plugins) != 3 || !errors.Is(plugins[0].Verify(), ErrNotBuilt) {
		t.Errorf("%+v", plugins)
	}
	named := Options{Layer: Layer{Domains: map[string]Domain{"gfx": {Use: "glfw"}}}}
	if _, err := must(Load(named)).Candidates("gfx"); !errors.Is(err, ErrNotBuilt) {
		t.Error(err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ file, line, want string }{
		{"\n[gfx]\nplugin = 'term'", "", `config.toml:3:1: unknown key "gfx.plugin"; a domain has use,`},
		{"\n\n[gxf]\nuse = 'term'", "", `config.toml:3:2: unknown key "gxf"; a config has`},
		{"[domains.scores.limits]\nram = 1", "", `config.toml:2:1: unknown key "domains.scores.limits.ram"; the limits are`},
		{"[gfx]\nallow = ['display',\n 'network']", "", `config.toml:3:2: bad grant "network"`},
		{"[gfx]\nallow = 'display'", "", "config.toml:2:9: gfx.allow needs a list"},
		{"[gfx]\nallow = [{Kind = 'anything'}]", "", "config.toml:2:"},
		{"gfx.allow = [{}]", "", "gfx.allow needs a list"},
		{"[gfx]\nuse = 3", "", "config.toml:2:7: gfx.use needs text"},
		{"[gfx.settings]\nsize = [1, 2]", "", "config.toml:2:8: gfx.settings.size needs text, a number"},
		{"gfx = 'term'", "", "config.toml:1:7: gfx needs to be a table"},
		{"[gfx]\nuse = 'a'\nuse = 'b'", "", "config.toml:3:1: key use is already defined"},
		{"[gfx]\nuse = term", "", "config.toml:2:"},
		{"\nsandbox = 'no'", "", `config.toml:2:11: sandbox is "on" or "off", not "no"`},
		{"\nsandbox = false", "", `sandbox is "on" or "off", not "false"`},
		{"version = 2\nnovelty = 1", "", "version 2, and this console reads version 1"},
		{"fs.limits.open_files = -1", "", "fs's limits must be"},
		{"[domains.gfx]", "", "write [gfx]"},
		{"gfx.fallbacks = ['trem']", "", `no gfx plugin named "trem"; choose glfw, headless, term, or the path`},
		{strings.Repeat("#", 1<<20+1), "", "over the limit of 1 MiB"},
		{"", "--config missing.toml", "there is no config file"},
		{"", "--use gfx", "it needs DOMAIN=PLUGIN"},
		{"", "--use gfx=./missing", "there is no plugin at"},
		{"", "--use gxf=term", `there is no domain "gxf"`},
		{"", "--set scale=1.5", "it needs DOMAIN.KEY=VALUE"},
		{"", "--set gfx.scale", "it needs DOMAIN.KEY=VALUE"},
		{"", "--allow display", "it needs DOMAIN=GRANT"},
		{"", "--allow gfx=read:missing", "no such file or folder"},
		{"", "--sandbox=maybe", `--sandbox is "on" or "off"`},
	} {
		newHome(t, map[string]string{userFilePath: c.file})
		options, err := parse(c.line)
		var config *Config
		if err == nil {
			config, err = Load(options)
		}
		if err == nil {
			_, err = config.Candidates("gfx")
			err = errors.Join(err, config.CheckDomains())
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q %s:\n got %v\nwant %s", c.file, c.line, err, c.want)
		}
	}
}

func TestFoldersFollowXDG(t *testing.T) {
	home := newHome(t, nil)
	if dir := must(load(t, "").DataDir()); dir != filepath.Join(home, ".local/share/prometeu") {
		t.Error(dir)
	}
	t.Setenv("XDG_DATA_HOME", filepath.Join(home, "xdg"))
	if dir := must(load(t, "").DataDir()); dir != filepath.Join(home, "xdg/prometeu") {
		t.Error(dir)
	}
	t.Setenv("XDG_RUNTIME_DIR", "")
	t.Setenv("TMPDIR", home)
	if dir := must(userdir.Runtime()); strings.HasPrefix(dir, home) {
		t.Errorf("a shell with another TMPDIR wouldn't find the sockets in %s", dir)
	}
	t.Setenv("XDG_RUNTIME_DIR", home)
	check(t, os.Chmod(must(userdir.Runtime()), 0o755))
	if _, err := userdir.Runtime(); err == nil && runtime.GOOS != "windows" {
		t.Error("a folder that others can enter was accepted for control sockets")
	}
}
