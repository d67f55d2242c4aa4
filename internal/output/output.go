// Package output is the one rule for every file and folder that a command writes:
//
//   - it never lands on an input, among a game's files, in a save folder or on another output;
//   - it replaces only a file of its own kind, or an empty one.
//
// Devices and pipes hold nothing to lose, so they are always legal. Files are compared by identity and not by name, so
// a link or a hard link changes nothing. A command checks all its outputs before it runs or writes anything.
package output

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/prometeu-go/prometeu/core/saves"
	"github.com/prometeu-go/prometeu/internal/project/layout"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// A File is one output. One with no path is passed over, as a flag that wasn't given.
type File struct {
	Path string
	Kind Kind
}

// A Game is a *project.Project. It is an interface because a bundled game checks its outputs too, and has no compiler.
type Game interface {
	Files() []string
	BuiltFile() string
}

// Guard lists what one command must not write on. Any of the paths may be empty or missing. The files of other games,
// and other data folders, need no listing: they are known by where they lie.
type Guard struct {
	// Inputs are the files that the command reads.
	Inputs []string
	// Game is the one that it builds or plays, if any. It must have been built, to know what its maps read.
	Game Game
	// DataDirs are the folders whose saves the user may be playing with.
	DataDirs []string
}

// Check refuses the first output that breaks the rule.
func (g Guard) Check(outputs ...File) error {
	outputs = slices.DeleteFunc(slices.Clone(outputs), func(file File) bool { return file.Path == "" })
	if len(outputs) == 0 {
		return nil
	}
	guarded := g.guardedFiles()
	var taken []place
	for _, file := range outputs {
		target := locate(file.Path)
		if target.isDevice() {
			continue
		}
		reason := guarded.conflict(target)
		if reason == "" && !target.isDescriptor {
			if slices.ContainsFunc(taken, target.isSame) {
				reason = "is named for two outputs"
			} else if reason = enclosingConflict(target); reason == "" {
				reason = file.Kind.conflict(target)
			}
		}
		if reason != "" {
			return fmt.Errorf("%s %s; choose another output", file.Path, reason)
		}
		taken = append(taken, target)
	}
	return nil
}

const (
	amongGameFiles = "is among the game's own files (%s)"
	inSaveFolder   = "is in a save folder (%s)"
)

func (g Guard) guardedFiles() (guarded guardedFiles) {
	if g.Game != nil {
		for _, path := range g.Game.Files() {
			guarded.addTree(path, fmt.Sprintf(amongGameFiles, path))
		}
		if path := g.Game.BuiltFile(); path != "" {
			guarded.addExact(path, "is the cartridge that is being read")
		}
	}
	for _, path := range g.Inputs {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			guarded.addExact(path, fmt.Sprintf("is an input of this command (%s)", path))
		}
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(g.DataDirs))) {
		for _, root := range (saves.Store{Dir: dir}).Roots() {
			guarded.addTree(root, fmt.Sprintf(inSaveFolder, root))
		}
	}
	return guarded
}

// enclosingConflict objects to a place in any project, cartridge folder or data folder, whether or not the command uses it.
func enclosingConflict(target place) string {
	for path := range ancestors(target.path) {
		parent, name := filepath.Dir(path), filepath.Base(path)
		switch {
		case layout.Holds(parent, name), slices.Contains(cart.Files(), name) && cart.Exists(parent):
			return fmt.Sprintf(amongGameFiles, path)
		case saves.IsRoot(path):
			return fmt.Sprintf(inSaveFolder, path)
		}
	}
	return ""
}
