package play

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/process"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/core/storage"
	"github.com/prometeu-go/prometeu/core/terminal"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/stdio"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// Flags are the flags of every command that plays a game.
type Flags struct {
	// options holds the flags that the shell takes as they are.
	options   shell.Options
	plugins   config.Flags
	contracts ContractFiles
	time      timeFlags

	realtime, unpaced, stats bool
	seed                     int64
	swaps, traces            []string
	library, logLevel        string

	// Carried is set by a bundle, before Prepare.
	Carried Carried
}

// Carried is what a bundle has brought along, where the command would be given flags.
type Carried struct {
	// Contracts are those of the domains beyond the five.
	Contracts []string
	Choices   config.Carried
}

// Register adds the flags to a command.
func (f *Flags) Register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	flags.SortFlags = false
	flags.BoolVar(&o.Headless, "headless", false, "no window or sound, as fast as possible; a fault ends the run at once")
	flags.BoolVar(&f.realtime, "realtime", false, "60 frames a second, though headless")
	flags.BoolVar(&f.unpaced, "unpaced", false, "as fast as possible, showing every frame, though in a window")
	flags.Int64Var(&o.Frames, "frames", 0, "stop after `N` frames")
	flags.StringVar(&o.Files.Screenshot, "screenshot", "", "write the last frame, or the crash screen, to this PNG `file`")
	flags.StringVar(&o.Files.Hashes, "hashes", "", "write each frame's number and a hash of its pixels to this `file`")
	flags.StringVar(&o.Files.WAV, "wav", "", "write all the sound to this `file`")
	flags.StringVar(&o.Files.GIF, "gif", "", "write the last minute to this `file`")
	flags.StringVar(&o.Files.Report, "report", "", "write how the run ended to this JSON `file`")
	f.plugins.RegisterUse(flags)
	f.plugins.RegisterChain(flags)
	flags.StringArrayVar(&f.swaps, "swap", nil, "swap a plugin just before a frame, as `FRAME:DOMAIN=PLUGIN` (repeatable)")
	flags.BoolVar(&o.Recover, "recover", false, "after a plugin's Panic, rebuild it and go on")
	f.plugins.Register(flags)
	f.contracts.Register(cmd)
	flags.StringArrayVar(&o.Deny, "deny", nil, "withhold a `capability` from the game (repeatable)")
	flags.StringVar(&o.Files.Record, "record", "", "write a replay of the game to this `file`")
	flags.StringVar(&o.Files.Replay, "replay", "", "play a replay `file`; exit 1 at the first frame that differs")
	flags.StringVar(&o.Files.Input, "input", "", "give input as this `file` says, in lines such as \"120 right a key:space\"")
	flags.Int64Var(&f.seed, "seed", 0, "the random seed `N` (0 when headless, else random)")
	flags.StringArrayVar(&f.traces, "trace", nil, "write a domain's traffic to a file, as `DOMAIN=FILE` (repeatable)")
	flags.StringVar(&f.library, "library", "", "the `folder` of cartridges that the hub and games can start")
	flags.Int64Var(&o.Budget, "budget", vm.DefaultBudget, "the most `cycles` in one frame; 0 is no limit")
	flags.BoolVar(&f.stats, "stats", false, "print cycles, heap and time per domain at the end")
	flags.StringVar(&f.logLevel, "log-level", "info", "the least `level` to log: debug, info, warn, error or off")
	f.time.register(cmd, o)
	cmd.MarkFlagsMutuallyExclusive("realtime", "unpaced")
	cmd.MarkFlagsMutuallyExclusive("replay", "record")
	cmd.MarkFlagsMutuallyExclusive("replay", "input")
	cmd.MarkFlagsMutuallyExclusive("replay", "seed")
}

// Prepare turns the flags into a run that only lacks its game.
func (f *Flags) Prepare(cmd *cobra.Command) (*Run, error) {
	r := &Run{Context: cmd.Context(), Options: f.options, Stderr: terminal.Writer(os.Stderr),
		stats: f.stats, everyFrame: f.unpaced, Stages: map[string][]process.Plugin{}}
	o := &r.Options
	f.contracts = append(f.contracts, f.Carried.Contracts...)
	choices, err := f.plugins.Options()
	level := hclog.LevelFromString(f.logLevel)
	switch {
	case err != nil:
		return nil, command.Usage(err)
	case level == hclog.NoLevel:
		return nil, command.Usagef("--log-level is debug, info, warn, error or off, not %q", f.logLevel)
	case o.Frames < 0 || o.Budget < 0:
		return nil, command.Usagef("--frames and --budget can't be negative")
	case !cmd.Flags().Changed("frames"):
		o.Frames = -1
	}
	o.Stdout = terminal.Writer(os.Stdout)
	o.Log = hclog.New(&hclog.LoggerOptions{Level: level, Output: r.Stderr, DisableTime: true})
	o.Paced = f.realtime || !o.Headless && !f.unpaced
	if o.Headless || cmd.Flags().Changed("seed") {
		o.Seed = &f.seed
	}
	if err := f.time.apply(cmd, o); err != nil {
		return nil, err
	}
	r.hasRewindFlag = cmd.Flags().Changed("rewind")
	if o.Contracts, err = f.contracts.Load(); err != nil {
		return nil, err
	}
	r.installed, o.StandIn = DomainNames(o.Contracts[len(contract.Domains)+len(f.contracts):]), r.standIn
	r.addReplayed()
	if err := f.parseDomainFlags(o); err != nil {
		return nil, command.Usage(err)
	}
	choices.Headless, choices.Carried = o.Headless, f.Carried.Choices
	if r.config, err = config.Load(choices); err != nil {
		return nil, err
	}
	if err := r.config.CheckDomains(DomainNames(o.Contracts)...); err != nil {
		return nil, command.Usage(err)
	}
	if err := errors.Join(r.choosePlugins(), r.chooseChains(), r.chooseInput(), r.findFolders(f.library)); err != nil {
		return nil, err
	}
	r.Guard = r.guardFor(f.contracts)
	return r, r.Guard.Check(r.Outputs()...)
}

