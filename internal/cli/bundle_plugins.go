package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/cli/bundle"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/exe"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/install"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// A carrier puts the plugins that the flags name into a bundle, each as a package, and the flags themselves as a layer of config.
type carrier struct {
	*bundleJob
	contents bundle.Contents
	// sources gives each carried package the plugin that it was made of.
	sources map[string]string
}

func carryPlugins(contents bundle.Contents, job *bundleJob) error {
	c := carrier{job, contents, map[string]string{}}
	layer := config.Layer{Domains: map[string]config.Domain{}}
	maps.Copy(layer.Domains, job.choices.Domains)
	if err := c.carryContracts(layer); err != nil {
		return err
	}
	var faults []error
	for _, domain := range slices.Sorted(maps.Keys(layer.Domains)) {
		choices := layer.Domains[domain]
		carry := func(plugin *string, builtins []string) {
			if *plugin != "" && !slices.Contains(builtins, *plugin) {
				var err error
				*plugin, err = c.carry(domain, *plugin)
				faults = append(faults, err)
			}
		}
		carry(&choices.Use, config.Builtins(domain))
		for i := range choices.Filters {
			carry(&choices.Filters[i], config.BuiltinFilters(domain))
		}
		for i := range choices.Mirrors {
			carry(&choices.Mirrors[i], config.Builtins(domain))
		}
		for i, grant := range choices.Allow {
			choices.Allow[i] = fromHome(grant)
		}
		choices.SettingDirs = nil // They are the author's own folders.
		layer.Domains[domain] = choices
	}
	encoded, err := json.Marshal(layer)
	contents.Data[bundle.Choices] = encoded
	return errors.Join(append(faults, err)...)
}

// carryContracts adds those of the domains beyond the five that the game or the flags name, and sees that each has a plugin.
func (c *carrier) carryContracts(layer config.Layer) error {
	contracts, err := c.contracts.Load()
	if err != nil {
		return err
	}
	known := play.DomainNames(contracts)
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(layer.Domains)) {
		if domain, _, _ := strings.Cut(name, "."); !slices.Contains(known, domain) {
			faults = append(faults, command.Usagef("there is no domain %q; for one beyond the five, pass --contract", domain))
		}
	}
	needed := c.cartridge.Manifest.Capabilities
	for _, domain := range needed {
		if !slices.Contains(known, domain) {
			faults = append(faults, fmt.Errorf("the game uses the domain %q; install its plugin, or pass its --contract and --use %[1]s=FILE", domain))
		}
	}
	for index, added := range contracts[len(contract.Domains):] {
		choices := layer.Domains[added.Domain]
		if isGiven := index < len(c.contracts); !isGiven && choices.Use == "" && !slices.Contains(needed, added.Domain) {
			continue
		}
		if choices.Use == "" {
			if choices.Use, err = config.OnlyInstalled(added.Domain); err != nil {
				faults = append(faults, command.Usage(err))
			}
		}
		layer.Domains[added.Domain] = choices
		c.contents.Data[path.Join(bundle.Contracts, added.Domain)], err = json.Marshal(added)
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// carry packs a program or an installed plugin, and gives its name in the bundle.
func (c *carrier) carry(domain, plugin string) (string, error) {
	draft, err := c.draft(domain, plugin)
	if err != nil {
		return "", err
	}
	target, program := c.runtime.Target, draft.Source(draft.Executable)
	isForWindows, err := exe.Is(program)
	if err != nil {
		return "", err
	}
	if isForWindows != target.IsWindows() || draft.Platform != install.AnyPlatform && draft.Platform != string(target) {
		return "", fmt.Errorf("%s is not a program for %s; build the %s plugin for that target", plugin, target, domain)
	}
	member := path.Join(bundle.Plugins, domain+"-"+draft.Name)
	if other, isTaken := c.sources[member]; isTaken && other != plugin {
		return "", fmt.Errorf("%s and %s would both be named %s; rename one", other, plugin, draft.Name)
	}
	var packed bytes.Buffer
	err = draft.Write(&packed)
	c.sources[member], c.contents.Data[member] = plugin, packed.Bytes()
	c.guard.Inputs = append(c.guard.Inputs, draft.Sources()...)
	return draft.Name, err
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+|^[_-]+`)

func (c *carrier) draft(domain, plugin string) (*install.Draft, error) {
	if !filepath.IsAbs(plugin) {
		store, err := config.Store()
		if err != nil {
			return nil, err
		}
		installed, err := store.Find(domain, plugin)
		if err != nil {
			return nil, err
		}
		return installed.Draft(), installed.Verify()
	}
	name := notInName.ReplaceAllString(strings.TrimSuffix(filepath.Base(plugin), ".exe"), "x")
	if slices.Contains(config.Builtins(domain), name) || slices.Contains(config.BuiltinFilters(domain), name) {
		name += "-carried"
	}
	target := c.runtime.Target
	return install.NewDraft(install.Manifest{Name: name, Version: "0", Domain: domain, ContractVersion: 1,
		Platform: string(target), Executable: target.Executable(name)}, plugin, nil)
}

// fromHome makes a path in the author's home folder one in the player's.
func fromHome(grant sandbox.Grant) sandbox.Grant {
	if home, err := os.UserHomeDir(); err == nil && grant.IsPath() {
		if rest, err := filepath.Rel(home, grant.Value); err == nil && filepath.IsLocal(rest) {
			grant.Value = path.Join("~", filepath.ToSlash(rest))
		}
	}
	return grant
}
