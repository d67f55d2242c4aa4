// Package starter begins a game: it copies the starter project, and gives it a name and an app_id of its own.
package starter

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/prometeu-go/prometeu/internal/games"
	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

const settings = `{
  "name": %s,
  "version": "0.1.0",
  "app_id": %d,
  "assets": {
    "hero": {"tile": [16, 16]}
  }
}
`

// Create writes a project into a new or empty folder, given by its absolute path, and names it after the folder.
func Create(folder string) error {
	if err := CheckVacant(folder); err != nil {
		return err
	}
	name, err := json.Marshal(filepath.Base(folder))
	if err != nil {
		return err
	}
	if err := os.CopyFS(folder, games.Starter()); err != nil {
		return err
	}
	// 53 bits are the most that every JSON tool keeps exactly.
	appID := 1 + rand.Uint64N(1<<53-1)
	return os.WriteFile(filepath.Join(folder, project.SettingsFile), fmt.Appendf(nil, settings, name, appID), 0o666)
}

// CheckVacant refuses a folder that holds somebody's work.
func CheckVacant(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if !textfile.IsLitter(entry.Name()) {
			return fmt.Errorf("%s already holds %q; name a new or empty folder", folder, entry.Name())
		}
	}
	return nil
}
