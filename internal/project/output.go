package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/internal/pbs"
)

// CheckOutput refuses an output that would replace one of the game's own files,
// or that the next build would take in as an asset.
func (p *Project) CheckOutput(output string) error {
	var inputs []string
	switch p.Kind {
	case LoneFile:
		inputs = []string{p.Path}
	case Folder:
		for _, name := range append([]string{SettingsFile, pbs.Frontend().SourceRoot, importer.Folder}, p.Sources...) {
			inputs = append(inputs, filepath.Join(p.Path, filepath.FromSlash(name)))
		}
	}
	place, err := filepath.Abs(output)
	if err != nil {
		return err
	}
	var around []os.FileInfo
	for previous := ""; place != previous; previous, place = place, filepath.Dir(place) {
		if info, err := os.Stat(place); err == nil {
			around = append(around, info)
		}
	}
	for _, input := range inputs {
		info, err := os.Stat(input)
		if err == nil && slices.ContainsFunc(around, func(each os.FileInfo) bool { return os.SameFile(each, info) }) {
			return fmt.Errorf("%s is among the game's own files (%s); choose an output elsewhere", output, input)
		}
	}
	return nil
}
