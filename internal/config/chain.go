package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/process"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

func checkChained(name string, domain Domain) error {
	if contract.Filter(name) == nil && len(domain.Filters)+len(domain.Mirrors) > 0 {
		return fmt.Errorf("%s can't have filters or mirrors; only gfx and audio can", name)
	}
	return nil
}

// Chain gives a domain's filters, in order, and its mirrors.
func (c *Config) Chain(domain string) (filters, mirrors []process.Plugin, err error) {
	stages := func(role host.Role, names []string) (plugins []process.Plugin) {
		for _, name := range names {
			plugin, problem := c.Stage(domain, role, name)
			plugins, err = append(plugins, plugin), errors.Join(err, problem)
		}
		return plugins
	}
	filters, mirrors = stages(host.Filter, c.merged.Domains[domain].Filters), stages(host.Mirror, c.merged.Domains[domain].Mirrors)
	return filters, mirrors, err
}

// Stage finds a filter or a mirror. Each has the settings and grants that name it, and a mirror those of its domain as well.
func (c *Config) Stage(domain string, role host.Role, name string) (process.Plugin, error) {
	shared := c.merged.Domains[domain]
	if err := checkChained(domain, Domain{Filters: []string{name}}); err != nil {
		return process.Plugin{}, err
	}
	choices := Domain{Limits: shared.Limits}
	if role == host.Mirror {
		choices = shared.withoutStages(domain).addressedTo(name, true)
	}
	choices = choices.under(c.merged.Domains[stageKey(domain, name)]).under(shared.addressedTo(name, false))
	return c.resolveWith(domain, name, choices, role == host.Filter)
}

// Renderer gives the reference plugin of gfx or audio, with no grant or setting.
func (c *Config) Renderer(domain string) (process.Plugin, error) {
	return c.resolveWith(domain, "headless", Domain{Limits: c.merged.Domains[domain].Limits}, false)
}

func stageName(plugin string) string { return strings.TrimSuffix(filepath.Base(plugin), ".exe") }

func stageKey(domain, plugin string) string { return domain + "." + stageName(plugin) }

// addressedTo gives the settings whose keys start with a plugin's name and a dot, less that. With all, it keeps the rest of the domain too.
func (d Domain) addressedTo(plugin string, all bool) Domain {
	own := Domain{Settings: map[string]Setting{}, SettingDirs: map[string]string{}}
	if all {
		own.Allow, own.Limits = d.Allow, d.Limits
	}
	for full, value := range d.Settings {
		if key, isOwn := strings.CutPrefix(full, stageName(plugin)+"."); isOwn || all {
			own.Settings[key], own.SettingDirs[key] = value, d.SettingDirs[full]
		}
	}
	return own
}

// withoutStages leaves out the settings that name a filter or a mirror.
func (d Domain) withoutStages(domain string) Domain {
	stages := slices.Concat(d.Filters, d.Mirrors, BuiltinFilters(domain))
	d.Settings = maps.Clone(d.Settings)
	maps.DeleteFunc(d.Settings, func(key string, _ Setting) bool {
		return slices.ContainsFunc(stages, func(stage string) bool { return strings.HasPrefix(key, stageName(stage)+".") })
	})
	return d
}
