package saves

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// An Entry is one game's saves.
type Entry struct {
	Name string `json:"name"`
	// Owner is zero if no game has opened the folder since owners were first recorded, or if there is a Problem.
	Owner
	Problem string `json:"problem,omitempty"`
	// Paths are its folders: the one under saves/, and one for each added domain. Bytes counts their files.
	Paths []string `json:"paths"`
	Bytes int64    `json:"bytes"`
}

// List gives every name that has a folder or an owner, in order.
func (s Store) List() ([]Entry, error) {
	domains, domainsErr := folders(filepath.Join(s.Dir, domainsDir))
	owned, ownersErr := folders(filepath.Join(s.Dir, ownersDir))
	errs := []error{domainsErr, ownersErr}
	paths := map[string][]string{}
	for _, path := range owned {
		paths[filepath.Base(path)] = []string{}
	}
	for _, root := range append([]string{filepath.Join(s.Dir, savesDir)}, domains...) {
		games, err := folders(root)
		errs = append(errs, err)
		for _, path := range games {
			paths[filepath.Base(path)] = append(paths[filepath.Base(path)], path)
		}
	}
	entries := []Entry{}
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		owner, err := s.readOwner(name)
		entry := Entry{Name: name, Owner: owner, Paths: paths[name]}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			entry.Problem = err.Error()
		}
		for _, path := range entry.Paths {
			entry.Bytes += sizeOf(path)
		}
		entries = append(entries, entry)
	}
	return entries, errors.Join(errs...)
}

// Roots gives the folders that hold every game's saves, and their owners.
func (s Store) Roots() []string {
	return []string{filepath.Join(s.Dir, savesDir), filepath.Join(s.Dir, domainsDir), filepath.Join(s.Dir, ownersDir)}
}

// IsRoot tells whether a folder is one of the Roots of any data folder that a game has saved in.
func IsRoot(path string) bool {
	store := Store{Dir: filepath.Dir(path)}
	if !slices.Contains(store.Roots(), path) {
		return false
	}
	owned, _ := folders(filepath.Join(store.Dir, ownersDir))
	return slices.ContainsFunc(owned, func(folder string) bool {
		_, err := store.readOwner(filepath.Base(folder))
		return err == nil
	})
}

// folders gives the paths of the folders in one that may be missing.
func folders(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.IsDir() && !textfile.IsLitter(entry.Name()) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// sizeOf counts what it can read: a running game may be changing the folder.
func sizeOf(dir string) (size int64) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
