package config

import (
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// Entry is a plugin that has a name.
type Entry struct {
	Domain  string          `json:"domain"`
	Name    string          `json:"name"`
	Builtin bool            `json:"builtin"`
	Filter  bool            `json:"filter,omitempty"`
	Version string          `json:"version,omitempty"`
	Grants  []sandbox.Grant `json:"grants"`
	// Problem says why a launch would be refused.
	Problem string `json:"problem,omitempty"`
}

// Catalog lists the built-in plugins and then the installed ones, whose checksums it verifies.
func Catalog() ([]Entry, error) {
	var entries []Entry
	add := func(entry Entry, grants []sandbox.Grant, problem error) {
		if problem != nil {
			entry.Problem = problem.Error()
		}
		entry.Grants = append([]sandbox.Grant{}, grants...)
		entries = append(entries, entry)
	}
	for _, domain := range contract.Domains {
		for _, name := range Builtins(domain) {
			program, err := new(Config).builtinProgram(domain, name, policyOf(domain).Builtins[name])
			add(Entry{Domain: domain, Name: name, Builtin: true}, program.Grants, err)
		}
		for _, name := range BuiltinFilters(domain) {
			add(Entry{Domain: domain, Name: name, Builtin: true, Filter: true}, nil, nil)
		}
	}
	store, err := Store()
	if err != nil {
		return nil, err
	}
	for _, domain := range store.Domains() {
		for _, name := range store.Names(domain) {
			if installed, err := store.Find(domain, name); err != nil {
				add(Entry{Domain: domain, Name: name}, nil, err)
			} else {
				add(Entry{Domain: domain, Name: name, Version: installed.Version}, installed.Grants, installed.Verify())
			}
		}
	}
	return entries, nil
}
