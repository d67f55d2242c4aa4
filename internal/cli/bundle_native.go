package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/prometeu-go/prometeu/internal/cli/bundle"
	"github.com/prometeu-go/prometeu/internal/cli/command"
	"github.com/prometeu-go/prometeu/internal/cli/exe"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/internal/runtimes"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// bundleNative writes a game as one executable.
func bundleNative(job *bundleJob) error {
	contents := bundle.Contents{Cartridge: job.cartridge, Files: map[string]string{}}
	launcher, err := job.runtime.Program(runtimes.Launcher)
	if err != nil {
		return err
	}
	for _, name := range []string{runtimes.ProgramsFile, runtimes.NoticesFile} {
		if contents.Files[name], err = job.runtime.File(name); err != nil {
			return err
		}
	}
	if err := carryDomains(contents, job); err != nil {
		return err
	}
	if contents.Launcher, err = os.ReadFile(launcher); err == nil && job.runtime.Target.IsWindows() {
		contents.Launcher, err = exe.Brand(contents.Launcher, job.cartridge)
	}
	if err != nil {
		return err
	}
	job.guard.Inputs = slices.AppendSeq(append(job.guard.Inputs, launcher), maps.Values(contents.Files))
	if err := job.approve(output.File{Path: job.out, Kind: output.Bundle}); err != nil {
		return err
	}
	for _, name := range job.runtime.Lacks() {
		job.cmd.PrintErrf("warning: the runtime for %s was built without %s, so this bundle's players get a fallback\n", job.runtime.Target, name)
	}
	return output.Write(job.out, 0o777, contents.Write)
}

// carryDomains adds the contract and the plugin of each domain beyond the five.
func carryDomains(contents bundle.Contents, job *bundleJob) error {
	contractPaths, plugins, target := job.contracts, job.plugins, job.runtime.Target
	contracts, err := contractPaths.Load()
	if err != nil {
		return err
	}
	domains := play.DomainNames(contracts[len(contract.Domains):])
	var faults []error
	for _, domain := range slices.Sorted(maps.Keys(plugins)) {
		if !slices.Contains(domains, domain) {
			faults = append(faults, command.Usagef("--use names %q, but is only for a domain that --contract adds; players choose the other plugins", domain))
		}
	}
	for _, domain := range contents.Cartridge.Manifest.Capabilities {
		if !slices.Contains(domains, domain) && contract.Builtin(domain) == nil {
			faults = append(faults, fmt.Errorf("the game uses the domain %q; pass its --contract, and --use %[1]s=FILE", domain))
		}
	}
	for i, domain := range domains {
		if plugins[domain] == "" {
			faults = append(faults, command.Usagef("name the executable to carry for %s, with --use %[1]s=FILE", domain))
		} else if isForWindows, err := exe.Is(plugins[domain]); err != nil {
			faults = append(faults, err)
		} else if isForWindows != target.IsWindows() {
			faults = append(faults, fmt.Errorf("%s is not a program for %s; build the %s plugin for that target", plugins[domain], target, domain))
		}
		contents.Files[path.Join(bundle.Contracts, domain)] = contractPaths[i]
		contents.Files[path.Join(bundle.Plugins, target.Executable(domain))] = plugins[domain]
	}
	return errors.Join(faults...)
}