// DomainNames gives the domain of each contract.
func DomainNames(contracts []*contract.Contract) []string {
	var names []string
	for _, c := range contracts {
		names = append(names, c.Domain)
	}
	return names
}

// parseDomainFlags reads --deny, --trace and --swap. A swap's plugin is only named so far.
func (f *Flags) parseDomainFlags(o *shell.Options) error {
	domains := DomainNames(o.Contracts)
	known := func(flag, domain string) error {
		if slices.Contains(domains, domain) {
			return nil
		}
		return fmt.Errorf("--%s names %q, and the domains are %s", flag, domain, strings.Join(domains, ", "))
	}
	var errs []error
	for _, capability := range o.Deny {
		errs = append(errs, known("deny", capability))
	}
	var err error
	if o.Files.Traces, err = config.ByDomain("trace", "DOMAIN=FILE", f.traces); err != nil {
		return err
	}
	for _, domain := range slices.Sorted(maps.Keys(o.Files.Traces)) {
		errs = append(errs, known("trace", domain))
	}
	for _, text := range f.swaps {
		when, choice, _ := strings.Cut(text, ":")
		frame, err := strconv.ParseInt(when, 10, 64)
		domain, name, _ := strings.Cut(choice, "=")
		if err != nil || frame < 0 || name == "" {
			return fmt.Errorf("--swap takes FRAME:DOMAIN=PLUGIN, not %q", text)
		}
		swap := shell.ScheduledSwap{Frame: frame, Domain: domain, Plugin: process.Plugin{Program: sandbox.Program{Name: name}}}
		o.Swaps, errs = append(o.Swaps, swap), append(errs, known("swap", domain))
	}
	return errors.Join(errs...)
}

func (r *Run) choosePlugins() error {
	o := &r.Options
	o.Plugins, r.Chosen = map[string][]host.Plugin{}, map[string]process.Plugin{}
	for _, c := range o.Contracts {
		domain := c.Domain
		candidates, err := r.config.Candidates(domain)
		if err != nil && (r.isReplayed(c) || slices.Contains(r.installed, domain)) {
			// That matters only to a game that needs the plugin.
			candidates = []process.Plugin{{Program: sandbox.Program{Name: domain, Builtin: true, Verify: func() error { return err }}}}
		} else if err != nil {
			return err
		}
		r.Chosen[domain] = r.tune(domain, candidates[0])
		for _, candidate := range candidates {
			o.Plugins[domain] = append(o.Plugins[domain], r.tune(domain, candidate))
		}
	}
	o.GuessedGfx = r.config.HasShippedFallbacks("gfx")
	if o.GuessedGfx && stdio.IsUnseen() { // With no window either, nobody could see the game, or end it.
		o.Plugins["gfx"] = o.Plugins["gfx"][:1]
	}
	for i, swap := range o.Swaps {
		name := swap.Plugin.Identity().Name
		plugin, err := r.config.Resolve(swap.Domain, name)
		if err != nil {
			// Like any broken plugin, a missing one is refused when its frame comes, and the game goes on.
			plugin.Name, plugin.Verify = name, func() error { return err }
		}
		o.Swaps[i].Plugin = r.tune(swap.Domain, plugin)
	}
	return nil
}

// chooseChains finds the filters and the mirrors, and the plugins that render in front of them.
func (r *Run) chooseChains() error {
	o := &r.Options
	o.Chains, o.Renderers = map[string]session.Chain{}, map[string]host.Plugin{}
	for _, domain := range []string{"gfx", "audio"} {
		filters, mirrors, err := r.config.Chain(domain)
		if err != nil {
			return err
		}
		var chain session.Chain
		for _, filter := range filters {
			chain.Filters = append(chain.Filters, filter)
		}
		for _, mirror := range mirrors {
			chain.Mirrors = append(chain.Mirrors, mirror)
		}
		o.Chains[domain], r.Stages[domain] = chain, slices.Concat(filters, mirrors)
		if o.Renderers[domain], err = r.config.Renderer(domain); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) chooseInput() (err error) {
	r.Options.Keymap, r.Options.GamepadMappings, err = r.config.Input()
	return err
}

// tune adds the settings that the flags imply.
func (r *Run) tune(domain string, plugin process.Plugin) process.Plugin {
	if domain == "gfx" && r.everyFrame {
		settings := map[string]string{"every_frame": "true"}
		maps.Copy(settings, plugin.Settings)
		plugin.Settings = settings
	}
	return plugin
}

func (r *Run) findFolders(library string) (err error) {
	r.Saves, err = r.config.Saves()
	r.Saves.Warn = func(line string) { r.Options.Log.Warn(line) }
	r.Options.SaveFolder = r.Saves.Folder
	if r.Options.Folders = storage.In(r.Saves.Dir); err != nil || library == "" {
		return err
	}
	if _, err := os.ReadDir(library); err != nil {
		return err
	}
	r.Options.Folders.Library, err = filepath.Abs(library)
	return err
}
