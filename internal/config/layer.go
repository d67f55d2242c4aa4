package config

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/install"
)

// Layer is what one source says. A zero value says nothing.
type Layer struct {
	Sandbox Sandbox `json:"sandbox,omitempty"`
	DataDir string  `json:"data_dir,omitempty"`
	// Domains also has what is for one filter or mirror alone, as DOMAIN.NAME.
	Domains map[string]Domain `json:"domains,omitempty"`
	Input   Input             `json:"input,omitzero"`
}

// Domain is what a layer says of one domain.
type Domain struct {
	Use       string             `toml:"use" json:"use,omitempty"`
	Fallbacks []string           `toml:"fallbacks" json:"fallbacks"`
	Filters   []string           `toml:"filters" json:"filters,omitempty"`
	Mirrors   []string           `toml:"mirrors" json:"mirrors,omitempty"`
	Allow     []sandbox.Grant    `toml:"allow" json:"allow,omitempty"`
	Settings  map[string]Setting `toml:"settings" json:"settings,omitempty"`
	Limits    sandbox.Limits     `toml:"limits" json:"limits,omitzero"`
	// SettingDirs has, for each setting, the folder that it would start from if it were a relative path.
	SettingDirs map[string]string `toml:"-" json:"setting_dirs,omitempty"`

	// shipped says that the fallbacks are a profile's. They don't apply to a plugin that the user names.
	shipped bool
}

// Setting is a plugin's setting as text. A file may write a number or a boolean without quotes.
type Setting string

// UnmarshalText takes any TOML scalar as it is written.
func (s *Setting) UnmarshalText(text []byte) error {
	*s = Setting(text)
	return nil
}

// Sandbox is the switch of the same name.
type Sandbox int

// The zero Sandbox leaves it as it was.
const (
	SandboxOn Sandbox = iota + 1
	SandboxOff
)

func parseSandbox(text string) (Sandbox, error) {
	switch text {
	case "on":
		return SandboxOn, nil
	case "off":
		return SandboxOff, nil
	}
	return 0, fmt.Errorf(`sandbox is "on" or "off", not %q`, text)
}

// under is the layer with a stronger one on top. Grants, filters and mirrors add up; all else is replaced.
func (l Layer) under(top Layer) Layer {
	merged := Layer{cmp.Or(top.Sandbox, l.Sandbox), cmp.Or(top.DataDir, l.DataDir), map[string]Domain{}, l.Input.under(top.Input)}
	maps.Copy(merged.Domains, l.Domains)
	for name, domain := range top.Domains {
		merged.Domains[name] = l.Domains[name].under(domain)
	}
	return merged
}

func (d Domain) under(top Domain) Domain {
	if top.Fallbacks != nil || top.Use != "" && d.shipped {
		d.Fallbacks, d.shipped = top.Fallbacks, top.shipped
	}
	d.Use = cmp.Or(top.Use, d.Use)
	d.Allow = slices.Concat(d.Allow, top.Allow)
	d.Filters, d.Mirrors = slices.Concat(d.Filters, top.Filters), slices.Concat(d.Mirrors, top.Mirrors)
	d.Limits = top.Limits.Or(d.Limits)
	d.Settings, d.SettingDirs = overlay(d.Settings, top.Settings), overlay(d.SettingDirs, top.SettingDirs)
	return d
}

func overlay[V any](bottom, top map[string]V) map[string]V {
	both := map[string]V{}
	maps.Copy(both, bottom)
	maps.Copy(both, top)
	return both
}

// anchor makes the layer's paths absolute, taking relative ones from a folder.
func (l *Layer) anchor(dir string) (err error) {
	var paths []*string
	if l.DataDir != "" {
		paths = append(paths, &l.DataDir)
	}
	for i := range l.Input.GamepadMappings {
		paths = append(paths, &l.Input.GamepadMappings[i])
	}
	for name, domain := range l.Domains {
		if isPath(domain.Use) {
			if domain.Use, err = install.Absolute(dir, domain.Use); err != nil {
				return err
			}
		}
		domain.SettingDirs = map[string]string{}
		for key := range domain.Settings {
			if domain.SettingDirs[key], err = filepath.Abs(dir); err != nil {
				return err
			}
		}
		l.Domains[name] = domain
		for _, plugins := range [][]string{domain.Fallbacks, domain.Filters, domain.Mirrors} {
			for i, plugin := range plugins {
				if isPath(plugin) {
					paths = append(paths, &plugins[i])
				}
			}
		}
		for i, grant := range domain.Allow {
			if grant.IsPath() {
				paths = append(paths, &domain.Allow[i].Value)
			}
		}
	}
	for _, path := range paths {
		if *path, err = install.Absolute(dir, *path); err != nil {
			return err
		}
	}
	return nil
}
