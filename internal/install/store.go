package install

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// Store is a folder of installed plugins, each in DOMAIN/NAME.
type Store string

// ErrNotInstalled is the error for a plugin that a store lacks.
var ErrNotInstalled = errors.New("is not installed")

// Installed is a plugin in a store.
type Installed struct {
	*Manifest
	// Author is the public key that signed it, or "".
	Author string
	dir    string
}

// Install adds a package with all the grants that it asks for, in place of any of its name.
func (s Store) Install(archive *Archive) error {
	target := filepath.Join(string(s), archive.Domain, archive.Name)
	return s.withWorkFolder(func(work string) error {
		fresh, old := filepath.Join(work, "new"), filepath.Join(work, "old")
		if err := archive.unpack(fresh); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		if err := os.Rename(target, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		err := os.Rename(fresh, target)
		if err != nil {
			_ = os.Rename(old, target) // there may have been none
		}
		return err
	})
}

// Remove uninstalls a plugin, even a damaged one.
func (s Store) Remove(domain, name string) error {
	dir, err := s.locate(domain, name)
	if err != nil {
		return err
	}
	return s.withWorkFolder(func(work string) error { return os.Rename(dir, filepath.Join(work, "old")) })
}

// withWorkFolder lends a hidden folder on the store's own disk, from which a rename is atomic.
func (s Store) withWorkFolder(use func(work string) error) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	work, err := os.MkdirTemp(string(s), ".work-")
	if err != nil {
		return err
	}
	return errors.Join(use(work), os.RemoveAll(work))
}

// Domains lists the domains that have had plugins.
func (s Store) Domains() []string { return folderNames(string(s)) }

// Names lists a domain's plugins.
func (s Store) Names(domain string) []string { return folderNames(filepath.Join(string(s), domain)) }

func folderNames(dir string) []string {
	entries, _ := os.ReadDir(dir) // there is no folder until the first install
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && isName(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (s Store) locate(domain, name string) (string, error) {
	if !isName(domain) || !slices.Contains(s.Names(domain), name) {
		return "", fmt.Errorf("the %s plugin %q %w", domain, name, ErrNotInstalled)
	}
	return filepath.Join(string(s), domain, name), nil
}

// Find reads an installed plugin's manifest.
func (s Store) Find(domain, name string) (*Installed, error) {
	dir, err := s.locate(domain, name)
	if err != nil {
		return nil, err
	}
	return readInstalled(dir)
}

func readInstalled(dir string) (*Installed, error) {
	installed := &Installed{dir: dir}
	data, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err == nil {
		installed.Manifest, err = parseManifest(data)
	}
	if signature, unsigned := os.ReadFile(filepath.Join(dir, signatureName)); err == nil && unsigned == nil {
		installed.Author, err = authorOf(data, signature)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); install it again", dir, err)
	}
	return installed, nil
}

// Program is the plugin with what it was granted, and with its own folder to read.
func (i *Installed) Program() (sandbox.Program, error) {
	files := filepath.Join(i.dir, filesFolder)
	grants, err := i.LocalGrants()
	return sandbox.Program{
		Name:   i.Name,
		Path:   filepath.Join(files, i.Executable),
		Grants: append(grants, sandbox.Grant{Kind: sandbox.Read, Value: files}),
		Verify: i.Verify,
	}, err
}

// Draft gives the plugin as a package again, unsigned.
func (i *Installed) Draft() *Draft {
	draft := &Draft{Manifest: *i.Manifest, sources: map[string]string{}}
	for name := range i.Files {
		draft.sources[name] = filepath.Join(i.dir, filesFolder, name)
	}
	return draft
}

// LocalGrants are the manifest's grants, with ~ as this user's home.
func (m *Manifest) LocalGrants() (grants []sandbox.Grant, err error) {
	for _, grant := range m.Grants {
		if grant.IsPath() {
			if grant.Value, err = Absolute("/", grant.Value); err != nil {
				return nil, err
			}
		}
		grants = append(grants, grant)
	}
	return grants, nil
}

// Verify refuses a plugin if any of its files has been changed, removed or added.
func (i *Installed) Verify() error {
	files := filepath.Join(i.dir, filesFolder)
	refuse := func(name, what string) error {
		// A running console holds the manifest, and the grants, that it started with.
		if now, err := readInstalled(i.dir); err == nil && !maps.Equal(now.Files, i.Files) {
			return fmt.Errorf("%s has been installed anew since this console chose it; swap to it", i.Name)
		}
		return fmt.Errorf("%s %s since %s was installed; install it again", filepath.Join(files, name), what, i.Name)
	}
	for name, listed := range i.Files {
		location := filepath.Join(files, name)
		if info, err := os.Lstat(location); errors.Is(err, fs.ErrNotExist) {
			return refuse(name, "has been removed")
		} else if err == nil && !info.Mode().IsRegular() {
			return refuse(name, "has changed")
		}
		if found, err := digestFile(io.Discard, location); err != nil {
			return err
		} else if !found.sameBytes(listed) {
			return refuse(name, "has changed its checksum")
		}
	}
	// An added file could be a module or a library that takes the place of a real one.
	return fs.WalkDir(os.DirFS(files), ".", func(name string, entry fs.DirEntry, err error) error {
		if _, listed := i.Files[name]; err == nil && !listed && !entry.IsDir() && !textfile.IsLitter(entry.Name()) {
			return refuse(name, "has been added")
		}
		return err
	})
}
