package config

import (
	"fmt"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

// InstalledContracts gives the contract of each domain that an installed plugin brought. Of several, the newest counts.
func InstalledContracts() (contracts []*contract.Contract) {
	store, err := Store()
	if err != nil {
		return nil
	}
	for _, domain := range store.Domains() {
		var newest *contract.Contract
		for _, name := range store.Names(domain) {
			// A damaged one must not stop the games that don't need it. plugin list says what is wrong.
			if installed, err := store.Find(domain, name); err == nil && installed.Contract != nil {
				if newest == nil || installed.Contract.Version > newest.Version {
					newest = installed.Contract
				}
			}
		}
		if newest != nil {
			contracts = append(contracts, newest)
		}
	}
	return contracts
}

// OnlyInstalled names the plugin of a domain for which none was chosen.
func OnlyInstalled(domain string) (string, error) {
	var names []string
	if store, err := Store(); err == nil {
		names = store.Names(domain)
	}
	switch len(names) {
	case 0:
		return "", fmt.Errorf("no plugin is chosen for %s; pass --use %[1]s=PLUGIN", domain)
	case 1:
		return names[0], nil
	}
	return "", fmt.Errorf("several plugins are installed for %s (%s); choose one with --use %[1]s=NAME", domain, strings.Join(names, ", "))
}
