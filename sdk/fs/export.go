package fs

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"
)

// maxExport is the most bytes in the open files of a save state.
const maxExport = 8 << 20

// An exported is the store's state with no name of a temporary file in it, so that it means the same on any disk.
type exported struct {
	Version int            `json:"version"`
	Serial  int64          `json:"serial"`
	Files   []exportedFile `json:"files,omitempty"`
}

type exportedFile struct {
	Handle  int64    `json:"handle"`
	Mode    FsMode   `json:"mode"`
	Path    string   `json:"path"`
	Failure FsStatus `json:"failure"`
	Content []byte   `json:"content"`
}

// Export gives the open files, each with what has been written to it, or what can be read from it.
func (s *Store) Export() (ok bool, state []byte) {
	if s.Serial == 0 {
		return true, nil
	}
	out, left := exported{Version: checkpointVersion, Serial: s.Serial}, int64(maxExport)
	for _, h := range s.Handles {
		if s.begin() != nil {
			return false, nil
		}
		file, err := s.root.OpenFile(cmp.Or(h.Temp, h.Path), os.O_RDONLY, 0)
		if err != nil {
			return false, nil
		}
		content, err := io.ReadAll(io.NewSectionReader(file, 0, left+1))
		_ = file.Close() // it was only read
		if left -= int64(len(content)); err != nil || left < 0 {
			return false, nil
		}
		out.Files = append(out.Files, exportedFile{h.Handle, h.Mode, h.Path, h.Failure, content})
	}
	state, _ = json.Marshal(&out) // numbers, text and bytes can't fail
	return true, state
}

// Import replaces the open files with those of an export, which is untrusted. It writes only temporary files.
func (s *Store) Import(state []byte) (ok bool) {
	in := exported{Version: checkpointVersion}
	if len(state) > 0 && json.Unmarshal(state, &in) != nil || !in.isSound() {
		return false
	}
	if len(s.Handles)+len(in.Files) > 0 && s.begin() != nil {
		return false
	}
	for _, h := range s.Handles {
		if h.closeFile(); h.Temp != "" {
			_ = s.root.Remove(h.Temp) // whatever stays, the lease sweeps
		}
	}
	s.Serial, s.Handles, s.usage = in.Serial, nil, usage{}
	for _, file := range in.Files {
		h := &handle{Handle: file.Handle, Mode: file.Mode, Path: file.Path, Failure: file.Failure, Temp: s.tempBeside(".", file.Handle)}
		// A file that can't be made again is one whose next call says so.
		if s.Handles = append(s.Handles, h); s.recreate(h, file.Content) != nil {
			h.Failure = StatusIo
		}
	}
	return true
}

func (e *exported) isSound() bool {
	var handles []int64
	for _, file := range e.Files {
		clean, isLegal := CleanPath(file.Path)
		if !isLegal || clean != file.Path || clean == "." || file.Handle < 1 || file.Handle > e.Serial || slices.Contains(handles, file.Handle) ||
			file.Mode != FsModeRead && file.Mode != FsModeWrite || file.Failure < 0 || file.Failure > StatusIo || len(handles) == MaxOpen {
			return false
		}
		handles = append(handles, file.Handle)
	}
	return e.Version == checkpointVersion && 0 <= e.Serial && e.Serial < 1<<62
}

func (s *Store) recreate(h *handle, content []byte) (err error) {
	if h.Size = int64(len(content)); h.Mode == FsModeWrite {
		h.Temp = s.tempBeside(h.Path, h.Handle)
		err = s.openToWrite(h)
	} else {
		_ = s.root.Remove(h.Temp) // left by this same call, if it was sent before
		h.file, err = s.root.OpenFile(h.Temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if err == nil {
		_, err = h.file.WriteAt(content, 0)
	}
	// A writer's stays open, since one that is gone when it is opened again is taken to have been put in place.
	if h.Mode == FsModeRead {
		h.closeFile()
	}
	return err
}
