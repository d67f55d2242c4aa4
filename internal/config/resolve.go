package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/core/host/process"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/install"
	"github.com/prometeu-go/prometeu/internal/userdir"
	sdk "github.com/prometeu-go/prometeu/sdk/plugin"
)

// ErrNotBuilt means that a built-in plugin's own executable isn't on this machine.
var ErrNotBuilt = errors.New("is neither beside the command nor on PATH")

// Candidates gives a domain's plugin and then its fallbacks. Where there are
// several, a built-in one that wasn't built stays in the list, and says so when
// it is launched, like any plugin that can't serve here.
func (c *Config) Candidates(domain string) ([]process.Plugin, error) {
	choices := c.merged.Domains[domain]
	if choices.Use == "" {
		var err error
		if choices.Use, err = OnlyInstalled(domain); err != nil {
			return nil, err
		}
	}
	names := []string{choices.Use}
	for _, name := range choices.Fallbacks {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	var plugins []process.Plugin
	for _, name := range names {
		plugin, err := c.resolve(domain, name)
		if errors.Is(err, ErrNotBuilt) && len(names) > 1 {
			plugin.Name, plugin.Builtin, plugin.Verify = name, true, func() error { return err }
		} else if err != nil {
			return nil, err
		}
		plugins = append(plugins, plugin)
	}
	return plugins, nil
}

// Resolve finds a plugin by what the user typed: a name, a path or an address to attach to.
func (c *Config) Resolve(domain, nameOrPath string) (process.Plugin, error) {
	name, err := typedPlugin(domain, nameOrPath)
	if err != nil {
		return process.Plugin{}, err
	}
	return c.resolve(domain, name)
}

// Choose resolves a swap. The choice's options lie over the config for this plugin alone.
func (c *Config) Choose(choice Choice) (process.Plugin, error) {
	both := Config{merged: c.merged, options: c.options, isEmbedded: c.isEmbedded}
	if err := both.apply(choice.Options); err != nil {
		return process.Plugin{}, err
	}
	if choice.Role == "" {
		return both.resolve(choice.Domain, choice.Plugin)
	}
	// What a plug says of its domain is for its one plugin.
	own := map[string]Domain{stageKey(choice.Domain, choice.Plugin): choice.Options.Domains[choice.Domain].addressedTo(choice.Plugin, true)}
	both.merged = both.merged.under(Layer{Domains: own})
	return both.Stage(choice.Domain, choice.Role, choice.Plugin)
}

func (c *Config) resolve(domain, name string) (process.Plugin, error) {
	return c.resolveWith(domain, name, c.merged.Domains[domain].withoutStages(domain), false)
}

func (c *Config) resolveWith(domain, name string, choices Domain, isFilter bool) (process.Plugin, error) {
	policy := policyOf(domain)
	var plugin process.Plugin
	var err error
	if isFilter && slices.Contains(policy.Filters, name) {
		plugin.Program, err = c.builtinProgram(domain, name, builtin{})
	} else if address, attaches := strings.CutPrefix(name, sdk.AttachPrefix); attaches {
		plugin.Name, plugin.Attach = name, address
	} else if builtin, isBuiltin := policy.Builtins[name]; isBuiltin && !isFilter {
		plugin.Program, err = c.builtinProgram(domain, name, builtin)
	} else if isPath(name) {
		plugin.Program, err = programAt(name)
	} else {
		plugin.Program, err = c.installedProgram(domain, name, isFilter)
	}
	if err != nil {
		return process.Plugin{}, err
	}

	for _, grant := range choices.Allow {
		if grant.Kind == sandbox.Read {
			if _, err := os.Stat(grant.Value); errors.Is(err, fs.ErrNotExist) {
				return process.Plugin{}, fmt.Errorf("can't allow %s=%s: there is no such file or folder", domain, grant)
			}
		}
	}
	for _, grant := range slices.Concat(policy.Allow, choices.Allow) {
		if !slices.Contains(plugin.Grants, grant) {
			plugin.Grants = append(plugin.Grants, grant)
		}
	}
	plugin.Settings = choices.settingsFor(plugin.Grants)
	plugin.Limits, plugin.Unconfined = choices.Limits.Or(policy.Limits), c.Unconfined()
	return plugin, nil
}

func (c *Config) builtinProgram(domain, name string, builtin builtin) (program sandbox.Program, err error) {
	program = sandbox.Program{Name: name, Builtin: true, Grants: builtin.Allow}
	if builtin.Program == "" {
		program.Self, program.Args = !c.isEmbedded, []string{"serve-plugin", domain, name}
		if c.isEmbedded {
			program.Path, err = FindProgram("prometeu")
		} else {
			program.Path, err = os.Executable()
		}
		return program, err
	}
	// With no cache folder, drivers only start more slowly.
	program.Cache, _ = inside(userdir.Cache, builtin.Program)
	program.Path, err = FindProgram(builtin.Program)
	return program, err
}

// FindProgram finds a built-in plugin's own executable, beside the command or on PATH.
func FindProgram(name string) (string, error) {
	command, err := os.Executable()
	if err != nil {
		return "", err
	}
	for _, place := range []string{filepath.Join(filepath.Dir(command), name), name} {
		// LookPath refuses what it finds through a relative entry of PATH, as in a stranger's project.
		if path, err := exec.LookPath(place); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s %w", name, ErrNotBuilt)
}

func programAt(path string) (sandbox.Program, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return sandbox.Program{}, fmt.Errorf("there is no plugin at %s", path)
	} else if err != nil {
		return sandbox.Program{}, err
	}
	return sandbox.Program{Name: filepath.Base(path), Path: path}, nil
}

func (c *Config) installedProgram(domain, name string, isFilter bool) (sandbox.Program, error) {
	if carried := c.options.Carried.Plugins[domain+"/"+name]; carried != nil {
		program, err := carried.Program()
		// Where nothing is confined, a plugin that came in this executable is as safe to run as the executable was.
		program.Builtin = !sandbox.Available().Confines()
		return program, err
	}
	kind, names := "plugin", Builtins(domain)
	if isFilter {
		kind, names = "filter", BuiltinFilters(domain)
	}
	if store, err := Store(); err == nil {
		installed, err := store.Find(domain, name)
		if err == nil {
			return installed.Program()
		} else if !errors.Is(err, install.ErrNotInstalled) {
			return sandbox.Program{}, err
		}
		names = append(names, store.Names(domain)...)
	}
	switch {
	case !isFilter && slices.Contains(BuiltinFilters(domain), name):
		return sandbox.Program{}, fmt.Errorf("%s is a filter; give it as --filter %s=%[1]s, or to prometeu plug", name, domain)
	case len(names) == 0:
		return sandbox.Program{}, fmt.Errorf("no %s plugin is installed, so none is named %q; give the path of a program", domain, name)
	}
	return sandbox.Program{}, fmt.Errorf("there is no %s %s named %q; choose %s, or the path of a program",
		domain, kind, name, strings.Join(names, ", "))
}

func isPath(plugin string) bool {
	return !strings.HasPrefix(plugin, sdk.AttachPrefix) && strings.ContainsAny(plugin, "/"+string(filepath.Separator))
}

// typedPlugin makes a path from the command line absolute. A bare word is a
// file in the current folder only if no plugin has that name, so that a project
// can't stand in for one.
func typedPlugin(domain, word string) (string, error) {
	if !isPath(word) {
		if info, err := os.Stat(word); err != nil || !info.Mode().IsRegular() || slices.Contains(Builtins(domain), word) {
			return word, nil
		}
		if store, err := Store(); err == nil && slices.Contains(store.Names(domain), word) {
			return word, nil
		}
	}
	return install.Absolute(".", word)
}
