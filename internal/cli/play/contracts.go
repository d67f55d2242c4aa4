package play

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// ContractFiles is the value of --contract.
type ContractFiles []string

// Register adds the flag to a command.
func (files *ContractFiles) Register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(files), "contract", nil, "the contract `file` of a domain beyond the five (repeatable)")
}

// Load gives the five built-in contracts, then those of the files, and then those of installed plugins.
func (files ContractFiles) Load() ([]*contract.Contract, error) {
	contracts := contract.Builtins()
	for _, path := range files {
		added, err := ReadContract(path)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(contracts, func(c *contract.Contract) bool { return c.Domain == added.Domain }) {
			return nil, fmt.Errorf("%s: the domain %s has a contract already", path, added.Domain)
		}
		contracts = append(contracts, added)
	}
	for _, installed := range config.InstalledContracts() {
		if !slices.Contains(DomainNames(contracts), installed.Domain) {
			contracts = append(contracts, installed)
		}
	}
	return contracts, nil
}

// ReadContract reads and checks one contract file.
func ReadContract(path string) (*contract.Contract, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c := new(contract.Contract)
	if err := textfile.DecodeStrictJSON(path, data, c); err != nil {
		return nil, err
	}
	if err := c.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Find gives the contract of the domain that the user named.
func (files ContractFiles) Find(domain string) (*contract.Contract, error) {
	contracts, err := files.Load()
	if err != nil {
		return nil, err
	}
	var known []string
	for _, c := range contracts {
		if c.Domain == domain {
			return c, nil
		}
		known = append(known, c.Domain)
	}
	return nil, command.Usagef("there is no domain %q: name one of %s, or give its --contract", domain, strings.Join(known, ", "))
}
