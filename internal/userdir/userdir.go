// Package userdir names the folders where the console keeps one user's files.
//
// They follow the XDG variables where those are set, and otherwise the system's habits.
// It is apart from package config because a bundle's launcher needs it, and must stay small.
package userdir

import (
	"fmt"
	"os"
	"path/filepath"
)

// Data holds saves, the library and installed plugins. It may not exist yet, nor may Config and Cache.
func Data() (string, error) { return xdg("XDG_DATA_HOME", ".local/share") }

// Config holds the config file and the author key.
func Config() (string, error) { return xdg("XDG_CONFIG_HOME", ".config") }

// Cache holds what can be made again.
func Cache() (string, error) { return xdg("XDG_CACHE_HOME", ".cache") }

// xdg is the console's folder under an XDG variable, or else in its usual place, which on Unix is under the home folder.
// The specification says that a relative value is to be ignored.
func xdg(variable, underHome string) (string, error) {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "prometeu"), nil
	}
	dir := ""
	if home, err := os.UserHomeDir(); err == nil {
		dir = filepath.Join(home, underHome, "prometeu")
	}
	if dir = usualPlace(variable, dir); !filepath.IsAbs(dir) {
		return "", fmt.Errorf("there is no folder for the console's files: set HOME or %s", variable)
	}
	return dir, nil
}

// Runtime makes the folder for the consoles' control sockets, which only this user can enter.
func Runtime() (string, error) {
	if runtime := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(runtime) {
		return makePrivate(filepath.Join(runtime, "prometeu"), "XDG_RUNTIME_DIR")
	}
	return makePrivate(filepath.Join(commonTempDir(), "prometeu-run"+userSuffix()), "XDG_RUNTIME_DIR")
}

// SpareCache makes a private folder among the temporary files, for when Cache can't be used.
func SpareCache() (string, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return makePrivate(filepath.Join(temp, "prometeu-cache"+userSuffix()), "XDG_CACHE_HOME")
}

func makePrivate(dir, variable string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	// In a shared folder, somebody else may have made it first.
	info, err := os.Lstat(dir)
	if err != nil {
		return "", err
	}
	if !info.IsDir() || !isPrivate(info) {
		return "", fmt.Errorf("%s must be a folder of your own with mode 0700; remove it, or set %s", dir, variable)
	}
	return dir, nil
}
