package conformance

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// These bound what a trace can put on the disk. A cartridge unpacks to no more.
const (
	maxScratchBytes = 1 << 30
	maxScratchFiles = 1 << 14
)

// workName is the file or folder, within the scratch folder, that the plugin is given.
const workName = "work"

// A scratch is a temporary folder that holds a recording's starting files.
type scratch struct {
	folder       string
	files, bytes int
}

func (s *scratch) make() (err error) {
	if s.folder == "" {
		s.folder, err = os.MkdirTemp("", "prometeu-scratch-")
	}
	return err
}

// add writes the file, folder or link of a record.
func (s *scratch) add(record wire.Record) error {
	name, content, err := record.File()
	if err != nil {
		return err
	}
	if !filepath.IsLocal(name) {
		return fmt.Errorf("the file name %.200q leads outside the scratch folder", name)
	}
	if s.files, s.bytes = s.files+1, s.bytes+len(content); s.files > maxScratchFiles || s.bytes > maxScratchBytes {
		return fmt.Errorf("the starting files are over the limit of %d files or %d MiB", maxScratchFiles, maxScratchBytes>>20)
	}
	if err := s.make(); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.folder)
	if err != nil {
		return err
	}
	defer root.Close()
	target := path.Join(workName, name)
	if _, base := path.Split(name); base == "" {
		return root.MkdirAll(target, 0o700)
	}
	if err := root.MkdirAll(path.Dir(target), 0o700); err != nil {
		return err
	}
	if record.Type == recordLink {
		return root.Symlink(string(content), target)
	}
	return root.WriteFile(target, content, 0o600)
}

// path gives the plugin's file or folder, which is an empty folder if no record made it.
func (s *scratch) path() (string, error) {
	if err := s.make(); err != nil {
		return "", err
	}
	work := filepath.Join(s.folder, workName)
	if err := os.Mkdir(work, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return work, nil
}

func (s *scratch) remove() {
	if s.folder != "" {
		_ = os.RemoveAll(s.folder) // what can't be removed is the system's to sweep
	}
	*s = scratch{}
}
