// Package assets is the assets domain: its Go interface, and Store, the
// reference implementation.
//
// A Store holds no payloads. It knows which assets are resident and where each
// load stands, and reads the pack when bytes are wanted: once to hand an image
// or a sound to its domain, and piecewise for a game's reads. A load's only work
// is to check its bytes ahead of time. That runs in the background, and a call
// that needs the verdict waits for it, so no answer depends on the disk's speed.
package assets

import (
	"fmt"
	"io"
	"os"

	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// Store serves one pack.
type Store struct {
	pack    *pack.Reader
	file    io.Closer
	effects Effects
	checker *checker

	residency
	loads
	// preloaded is the id of the last asset that Preload has dealt with.
	preloaded int64

	checkpoint []byte // nil when the state has changed since it was made
}

// Open serves the pack at the session's path. No path is a pack with no assets.
func Open(session *plugin.Session) (*Store, error) {
	if session.Path == "" {
		return NewStore(session, &pack.Reader{}), nil
	}
	file, err := os.Open(session.Path)
	if err != nil {
		return nil, err
	}
	var reader *pack.Reader
	info, err := file.Stat()
	if err == nil {
		reader, err = pack.Open(file, info.Size())
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", session.Path, err)
	}
	store := NewStore(session, reader)
	store.file = file
	return store, nil
}

// NewStore serves a pack that is already open, from whatever source.
func NewStore(session *plugin.Session, reader *pack.Reader) *Store {
	return &Store{pack: reader, effects: Effects{session}, checker: newChecker(reader), residency: newResidency(reader)}
}

// Close stops the background work and closes what Open opened.
func (s *Store) Close() error {
	s.checker.stop()
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}

// Find implements Calls.
func (s *Store) Find(name string) (AssetStatus, int64) {
	if id := s.pack.Find(name); id != 0 {
		return StatusOk, id
	}
	return StatusNotFound, 0
}

// Size implements Calls.
func (s *Store) Size(asset int64) (AssetStatus, int64) {
	if entry := s.pack.Entry(asset); entry != nil {
		return StatusOk, entry.Size
	}
	return StatusNotFound, 0
}

// Read implements Calls.
func (s *Store) Read(asset, offset, limit int64) (AssetStatus, []byte, bool) {
	entry := s.pack.Entry(asset)
	switch {
	case entry == nil:
		return StatusNotFound, nil, false
	case offset < 0 || limit < 0:
		return StatusBadRange, nil, false
	case !s.isResident(asset):
		return StatusBadState, nil, false
	case offset >= entry.Size:
		return StatusEof, nil, true
	}
	window := make([]byte, min(limit, entry.Size-offset, pack.MaxHandedOver))
	if _, err := s.pack.Section(entry).ReadAt(window, offset); err != nil {
		return StatusCorrupt, nil, false
	}
	return StatusOk, window, offset+int64(len(window)) == entry.Size
}
