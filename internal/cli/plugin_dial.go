package cli

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/process"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/sdk/conformance"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// soloFlags are the flags of the commands that grade a plugin without a game.
type soloFlags struct {
	config   config.Flags
	images   conformance.ImageFolder
	asJSON   bool
	outside  bool
	logLevel string
}

func (f *soloFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.config.Register(flags)
	flags.Lookup("data-dir").Hidden = true // only scratch data is used
	flags.StringVar(&f.images.Path, "images", "", "write the images of frames that differ into `DIR` (default: a new temporary folder)")
	flags.BoolVar(&f.outside, "outside", false, "let the plugin of a domain beyond the five use its connect and write grants, with test data")
	flags.BoolVar(&f.asJSON, "json", false, "print the report as JSON")
	flags.StringVar(&f.logLevel, "log-level", "error", "show the plugin's log from `LEVEL` up: debug, info, warn or error")
}

// resolve finds the plugin that the user named, with its settings and grants.
func (f *soloFlags) resolve(domain, name string) (process.Plugin, error) {
	options, err := f.config.Options()
	if err != nil {
		return process.Plugin{}, command.Usage(err)
	}
	if hclog.LevelFromString(f.logLevel) == hclog.NoLevel {
		return process.Plugin{}, command.Usagef("--log-level is %q, and must be debug, info, warn or error", f.logLevel)
	}
	loaded, err := config.Load(options)
	if err == nil {
		err = loaded.CheckDomains(domain)
	}
	if err == nil {
		err = f.checkImages()
	}
	if err != nil {
		return process.Plugin{}, err
	}
	plugin, err := loaded.Resolve(domain, name)
	if err != nil && slices.Contains(config.BuiltinFilters(domain), name) {
		return loaded.Choose(config.Choice{Domain: domain, Plugin: name, Role: host.Filter, Options: options})
	}
	return plugin, err
}

// keepInside takes from a plugin the grants through which made-up or repeated calls would reach real servers and files.
func (f *soloFlags) keepInside(cmd *cobra.Command, c *contract.Contract, plugin *process.Plugin) error {
	if f.outside || contract.Builtin(c.Domain) != nil || plugin.Attach != "" {
		return nil
	}
	if c.External && plugin.Unconfined {
		return command.Usagef("with no sandbox, nothing keeps these calls from reaching the outside; pass --outside if they may")
	}
	plugin.Grants = slices.DeleteFunc(slices.Clone(plugin.Grants), func(grant sandbox.Grant) bool {
		isWithheld := grant.Kind == sandbox.Connect || grant.Kind == sandbox.Write && c.External
		if isWithheld {
			cmd.PrintErrf("%s is withheld, so that test data stays here; --outside gives it.\n", grant)
		}
		return isWithheld
	})
	return nil
}

// checkImages holds --images to the rule for outputs, with every file in it that a failure's images could replace.
func (f *soloFlags) checkImages() error {
	outputs := []output.File{{Path: f.images.Path, Kind: output.Folder}}
	entries, _ := os.ReadDir(f.images.Path)
	for _, entry := range entries {
		if imageName.MatchString(entry.Name()) {
			outputs = append(outputs, output.File{Path: filepath.Join(f.images.Path, entry.Name()), Kind: output.PNG})
		}
	}
	return play.NewGuard().Check(outputs...)
}

var imageName = regexp.MustCompile(`-(expected|actual|difference)\.png$`)

// dialer starts the plugin as a console would, in its sandbox.
func (f *soloFlags) dialer(plugin process.Plugin) conformance.Dialer {
	log := hclog.New(&hclog.LoggerOptions{Level: hclog.LevelFromString(f.logLevel), Output: os.Stderr, DisableTime: true})
	return func(ctx context.Context, c *contract.Contract, setup wire.Setup) (conformance.Instance, error) {
		solo, err := process.LaunchSolo(ctx, plugin, host.Site{Contract: c, Path: setup.Path, Console: setup.Console, Log: log})
		if err != nil {
			return nil, err
		}
		return solo, nil
	}
}

func printJSON[Report any](out io.Writer, report Report) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}
