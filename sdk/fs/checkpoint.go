package fs

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
)

const checkpointVersion = 1

// state is the checkpoint. The contract describes its fields.
type state struct {
	Version int       `json:"version"`
	Serial  int64     `json:"serial"`
	Handles []*handle `json:"handles,omitempty"`
	Trash   []string  `json:"trash,omitempty"`
}

type handle struct {
	Handle  int64    `json:"handle"`
	Mode    FsMode   `json:"mode"`
	Path    string   `json:"path"`
	Temp    string   `json:"temp"`
	Size    int64    `json:"size"`
	Failure FsStatus `json:"failure"`

	file File // nil after a restore, until it is needed
}

// Checkpoint names the open files. Their bytes are on the disk already.
func (s *Store) Checkpoint() []byte {
	if s.Serial == 0 {
		return nil
	}
	s.Version = checkpointVersion
	text, err := json.Marshal(&s.state)
	if err != nil {
		panic(err) // the state is only numbers and strings
	}
	return text
}

// Restore takes over another plugin's open files. It doesn't touch the disk, where that one may still be at work.
func (s *Store) Restore(checkpoint []byte) error {
	var restored state
	if len(checkpoint) > 0 {
		if err := json.Unmarshal(checkpoint, &restored); err != nil {
			return fmt.Errorf("the fs checkpoint can't be read: %w", err)
		}
		if err := restored.check(); err != nil {
			return err
		}
	}
	for _, h := range s.Handles {
		h.closeFile()
	}
	s.state, s.usage = restored, usage{}
	return nil
}

func (s *state) check() error {
	if s.Version != checkpointVersion {
		return fmt.Errorf("the fs checkpoint has version %d, not %d", s.Version, checkpointVersion)
	}
	// Temporary files get removed, so a save must never pass for one.
	notTemp := func(name string) bool { return !isTemp(path.Base(name)) }
	damaged := func(h *handle) bool {
		return h == nil || h.Size < 0 || h.Failure < 0 || h.Failure > StatusIo ||
			notTemp(h.Temp) && (h.Temp != "" || h.Mode != FsModeRead)
	}
	if s.Serial < 0 || len(s.Handles) > MaxOpen || slices.ContainsFunc(s.Handles, damaged) || slices.ContainsFunc(s.Trash, notTemp) {
		return errors.New("the fs checkpoint is damaged")
	}
	return nil
}

func (h *handle) closeFile() {
	if h.file != nil {
		_ = h.file.Close() // a file that matters was synced first, and that gave any error
		h.file = nil
	}
}
