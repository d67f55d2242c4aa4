package play

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/output"
)

// Outputs lists the files that the flags have a run write.
func (r *Run) Outputs() []output.File {
	files := r.Options.Files
	outputs := []output.File{
		{Path: files.Screenshot, Kind: output.PNG}, {Path: files.Hashes, Kind: output.Hashes}, {Path: files.WAV, Kind: output.WAV},
		{Path: files.GIF, Kind: output.GIF}, {Path: files.Report, Kind: output.Report}, {Path: files.Record, Kind: output.Replay},
	}
	for _, domain := range slices.Sorted(maps.Keys(files.Traces)) {
		outputs = append(outputs, output.File{Path: files.Traces[domain], Kind: output.Trace})
	}
	for _, due := range r.Options.States {
		outputs = append(outputs, output.File{Path: due.Path, Kind: output.State})
	}
	// A Trap in live play leaves its replay beside the report.
	if files.Report != "" && !r.Options.Headless && files.Replay == "" && !output.IsStream(files.Report) {
		beside := strings.TrimSuffix(files.Report, filepath.Ext(files.Report)) + ".replay"
		if !output.SamePlace(beside, files.Record) {
			outputs = append(outputs, output.File{Path: beside, Kind: output.Replay})
		}
	}
	return outputs
}

// guardFor lists all that a run and its plugins read, but for the game.
func (r *Run) guardFor(contracts ContractFiles) output.Guard {
	inputs := slices.Concat([]string{r.Options.Files.Replay, r.Options.Files.Input}, contracts, r.config.Files)
	plugins := slices.AppendSeq(slices.Concat(r.Stages["gfx"], r.Stages["audio"]), maps.Values(r.Chosen))
	for _, plugin := range plugins {
		for _, grant := range plugin.Grants {
			if grant.Kind == sandbox.Read {
				inputs = append(inputs, grant.Value)
			}
		}
	}
	guard := NewGuard(inputs...)
	guard.DataDirs = append(guard.DataDirs, r.config.DataDirs()...)
	return guard
}

// NewGuard keeps a command's outputs off these inputs and off the user's saves.
func NewGuard(inputs ...string) output.Guard {
	guard := output.Guard{Inputs: inputs}
	// A config that can't be read is for the commands that need it to report.
	if usual, err := config.Load(config.Options{}); err == nil {
		guard.DataDirs = usual.DataDirs()
	}
	return guard
}
