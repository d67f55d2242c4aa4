package config

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/internal/install"
)

// settingsFor gives a domain's settings to a plugin with these grants. A plugin runs in a folder of its own, so a
// setting that is the relative path of something granted is made absolute. Any other text stays as it is.
func (d Domain) settingsFor(grants []sandbox.Grant) map[string]string {
	settings := map[string]string{}
	for key, value := range d.Settings {
		text := string(value)
		settings[key] = text
		path, err := install.Absolute(d.SettingDirs[key], text)
		if err != nil || text == "" || filepath.IsAbs(text) {
			continue
		}
		for _, grant := range grants {
			if grant.IsPath() && namesGranted(text, path, grant) {
				settings[key] = path
			}
		}
	}
	return settings
}

// namesGranted tells whether a setting's text, which as a path would be path, means something that a grant covers.
func namesGranted(text, path string, grant sandbox.Grant) bool {
	inside, err := filepath.Rel(grant.Value, path)
	switch {
	case err != nil || !filepath.IsLocal(inside):
		return false
	case inside == ".":
		return true
	// A grant of the current folder covers every word and number, so the text must also look like a path, and be one.
	case exists(path):
		return isPath(text) || strings.Contains(text, ".")
	}
	parent := filepath.Dir(path)
	return grant.Kind == sandbox.Write && isPath(text) && (parent == grant.Value || exists(parent))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
