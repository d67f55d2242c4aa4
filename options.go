package prometeu

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/inprocess"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// Options are the choices for a Console. The zero value needs no other program, and touches no file but the game.
type Options struct {
	// Seed starts the game's random numbers.
	Seed int64
	// Plugins replaces the reference plugin of the domains that it names.
	Plugins map[string]Plugin
	// Filters gives gfx and audio their filters, in order. What they make reaches that domain's entry in Plugins.
	Filters map[string][]Plugin
	// Contracts adds domains beyond the five. Each needs an entry in Plugins.
	Contracts []*contract.Contract
	// Recover has a plugin that fails started again, so that Step goes on as if nothing had happened.
	// One that keeps failing is still a Panic.
	Recover bool
	// DataDir keeps saves on the disk, as the command's --data-dir does. Without it they last until Close.
	DataDir string
	// Budget is the most cycles in one frame. 0 is the command's default, and less is no limit.
	Budget int64
	// Stdout is given the lines of Log.print, and Log everything else. Either may be nil.
	Stdout io.Writer
	Log    hclog.Logger
}

// A Plugin chooses what serves a domain. It has either Use or InProcess.
type Plugin struct {
	// Use is what the command's --use takes: a program's path, or the name of a built-in or installed plugin.
	// It runs as a confined process. A built-in one needs the prometeu command, beside this program or on PATH.
	Use string
	// Allow lists its grants, as --allow takes them, such as "read:shaders".
	Allow []string
	// Unconfined is --sandbox=off.
	Unconfined bool

	// InProcess is Go code to run within this process, where a debugger and the coverage tool can see it.
	InProcess *plugin.Plugin

	// Settings are those of --set.
	Settings map[string]string
}

// resolve finds the plugin. It reads none of the user's config, so a program behaves alike for all who run it.
func (p Plugin) resolve(domain string, role host.Role, contracts []*contract.Contract) (host.Plugin, error) {
	if !slices.ContainsFunc(contracts, func(c *contract.Contract) bool { return c.Domain == domain }) {
		return nil, fmt.Errorf("there is no domain %q; one beyond the five needs its contract in Options.Contracts", domain)
	}
	if (p.Use == "") == (p.InProcess == nil) {
		return nil, errors.New("the " + domain + " plugin needs either Use or InProcess")
	}
	if p.InProcess != nil {
		served := inprocess.Of(*p.InProcess)
		served.Settings = p.Settings
		return served, nil
	}
	choice := config.Domain{Settings: map[string]config.Setting{}}
	for key, value := range p.Settings {
		choice.Settings[key] = config.Setting(value)
	}
	for _, text := range p.Allow {
		grant, err := sandbox.ParseGrant(text)
		if err != nil {
			return nil, err
		}
		choice.Allow = append(choice.Allow, grant)
	}
	layer := config.Layer{Domains: map[string]config.Domain{domain: choice}}
	if p.Unconfined {
		layer.Sandbox = config.SandboxOff
	}
	embedded, err := config.Embedded(layer)
	if err != nil {
		return nil, err
	}
	if role == host.Filter {
		named, err := config.NewChoice(domain, p.Use, role, config.Options{Layer: layer})
		if err != nil {
			return nil, err
		}
		return embedded.Choose(named)
	}
	return embedded.Resolve(domain, p.Use)
}
