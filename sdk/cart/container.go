package cart

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// container is a folder or an archive that has passed its checks.
type container interface {
	// open returns a file and its size, fs.ErrNotExist, or an error if it is over limit bytes.
	open(name string, limit int64) (io.ReadCloser, int64, error)
}

func readFile(files container, name string, limit int64) ([]byte, error) {
	contents, size, err := files.open(name, limit)
	if err != nil {
		return nil, err
	}
	defer contents.Close()
	return readWhole(name, contents, size)
}

func readWhole(name string, contents io.Reader, size int64) ([]byte, error) {
	data := make([]byte, size)
	_, err := io.ReadFull(contents, data)
	if err == nil {
		// Reading on to the end checks an archive's checksum and the stated size.
		_, err = io.Copy(io.Discard, contents)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	return data, nil
}

// within opens the container at a path for use, and names the path in errors.
func within[T any](location string, use func(container) (T, error)) (result T, err error) {
	info, err := os.Stat(location)
	if err != nil {
		return result, err
	}
	var files container
	switch {
	case info.IsDir():
		files, err = openFolder(location)
	case info.Mode().IsRegular():
		var file *os.File
		if file, err = os.Open(location); err != nil {
			return result, err
		}
		defer file.Close()
		files, err = openArchive(file, info.Size())
	default:
		err = errors.New("not a cartridge: neither a folder nor a file")
	}
	if err == nil {
		result, err = use(files)
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w", location, err)
	}
	return result, nil
}

// ReadArchive reads a .pmc that is not a file of its own.
func ReadArchive(source io.ReaderAt, size int64) (*Cartridge, error) {
	files, err := openArchive(source, size)
	if err != nil {
		return nil, err
	}
	return read(files)
}

type folder string

func openFolder(location string) (folder, error) {
	total := int64(0)
	for _, name := range Files() {
		info, err := os.Lstat(filepath.Join(location, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return "", err
		}
		if !info.Mode().IsRegular() {
			return "", notPlain(name)
		}
		if total += info.Size(); total > MaxSize {
			return "", errTooLarge
		}
	}
	return folder(location), nil
}

func (f folder) open(name string, limit int64) (io.ReadCloser, int64, error) {
	location := filepath.Join(string(f), name)
	info, err := os.Stat(location)
	if err != nil {
		return nil, 0, err
	} else if info.Size() > limit {
		return nil, 0, overLimit(name, limit)
	}
	file, err := os.Open(location)
	return file, info.Size(), err
}

type archive struct {
	files map[string]*zip.File
	root  string // the folder inside the archive that has the manifest
}

func openArchive(source io.ReaderAt, size int64) (*archive, error) {
	reader, err := zip.NewReader(source, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("not a cartridge, or only part of one: %w", err)
	}
	if runtime.GOOS != "js" { // It is faster than the standard one, but a browser would download both.
		reader.RegisterDecompressor(zip.Deflate, flate.NewReader)
	}
	result := &archive{files: map[string]*zip.File{}}
	var roots []string
	total := uint64(0)
	for _, file := range reader.File {
		name := strings.ReplaceAll(file.Name, `\`, "/")
		parts := strings.Split(name, "/")
		if path.IsAbs(name) || slices.Contains(parts, "..") {
			return nil, fmt.Errorf("the entry %q leads outside the cartridge", file.Name)
		}
		if file.Mode().IsDir() {
			continue
		}
		if !file.Mode().IsRegular() {
			return nil, notPlain(file.Name)
		}
		if total += min(file.UncompressedSize64, MaxSize+1); total > MaxSize {
			return nil, errTooLarge
		}
		name = path.Clean(name)
		if result.files[name] != nil {
			return nil, fmt.Errorf("the entry %q is there twice", file.Name)
		}
		result.files[name] = file
		if root, base := path.Split(name); base == ManifestFile && !textfile.IsLitter(strings.TrimSuffix(root, "/")) {
			roots = append(roots, root)
		}
	}
	// Zipping a cartridge's folder, and not its contents, is as good.
	if len(roots) == 1 {
		result.root = roots[0]
	}
	return result, nil
}

func (a *archive) open(name string, limit int64) (io.ReadCloser, int64, error) {
	file := a.files[a.root+name]
	if file == nil {
		return nil, 0, fs.ErrNotExist
	}
	if file.UncompressedSize64 > uint64(limit) {
		return nil, 0, overLimit(name, limit)
	}
	contents, err := file.Open()
	if err != nil {
		return nil, 0, fmt.Errorf("%s is damaged: %w", name, err)
	}
	return contents, int64(file.UncompressedSize64), nil
}

func notPlain(name string) error {
	return fmt.Errorf("%q is a link or a special file, and a cartridge holds only plain files", name)
}

func overLimit(name string, limit int64) error {
	return fmt.Errorf("%s is over the limit of %d MiB", name, limit>>20)
}
