// Package config decides which program serves each domain, and under what policy.
//
// A [Layer] is what one source says: a TOML file, or the flags. A [Config] is
// the layers laid over each other, weakest first: the desktop profile, the
// user's config.toml, --headless, --config, the other flags. A plugin's grants
// are those of its domain's shipped policy, those that it is built in or was
// installed with, and those of the layers. No file is ever read from a project,
// a cartridge or the current folder unless the user names it.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/saves"
	"github.com/prometeu-go/prometeu/internal/install"
	"github.com/prometeu-go/prometeu/internal/userdir"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// Options are the values of the flags. Their paths are absolute, so they mean the same in any process.
type Options struct {
	Layer
	// Config is the value of --config: a shipped profile's name, or a file.
	Config string `json:"config,omitempty"`
	// Headless chooses the headless profile's plugins, where neither --config nor --use names one.
	Headless bool    `json:"headless,omitempty"`
	Carried  Carried `json:"-"`
}

// Carried is what a bundle's author chose. It lies over the player's config.toml, and under the flags.
type Carried struct {
	Layer
	// Plugins has those that came in the bundle, by DOMAIN/NAME.
	Plugins map[string]*install.Installed
}

// Config is every layer that applies to one command.
type Config struct {
	merged  Layer
	options Options
	// Files lists the user's files that were read.
	Files []string
	// isEmbedded says that this executable is not the command, and so can't serve a built-in plugin.
	isEmbedded bool
}

// Load lays the options over the user's files and the shipped profile.
func Load(options Options) (*Config, error) {
	config := &Config{merged: profile("desktop"), options: options}
	if path, err := userFile(); err == nil {
		if err := config.read(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if err := options.Carried.anchor("."); err != nil {
		return nil, err
	}
	for name, domain := range options.Carried.Domains {
		// An author's display may not suit a player's machine, so the usual plugins stay behind it.
		if usual := config.merged.Domains[name]; usual.shipped && len(usual.Fallbacks) > 0 {
			domain.Fallbacks, domain.shipped = append([]string{usual.Use}, usual.Fallbacks...), true
		}
		config.merged = config.merged.under(Layer{Domains: map[string]Domain{name: domain}})
	}
	if options.Headless {
		config.merged = config.merged.under(profile("headless"))
		for name, domain := range config.merged.Domains {
			domain.Mirrors = nil // Like the plugins that it replaces, they would open a window or make a sound.
			config.merged.Domains[name] = domain
		}
	}
	if err := config.apply(options); err != nil {
		return nil, err
	}
	return config, nil
}

// Embedded is the config of a Go program that embeds a console: a layer of its own over the
// shipped profile, and none of the user's files. Its paths start from the current folder.
func Embedded(layer Layer) (*Config, error) {
	err := layer.anchor(".")
	return &Config{merged: profile("desktop").under(layer), isEmbedded: true}, err
}

// apply lays --config, and then the other flags, over the config.
func (c *Config) apply(options Options) error {
	switch {
	case isProfile(options.Config):
		c.merged = c.merged.under(profile(options.Config))
	case options.Config != "":
		if err := c.read(options.Config); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("there is no config file %s; the shipped profiles are %s", options.Config, strings.Join(profiles, ", "))
		} else if err != nil {
			return err
		}
	}
	c.merged = c.merged.under(options.Layer)
	return nil
}

func (c *Config) read(path string) error {
	data, err := readSmallFile(path)
	if err != nil {
		return err
	}
	layer, err := parseLayer(path, data)
	if err != nil {
		return err
	}
	if err := layer.anchor(filepath.Dir(path)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	c.merged, c.Files = c.merged.under(layer), append(c.Files, path)
	return nil
}

// CheckDomains refuses a flag that names a domain which is neither one of the five nor one of these.
func (c *Config) CheckDomains(others ...string) error {
	known := slices.Concat(contract.Domains, others)
	for _, domain := range slices.Sorted(maps.Keys(c.options.Domains)) {
		if owner, _, _ := strings.Cut(domain, "."); !slices.Contains(known, domain) && contract.Filter(owner) == nil {
			return fmt.Errorf("there is no domain %q: there are %s, and any given with --contract", domain, strings.Join(contract.Domains, ", "))
		}
	}
	return nil
}

// HasShippedFallbacks reports whether a domain's fallbacks are a profile's, and not a list of the user's.
func (c *Config) HasShippedFallbacks(domain string) bool { return c.merged.Domains[domain].shipped }

// Unconfined reports whether the user has turned the sandbox off.
func (c *Config) Unconfined() bool { return c.merged.Sandbox == SandboxOff }

// DataDir is where saves and the library live. It may not exist yet.
func (c *Config) DataDir() (string, error) {
	if c.merged.DataDir != "" {
		return c.merged.DataDir, nil
	}
	return userdir.Data()
}

// DataDirs lists the data folder, and the usual one that it may stand in for.
func (c *Config) DataDirs() []string {
	var dirs []string
	for _, find := range []func() (string, error){c.DataDir, userdir.Data} {
		if dir, err := find(); err == nil && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Saves gives the save folders, as this user's games meet them.
func (c *Config) Saves() (saves.Store, error) {
	dir, err := c.DataDir()
	return saves.Store{Dir: dir, UserKey: userAuthor}, err
}

// SavesIn is Saves for any data folder, with a log for the line that tells why a game gets a folder of its own.
func SavesIn(dir string, log hclog.Logger) saves.Store {
	return saves.Store{Dir: dir, UserKey: userAuthor, Warn: func(line string) { log.Warn(line) }}
}

// Choice is a request to swap or to plug, as it travels from the command to a console.
type Choice struct {
	Domain  string  `json:"domain"`
	Plugin  string  `json:"plugin"`
	Options Options `json:"options"`
	// Role is empty for a swap.
	Role host.Role `json:"role,omitempty"`
}

// NewChoice makes a plugin's path independent of the current folder.
func NewChoice(domain, plugin string, role host.Role, options Options) (choice Choice, err error) {
	if role != host.Filter || !slices.Contains(BuiltinFilters(domain), plugin) {
		plugin, err = typedPlugin(domain, plugin)
	}
	return Choice{domain, plugin, options, role}, err
}

// readSmallFile also reads a pipe, such as a shell's <(...), but not without end.
func readSmallFile(path string) ([]byte, error) {
	const limit = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s is over the limit of 1 MiB for a config file or a key", path)
	}
	return data, err
}
