package config

import (
	"path/filepath"

	"github.com/prometeu-go/prometeu/internal/install"
	"github.com/prometeu-go/prometeu/internal/userdir"
)

func inside(parent func() (string, error), name string) (string, error) {
	dir, err := parent()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, name), nil
}

func userFile() (string, error) { return inside(userdir.Config, "config.toml") }

// Store is the user's installed plugins. --data-dir doesn't move it, since a
// folder that came with a game must not be able to supply a plugin and its grants.
func Store() (install.Store, error) {
	dir, err := inside(userdir.Data, "plugins")
	return install.Store(dir), err
}
