package cli

import (
	"maps"
	"os"
	"slices"

	"github.com/prometeu-go/prometeu/internal/cli/bundle"
	"github.com/prometeu-go/prometeu/internal/cli/exe"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/internal/runtimes"
)

// bundleNative writes a game as one executable.
func bundleNative(job *bundleJob) error {
	contents := bundle.Contents{Cartridge: job.cartridge, Files: map[string]string{}, Data: map[string][]byte{}}
	launcher, err := job.runtime.Program(runtimes.Launcher)
	if err != nil {
		return err
	}
	for _, name := range []string{runtimes.ProgramsFile, runtimes.NoticesFile} {
		if contents.Files[name], err = job.runtime.File(name); err != nil {
			return err
		}
	}
	if job.rewinds {
		contents.Data[bundle.Rewind] = nil
	}
	if err := carryPlugins(contents, job); err != nil {
		return err
	}
	if contents.Launcher, err = os.ReadFile(launcher); err == nil && job.runtime.Target.IsWindows() {
		contents.Launcher, err = exe.Brand(contents.Launcher, job.cartridge)
	}
	if err != nil {
		return err
	}
	job.guard.Inputs = slices.AppendSeq(slices.Concat(job.guard.Inputs, job.contracts, []string{launcher}), maps.Values(contents.Files))
	if err := job.approve(output.File{Path: job.out, Kind: output.Bundle}); err != nil {
		return err
	}
	for _, name := range job.runtime.Lacks() {
		job.cmd.PrintErrf("warning: the runtime for %s was built without %s, so this bundle's players get a fallback\n", job.runtime.Target, name)
	}
	return output.Write(job.out, 0o777, contents.Write)
}
