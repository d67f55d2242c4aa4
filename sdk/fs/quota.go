package fs

import (
	"io/fs"
	"path"
)

// usage is what the saves hold. It is counted when first needed, and then kept up to date.
type usage struct {
	bytes   int64
	entries int
	counted bool
	fresh   bool // counted in this frame
}

func (u *usage) add(info fs.FileInfo, sign int) {
	u.entries += sign
	if info.Mode().IsRegular() {
		u.bytes += int64(sign) * info.Size()
	}
}

func (s *Store) countUsage() {
	s.usage = usage{counted: true, fresh: true}
	s.countFolder(".")
}

func (s *Store) countFolder(name string) {
	entries, _ := s.root.ReadDir(name) // what can't be read can't be counted
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !isTemp(entry.Name()) {
			s.usage.add(info, 1)
		}
		if entry.IsDir() {
			s.countFolder(path.Join(name, entry.Name()))
		}
	}
}

// hasRoom reports whether the saves may grow by so much. Before it refuses it counts again, once a
// frame, since the player or another console may have removed files.
func (s *Store) hasRoom(bytes int64, entries int) bool {
	fits := func() bool {
		return (bytes <= 0 || s.usage.bytes+bytes <= MaxBytes) && (entries == 0 || s.usage.entries+entries <= MaxEntries)
	}
	if !s.usage.counted || !fits() && !s.usage.fresh {
		s.countUsage()
	}
	return fits()
}

// canGrow reports whether a file being written may reach a size, beside all the other open files.
func (s *Store) canGrow(h *handle, size int64) bool {
	growth := size - h.Size
	for _, open := range s.Handles {
		growth += open.Size
	}
	if s.usage.counted && s.usage.bytes+growth <= MaxBytes {
		return true
	}
	replaced, _ := s.fileSize(h.Path) // zero if there is none
	return s.hasRoom(growth-replaced, 0)
}

// noteUnlinked charges the readers of a file that has lost its name, since they keep it on the disk.
func (s *Store) noteUnlinked(name string) {
	for _, h := range s.Handles {
		if h.Mode == FsModeRead && h.Path == name && h.Temp != "" {
			h.Size, _ = s.fileSize(h.Temp)
		}
	}
}
