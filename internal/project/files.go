package project

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// members names what every project reads in its folder.
func members() []string { return []string{SettingsFile, pbs.Frontend().SourceRoot, importer.Folder} }

// Holds reports whether a folder is a project, and a name in it is its settings, its sources or its assets.
func Holds(folder, name string) bool { return slices.Contains(members(), name) && Exists(folder) }

// Files gives the files and folders that the game is made of, or would be if they existed, as of its last build.
func (p *Project) Files() []string {
	names := cart.Files()
	if p.Kind == Folder {
		names = append(members(), p.Sources...)
	} else if info, err := os.Stat(p.Path); err != nil || !info.IsDir() {
		return []string{p.Path}
	}
	for i, name := range names {
		names[i] = filepath.Join(p.Path, filepath.FromSlash(name))
	}
	return names
}
