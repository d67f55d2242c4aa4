// Package fs is the fs domain: a game's saves, which a crash at any instant leaves whole.
//
// A Store is the reference for the contract. It keeps nothing that matters in memory but its
// checkpoint, and each call does to the disk only what can be done twice, since the console sends a
// call again if the plugin dies before its reply:
//
//   - A file is written under a temporary name, and renamed over the old one once it is on the disk.
//   - A file is read through a temporary hard link, so a successor reads the very same bytes.
//   - A file is deleted by a rename to a temporary name, which proves that it was there.
//   - A temporary file is removed only by the next call, which shows that the reply arrived.
//
// Temporary files lie beside their saves, because Landlock's first version forbids a rename across
// folders. They must outlive any one plugin, so it is the console's Lease that sweeps them up.
package fs

import (
	"os"

	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// The limits of one game.
const (
	MaxBytes   = 64 << 20
	MaxEntries = 4096 // files and folders
	MaxOpen    = 64
)

// A Store implements Calls on the session's folder. Embed it to change one call.
type Store struct {
	session *plugin.Session
	root    Folder   // nil until the first call opens the session's
	disk    *os.Root // what root lies on, if the store opened it
	state
	usage  usage
	buffer []byte
}

// NewStore serves the folder that the session names. If that can't be opened, calls say so by their status.
func NewStore(session *plugin.Session) *Store {
	return &Store{session: session}
}

// NewStoreIn serves a folder of any kind, in place of the session's.
func NewStoreIn(session *plugin.Session, folder Folder) *Store {
	return &Store{session: session, root: folder}
}

// Shutdown lets go of the disk, for a store whose process goes on without it. Its temporary files stay, for a successor.
func (s *Store) Shutdown() {
	for _, h := range s.Handles {
		h.closeFile()
	}
	if s.disk != nil {
		_ = s.disk.Close() // nothing is written through a folder's descriptor
	}
}

// begin starts a call, which shows that the last one's reply has reached the console.
func (s *Store) begin() error {
	if s.root == nil {
		if s.session.Path == "" {
			return failure(StatusIo) // the console has said why there is no folder
		}
		root, err := os.OpenRoot(s.session.Path)
		if err != nil {
			s.session.Odd("folder", "nothing can be saved: %v", err)
			return failure(StatusIo)
		}
		s.disk, s.root = root, withExactNames(diskFolder{root})
	}
	for _, temp := range s.Trash {
		_ = s.root.RemoveAll(temp) // whatever stays, the lease sweeps
	}
	s.Trash = nil
	return nil
}

// Tick ends a frame.
func (s *Store) Tick(int64) {
	s.usage.fresh = false
	if len(s.Trash) > 0 {
		_ = s.begin()
	}
}
