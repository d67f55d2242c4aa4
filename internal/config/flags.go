package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/install"
)

// Flags are the flags that choose plugins and their policies, as they were typed.
type Flags struct {
	uses, settings, grants   []string
	filters, mirrors         []string
	sandbox, config, dataDir string
}

// RegisterPolicy adds --set and --allow to a command.
func (f *Flags) RegisterPolicy(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.settings, "set", nil, "give a plugin a setting: `DOMAIN.KEY=VALUE`; repeatable")
	flags.StringArrayVar(&f.grants, "allow", nil, "let a plugin out of its sandbox: `DOMAIN=GRANT`, one of "+sandbox.GrantForms+"; repeatable")
}

// Register adds those, and --sandbox, --config and --data-dir.
func (f *Flags) Register(flags *pflag.FlagSet) {
	f.RegisterPolicy(flags)
	flags.StringVar(&f.sandbox, "sandbox", "", "`off` runs plugins with no confinement")
	f.RegisterFolders(flags)
}

// RegisterFolders adds only --config and --data-dir.
func (f *Flags) RegisterFolders(flags *pflag.FlagSet) {
	flags.StringVar(&f.config, "config", "", "a config `FILE`, or a shipped profile: "+strings.Join(profiles, ", "))
	flags.StringVar(&f.dataDir, "data-dir", "", "keep saves and the library in `DIR`")
}

// RegisterUse adds --use to a command.
func (f *Flags) RegisterUse(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.uses, "use", nil, "choose a plugin by name or path: `DOMAIN=PLUGIN`; repeatable")
}

// RegisterChain adds --filter and --mirror to a command.
func (f *Flags) RegisterChain(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.filters, "filter", nil, "pass the picture or the sound through a filter: `DOMAIN=PLUGIN`; repeatable, in order")
	flags.StringArrayVar(&f.mirrors, "mirror", nil, "show or play the game on a further plugin too: `DOMAIN=PLUGIN`; repeatable")
}

// Options checks the flags' form. Its error is bad usage.
func (f *Flags) Options() (options Options, err error) {
	options = Options{Layer: Layer{DataDir: f.dataDir}, Config: f.config}
	if f.sandbox != "" {
		if options.Sandbox, err = parseSandbox(f.sandbox); err != nil {
			return Options{}, fmt.Errorf("--%w", err)
		}
	}
	for _, flag := range []struct {
		name, form, separator string
		values                []string
		parse                 func(domain, rest string) (Domain, error)
	}{
		{"use", "DOMAIN=PLUGIN", "=", f.uses, parseUse},
		{"filter", "DOMAIN=PLUGIN", "=", f.filters, parseFilter},
		{"mirror", "DOMAIN=PLUGIN", "=", f.mirrors, parseMirror},
		{"set", "DOMAIN.KEY=VALUE", ".", f.settings, parseSetting},
		{"allow", "DOMAIN=GRANT", "=", f.grants, parseAllow},
	} {
		for _, value := range flag.values {
			name, rest, _ := strings.Cut(value, flag.separator)
			if name == "" || rest == "" || strings.Contains(name, "=") {
				return Options{}, fmt.Errorf("--%s %q: it needs %s", flag.name, value, flag.form)
			}
			domain, err := flag.parse(name, rest)
			if err != nil {
				return Options{}, fmt.Errorf("--%s %q: %w", flag.name, value, err)
			}
			options.Layer = options.under(Layer{Domains: map[string]Domain{name: domain}})
		}
	}
	if _, err := ByDomain("use", "DOMAIN=PLUGIN", f.uses); err != nil {
		return Options{}, err
	}
	if f.config != "" && !isProfile(f.config) {
		if options.Config, err = install.Absolute(".", f.config); err != nil {
			return Options{}, err
		}
	}
	err = options.anchor(".")
	return options, err
}

// ByDomain reads the values of a flag that takes one for each domain, as DOMAIN=VALUE. Its error is bad usage.
func ByDomain(flag, form string, values []string) (map[string]string, error) {
	chosen := map[string]string{}
	for _, text := range values {
		domain, value, _ := strings.Cut(text, "=")
		if domain == "" || value == "" {
			return nil, fmt.Errorf("--%s takes %s, not %q", flag, form, text)
		}
		if first, repeated := chosen[domain]; repeated && first != value {
			return nil, fmt.Errorf("--%s is given twice for %s, as %q and as %q; keep one", flag, domain, first, value)
		}
		chosen[domain] = value
	}
	return chosen, nil
}

func parseUse(domain, plugin string) (Domain, error) {
	plugin, err := typedPlugin(domain, plugin)
	return Domain{Use: plugin}, err
}

func parseFilter(domain, plugin string) (filtered Domain, err error) {
	if !slices.Contains(BuiltinFilters(domain), plugin) {
		plugin, err = typedPlugin(domain, plugin)
	}
	filtered.Filters = []string{plugin}
	return filtered, errors.Join(err, checkChained(domain, filtered))
}

func parseMirror(domain, plugin string) (mirrored Domain, err error) {
	plugin, err = typedPlugin(domain, plugin)
	mirrored.Mirrors = []string{plugin}
	return mirrored, errors.Join(err, checkChained(domain, mirrored))
}

func parseSetting(_, text string) (Domain, error) {
	key, value, found := strings.Cut(text, "=")
	if key == "" || !found {
		return Domain{}, errors.New("it needs DOMAIN.KEY=VALUE")
	}
	return Domain{Settings: map[string]Setting{key: Setting(value)}}, nil
}

func parseAllow(_, text string) (Domain, error) {
	grant, err := sandbox.ParseGrant(text)
	return Domain{Allow: []sandbox.Grant{grant}}, err
}
