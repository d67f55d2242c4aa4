package config

import (
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/configs"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

var profiles = []string{"desktop", "terminal", "headless"}

func isProfile(name string) bool { return slices.Contains(profiles, name) }

// must is for the files that are part of the program, and that its tests read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func profile(name string) Layer {
	path := name + ".toml"
	layer := must(parseLayer(path, must(configs.Files.ReadFile(path))))
	for name, domain := range layer.Domains {
		domain.shipped = true
		layer.Domains[name] = domain
	}
	return layer
}

// policy is what every plugin of a domain gets, and what each built-in one gets besides.
type policy struct {
	Version  int                `toml:"version"`
	Allow    []sandbox.Grant    `toml:"allow"`
	Limits   sandbox.Limits     `toml:"limits"`
	Builtins map[string]builtin `toml:"builtin"`
	// Filters names the built-in ones, which the command serves itself, with no grant.
	Filters []string `toml:"filters"`
}

type builtin struct {
	// Program names an executable of its own. Without one, the command serves the plugin itself.
	Program string          `toml:"program"`
	Allow   []sandbox.Grant `toml:"allow"`
}

func policyOf(domain string) policy {
	if !slices.Contains(contract.Domains, domain) {
		domain = "other"
	}
	path := "policies/" + domain + ".toml"
	var shipped policy
	if err := decode(path, must(configs.Files.ReadFile(path)), &shipped); err != nil {
		panic(err)
	}
	return shipped
}

// Builtins names a domain's built-in plugins.
func Builtins(domain string) []string { return slices.Sorted(maps.Keys(policyOf(domain).Builtins)) }

// BuiltinFilters names a domain's built-in filters.
func BuiltinFilters(domain string) []string { return policyOf(domain).Filters }
