// Package layout knows a project's files by where they lie, for a program that must keep off them and has no compiler.
package layout

import (
	"os"
	"path/filepath"
	"slices"
)

const settingsFile = "prometeu.json"

// Members names what every project reads in its folder: its settings, its sources and its assets.
func Members() []string { return []string{settingsFile, "src", "assets"} }

// IsProject reports whether a folder is a project.
func IsProject(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, settingsFile))
	return err == nil
}

// Holds reports whether a folder is a project, and a name in it is one of its Members.
func Holds(folder, name string) bool { return slices.Contains(Members(), name) && IsProject(folder) }
