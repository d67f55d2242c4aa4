package install

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"aead.dev/minisign"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// Draft is a package that has been listed and checked, and not yet written.
type Draft struct {
	Manifest
	// Key, if set, signs the package.
	Key     *minisign.PrivateKey
	sources map[string]string // where each file is now
}

// NewDraft completes a manifest from a program, and other files or folders to
// put beside it. An empty platform is this machine's, or any for a script.
func NewDraft(manifest Manifest, program string, others []string) (*Draft, error) {
	manifest.Format, manifest.Executable, manifest.Files = 1, cmp.Or(manifest.Executable, filepath.Base(program)), map[string]File{}
	if manifest.Contract != nil {
		manifest.Format = formatVersion
	}
	manifest.Grants = append([]sandbox.Grant{}, manifest.Grants...)
	draft := &Draft{Manifest: manifest, sources: map[string]string{}}
	if err := draft.addFile(manifest.Executable, program); err != nil {
		return nil, err
	}
	if !draft.Files[manifest.Executable].Executable {
		return nil, fmt.Errorf("%s is not executable", program)
	}
	if draft.Platform == "" {
		draft.Platform = platformOf(program)
	}
	for _, other := range others {
		if err := draft.addTree(other); err != nil {
			return nil, err
		}
	}
	return draft, draft.check()
}

func platformOf(program string) string {
	var start [2]byte
	if file, err := os.Open(program); err == nil {
		defer file.Close()
		if _, err := io.ReadFull(file, start[:]); err == nil && string(start[:]) == "#!" {
			return AnyPlatform
		}
	}
	return ThisPlatform
}

// addTree adds a file, or a folder under its own name.
func (d *Draft) addTree(source string) error {
	source, err := filepath.Abs(source)
	if err != nil {
		return err
	}
	if info, err := os.Stat(source); err != nil || !info.IsDir() {
		return d.addFile(filepath.Base(source), source)
	}
	return fs.WalkDir(os.DirFS(source), ".", func(name string, entry fs.DirEntry, err error) error {
		litter := err == nil && name != "." && (textfile.IsLitter(entry.Name()) || entry.Name() == "__pycache__")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", source, err)
		case litter && entry.IsDir():
			return fs.SkipDir
		case litter || entry.IsDir():
			return nil
		case entry.Type()&fs.ModeSymlink != 0: // it could put any of the author's files in the package
			return fmt.Errorf("%s is a link, and a package holds only plain files", filepath.Join(source, name))
		}
		return d.addFile(path.Join(filepath.Base(source), name), filepath.Join(source, name))
	})
}

func (d *Draft) addFile(name, source string) error {
	info, err := os.Stat(source)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file", source)
	case d.sources[name] != "":
		return fmt.Errorf("%s and %s would both be %s in the package", d.sources[name], source, name)
	case len(d.Files) == maxFiles:
		return errTooMany
	case info.Size() > maxBytes:
		return errTooLarge
	}
	file, err := digestFile(io.Discard, source)
	file.Executable = info.Mode()&0o100 != 0 || filepath.Ext(name) == ".exe"
	d.Files[name], d.sources[name] = file, source
	return err
}

// digest copies a file's bytes, and gives their size and checksum.
func digest(to io.Writer, from io.Reader) (File, error) {
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(to, hash), from)
	return File{Size: size, SHA256: hex.EncodeToString(hash.Sum(nil))}, err
}

func digestFile(to io.Writer, path string) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	return digest(to, file)
}

func (f File) sameBytes(other File) bool { return f.Size == other.Size && f.SHA256 == other.SHA256 }

// Source gives the path of one of the package's files.
func (d *Draft) Source(name string) string { return d.sources[name] }

// Sources lists the files that go into the package.
func (d *Draft) Sources() []string { return slices.Sorted(maps.Values(d.sources)) }

// Write makes the archive. The same files always give the same bytes.
func (d *Draft) Write(file io.Writer) error {
	manifest, err := json.MarshalIndent(d.Manifest, "", "  ")
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	entry, err := archive.Create(manifestName)
	if err != nil {
		return err
	}
	manifest = append(manifest, '\n')
	if _, err = entry.Write(manifest); err == nil && d.Key != nil {
		if entry, err = archive.Create(signatureName); err == nil {
			_, err = entry.Write(sign(*d.Key, manifest))
		}
	}
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(d.Files)) {
		if entry, err = archive.Create(path.Join(filesFolder, name)); err != nil {
			return err
		}
		if written, err := digestFile(entry, d.sources[name]); err != nil {
			return err
		} else if !written.sameBytes(d.Files[name]) {
			return fmt.Errorf("%s changed while it was being packed", d.sources[name])
		}
	}
	return archive.Close()
}

// IsPackage tells whether an archive is laid out as a package, sound or not.
func IsPackage(archive *zip.Reader) bool {
	isForeign := func(file *zip.File) bool {
		return file.Name != manifestName && file.Name != signatureName && !strings.HasPrefix(file.Name, filesFolder+"/")
	}
	_, err := fs.Stat(archive, manifestName)
	return err == nil && !slices.ContainsFunc(archive.File, isForeign)
}
