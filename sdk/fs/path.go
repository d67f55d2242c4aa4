package fs

import (
	"io/fs"
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxPathBytes = 1024
	maxPartBytes = 255
	maxParts     = 16
	tempPrefix   = ".prometeu-"
)

// CleanPath returns a game's path in its shortest form, and whether the contract allows it.
// The top folder, which only List takes, is ".".
func CleanPath(name string) (clean string, legal bool) {
	if len(name) > maxPathBytes || !utf8.ValidString(name) || strings.ContainsRune(name, '\\') || strings.ContainsFunc(name, unicode.IsControl) {
		return "", false
	}
	clean = path.Clean(name)
	for part := range strings.SplitSeq(clean, "/") {
		if len(part) > maxPartBytes || isTemp(part) {
			return "", false
		}
	}
	return clean, fs.ValidPath(clean) && strings.Count(clean, "/") < maxParts
}

// beginAt starts a call about a file or a folder below the top.
func (s *Store) beginAt(name string) (string, error) {
	if err := s.begin(); err != nil {
		return "", err
	}
	clean, legal := CleanPath(name)
	if !legal || clean == "." {
		return "", failure(StatusBadPath)
	}
	return clean, nil
}

// isTemp ignores case, as some disks do.
func isTemp(base string) bool {
	return len(base) >= len(tempPrefix) && strings.EqualFold(base[:len(tempPrefix)], tempPrefix)
}

// tempBeside names a temporary file. The name depends only on the checkpoint, so a call sent
// again finds what it did the first time.
func (s *Store) tempBeside(name string, serial int64) string {
	return path.Join(path.Dir(name), tempPrefix+s.session.Console+"-"+strconv.FormatInt(serial, 10))
}

// consoleOf returns the console that a temporary file belongs to.
func consoleOf(base string) string {
	console, _, _ := strings.Cut(base[len(tempPrefix):], "-")
	return console
}
