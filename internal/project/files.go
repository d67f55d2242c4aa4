package project

import (
	"os"
	"path/filepath"

	"github.com/prometeu-go/prometeu/internal/project/layout"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// Files gives the files and folders that the game is made of, or would be if they existed, as of its last build.
func (p *Project) Files() []string {
	names := cart.Files()
	if p.Kind == Folder {
		names = append(layout.Members(), p.Sources...)
	} else if info, err := os.Stat(p.Path); err != nil || !info.IsDir() {
		return []string{p.Path}
	}
	for i, name := range names {
		names[i] = filepath.Join(p.Path, filepath.FromSlash(name))
	}
	return names
}

// BuiltFile gives the path of a game that is a cartridge already, or "".
func (p *Project) BuiltFile() string {
	if p.Kind == Cartridge {
		return p.Path
	}
	return ""
}
