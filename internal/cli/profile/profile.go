// Package profile writes what the VM has sampled: as a file for go tool pprof, or as a few lines.
package profile

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm"
	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Write names the game's files from a folder, so that pprof can list them from anywhere.
func Write(out io.Writer, samples []vm.Sample, folder string) error {
	p := &pprof.Profile{
		DefaultSampleType: "cycles", Mapping: []*pprof.Mapping{{ID: 1, File: "game", HasFunctions: true, HasFilenames: true,
			HasLineNumbers: true}},
		SampleType: []*pprof.ValueType{{Type: "cycles", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"},
			{Type: "alloc_objects", Unit: "count"}},
	}
	functions, locations := map[fault.Site]*pprof.Function{}, map[fault.Site]*pprof.Location{}
	locate := func(site fault.Site) *pprof.Location {
		named := fault.Site{Function: site.Function, File: site.File}
		if functions[named] == nil {
			// With no SystemName, pprof doesn't take a generic's name for C++ and cut it.
			functions[named] = &pprof.Function{ID: uint64(len(functions) + 1), Name: site.Function, Filename: site.File}
			if p.Function = append(p.Function, functions[named]); site.File != "" && site.File[0] != '@' {
				functions[named].Filename = filepath.Join(folder, site.File)
			}
		}
		if locations[site] == nil {
			locations[site] = &pprof.Location{ID: uint64(len(locations) + 1), Mapping: p.Mapping[0],
				Line: []pprof.Line{{Function: functions[named], Line: int64(site.Line)}}}
			p.Location = append(p.Location, locations[site])
		}
		return locations[site]
	}
	// What each rounding leaves goes to the next sample, so that the totals stay right.
	var owed [3]float64
	for _, sample := range samples {
		written := &pprof.Sample{}
		for i, value := range [...]float64{sample.Cycles, sample.Bytes, sample.Objects} {
			whole := math.Floor(value + owed[i])
			written.Value, owed[i] = append(written.Value, int64(whole)), value+owed[i]-whole
		}
		for _, site := range sample.Stack {
			written.Location = append(written.Location, locate(site))
		}
		p.Sample = append(p.Sample, written)
	}
	zipped := gzip.NewWriter(out)
	zipped.Comment = output.ProfileMark
	return cmp.Or(p.Compact().WriteUncompressed(zipped), zipped.Close())
}

// Top lists the functions that spent the most cycles themselves, and those that allocated the most.
func Top(samples []vm.Sample) string {
	return top("cycles", samples, func(s vm.Sample) float64 { return s.Cycles }) +
		top("allocated bytes", samples, func(s vm.Sample) float64 { return s.Bytes })
}

func top(what string, samples []vm.Sample, measure func(vm.Sample) float64) string {
	const few = 5
	spent, total := map[string]float64{}, 0.0
	for _, sample := range samples {
		if value := measure(sample); value > 0 && len(sample.Stack) > 0 {
			name := sample.Stack[0].Function
			if file := sample.Stack[0].File; file != "" {
				name += " (" + file + ")"
			}
			spent[name], total = spent[name]+value, total+value
		}
	}
	if total == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "The most %s, of %.0f:\n", what, total)
	mostFirst := func(a, b string) int { return cmp.Or(cmp.Compare(spent[b], spent[a]), cmp.Compare(a, b)) }
	names := slices.SortedFunc(maps.Keys(spent), mostFirst)
	for _, name := range names[:min(len(names), few)] {
		fmt.Fprintf(&text, "  %5.1f%%  %s\n", 100*spent[name]/total, wire.PrintableLine(name))
	}
	return text.String()
}
