package project

import (
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/internal/pbs"
)

// A Catalog follows a project's assets for an editor, which asks at every keystroke.
type Catalog struct {
	files    fs.FS
	importer importer.Importer
	// stamp sums up the files that assets were made from.
	stamp  string
	assets []pbs.Asset
}

// NewCatalog reads nothing yet.
func NewCatalog(folder string) *Catalog {
	return &Catalog{files: os.DirFS(folder), importer: importer.Importer{Cache: cacheFolder(folder)}}
}

// Assets imports again if a file has changed. What is wrong in those is for a build to report.
func (c *Catalog) Assets() []pbs.Asset {
	var stamp strings.Builder
	for _, root := range []string{SettingsFile, "assets"} {
		_ = fs.WalkDir(c.files, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil
			}
			if info, err := entry.Info(); err == nil {
				fmt.Fprintln(&stamp, name, info.Size(), info.ModTime().UnixNano())
			}
			return nil
		})
	}
	if stamp.String() != c.stamp {
		c.stamp = stamp.String()
		if chosen, err := readSettings(c.files); err == nil {
			imported, _ := c.importer.Import(c.files, chosen.Assets)
			c.assets = imported.Assets
		}
	}
	return c.assets
}
