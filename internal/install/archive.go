package install

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Archive is an open package whose manifest and checksums are in order.
type Archive struct {
	*Manifest
	// Author is the public key that signed it, or "".
	Author                  string
	manifestText, signature []byte
	zip                     *zip.ReadCloser
}

// Open checks a whole package, so that nobody is asked about one that can't be installed.
func Open(location string) (*Archive, error) {
	if info, err := os.Stat(location); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plugin package; prometeu plugin pack makes one", location)
	}
	reader, err := zip.OpenReader(location)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("%s is not a plugin package, or only part of one: %w", location, err)
	}
	archive := &Archive{zip: reader}
	if err := archive.verify(); err != nil {
		reader.Close()
		return nil, fmt.Errorf("%s: %w", location, err)
	}
	return archive, nil
}

// Close closes the file.
func (a *Archive) Close() error { return a.zip.Close() }

func (a *Archive) verify() error {
	entry, err := a.zip.Open(manifestName)
	if err != nil {
		return fmt.Errorf("not a plugin package: %w", err)
	}
	defer entry.Close()
	if a.manifestText, err = io.ReadAll(io.LimitReader(entry, maxManifestBytes+1)); err != nil {
		return fmt.Errorf("%s is damaged: %w", manifestName, err)
	}
	if len(a.manifestText) > maxManifestBytes {
		return fmt.Errorf("%s is over the limit of %d MiB", manifestName, maxManifestBytes>>20)
	}
	if err := a.verifySignature(); err != nil {
		return err
	}
	if a.Manifest, err = parseManifest(a.manifestText); err != nil {
		return err
	}
	if a.Platform != AnyPlatform && a.Platform != ThisPlatform {
		return fmt.Errorf("the package is for %s, and this machine is %s", a.Platform, ThisPlatform)
	}
	for name := range a.Files {
		if err := a.copyFile(io.Discard, name); err != nil {
			return err
		}
	}
	return nil
}

func (a *Archive) verifySignature() error {
	entry, err := a.zip.Open(signatureName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return errBadSignature
	}
	defer entry.Close()
	if a.signature, err = io.ReadAll(io.LimitReader(entry, maxManifestBytes)); err != nil {
		return errBadSignature
	}
	a.Author, err = authorOf(a.manifestText, a.signature)
	return err
}

// copyFile reads no more than the manifest promised, whatever the archive claims.
func (a *Archive) copyFile(to io.Writer, name string) error {
	entry, err := a.zip.Open(path.Join(filesFolder, name))
	if err != nil {
		return fmt.Errorf("the package is damaged: %w", err)
	}
	defer entry.Close()
	found, err := digest(to, io.LimitReader(entry, a.Files[name].Size+1))
	if err != nil {
		return fmt.Errorf("can't unpack %s: %w", name, err)
	}
	if !found.sameBytes(a.Files[name]) {
		return fmt.Errorf("the package is damaged: %s doesn't match its checksum", name)
	}
	return nil
}

// unpack writes the listed files, as plain files, and nothing else that the archive may hold.
func (a *Archive) unpack(dir string) error {
	for name, listed := range a.Files {
		target, mode := filepath.Join(dir, filesFolder, name), fs.FileMode(0o644)
		if listed.Executable {
			mode = 0o755
		}
		if err := create(target, mode, func(file io.Writer) error { return a.copyFile(file, name) }); err != nil {
			return err
		}
	}
	if a.signature != nil {
		if err := os.WriteFile(filepath.Join(dir, signatureName), a.signature, 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, manifestName), a.manifestText, 0o644)
}

func create(target string, mode fs.FileMode, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
