package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/prometeu-go/prometeu/internal/install"
)

// xdg is the console's folder under an XDG variable, or under its default in the
// home folder. The specification says that a relative value is to be ignored.
func xdg(variable, underHome string) (string, error) {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "prometeu"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil || !filepath.IsAbs(home) {
		return "", fmt.Errorf("there is no folder for the console's files: set HOME or %s", variable)
	}
	return filepath.Join(home, underHome, "prometeu"), nil
}

func inside(parent func() (string, error), name string) (string, error) {
	dir, err := parent()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, name), nil
}

func dataHome() (string, error)   { return xdg("XDG_DATA_HOME", ".local/share") }
func configHome() (string, error) { return xdg("XDG_CONFIG_HOME", ".config") }
func userFile() (string, error)   { return inside(configHome, "config.toml") }

// CacheDir holds what can be made again. It may not exist yet.
func CacheDir() (string, error) { return xdg("XDG_CACHE_HOME", ".cache") }

// Store is the user's installed plugins. --data-dir doesn't move it, since a
// folder that came with a game must not be able to supply a plugin and its grants.
func Store() (install.Store, error) {
	dir, err := inside(dataHome, "plugins")
	return install.Store(dir), err
}

// RuntimeDir makes the folder for the consoles' control sockets, which only this user can enter.
func RuntimeDir() (string, error) {
	dir := filepath.Join(commonTempDir(), "prometeu-run-"+strconv.Itoa(os.Getuid()))
	if runtime := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(runtime) {
		dir = filepath.Join(runtime, "prometeu")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	// In a shared folder, somebody else may have made it first.
	info, err := os.Lstat(dir)
	if err != nil {
		return "", err
	}
	if !info.IsDir() || !isPrivate(info) {
		return "", fmt.Errorf("%s must be a folder of your own with mode 0700; remove it, or set XDG_RUNTIME_DIR", dir)
	}
	return dir, nil
}
