package cart

import (
	"archive/zip"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"

	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// Write stores a cartridge: zipped if the path ends in .pmc, else as a folder.
// In a folder it touches only the cartridge's own files, and it refuses a
// folder that holds something and isn't a cartridge. One that was changed since
// it was signed is written unsigned.
func Write(cartridge *Cartridge, path string) error {
	if strings.EqualFold(filepath.Ext(path), Extension) {
		return ReplaceFile(path, 0o666, func(file io.Writer) error { return WriteArchive(cartridge, file) })
	}
	members, err := cartridge.members()
	if err != nil {
		return err
	}
	if err := checkReplaceable(path); err != nil {
		return err
	}
	for _, member := range members {
		err := ReplaceFile(filepath.Join(path, member.name), 0o666, func(file io.Writer) error {
			_, err := io.Copy(file, member.data)
			return err
		})
		if err != nil {
			return err
		}
	}
	for _, name := range Files() {
		if slices.ContainsFunc(members, func(written member) bool { return written.name == name }) {
			continue
		}
		if err := os.Remove(filepath.Join(path, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// WriteArchive writes a cartridge as a .pmc.
func WriteArchive(cartridge *Cartridge, destination io.Writer) error {
	members, err := cartridge.members()
	if err != nil {
		return err
	}
	writer := zip.NewWriter(destination)
	// This compressor passes over incompressible music many times faster than
	// the standard one, and its output doesn't change with the Go release.
	writer.RegisterCompressor(zip.Deflate, func(compressed io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(compressed, flate.DefaultCompression)
	})
	for _, member := range members {
		header := &zip.FileHeader{Name: member.name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		file, err := writer.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := io.Copy(file, member.data); err != nil {
			return err
		}
	}
	return writer.Close()
}

// ReplaceFile puts what write produces at a path, making its folders. The old
// file stands until the new one is whole.
func ReplaceFile(path string, permissions fs.FileMode, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s exists and is not a plain file; choose another output", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), ".prometeu-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err == nil {
		defer os.Remove(temporary)
		err = errors.Join(write(file), file.Close())
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == temporary {
		err = failure.Err
	}
	if err != nil {
		return fmt.Errorf("can't write %s: %w", path, err)
	}
	return nil
}

type member struct {
	name string
	data io.Reader
}

// members lists the files to write. The manifest is first, so that a folder
// left by an interrupted write is known for a cartridge and can be replaced.
func (c *Cartridge) members() ([]member, error) {
	manifest, err := c.Manifest.encode()
	if err != nil {
		return nil, err
	}
	if len(manifest) > maxManifestSize {
		return nil, overLimit(ManifestFile, maxManifestSize)
	}
	if int64(len(manifest)+len(c.Program)+len(c.Icon)+len(c.signature))+c.Pack().Size() > MaxSize {
		return nil, errTooLarge
	}
	members := []member{{ManifestFile, inMemory(manifest)}, {ProgramFile, inMemory(c.Program)}}
	if c.Pack().Size() > 0 {
		members = append(members, member{AssetsFile, c.Pack()})
	}
	if len(c.Icon) > 0 {
		members = append(members, member{IconFile, inMemory(c.Icon)})
	}
	if c.signature != nil {
		if _, err := verify(c.statement(), c.signature); err == nil {
			members = append(members, member{SignatureFile, inMemory(c.signature)})
		}
	}
	return members, nil
}

func checkReplaceable(path string) error {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; name a folder, or a file that ends in %s", path, Extension)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !textfile.IsLitter(entry.Name()) }) {
		return nil
	}
	if !Exists(path) {
		return fmt.Errorf("%s holds other files and is not a cartridge; choose an empty or a new folder", path)
	}
	return nil
}
