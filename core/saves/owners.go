package saves

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// The folders of a data folder.
const (
	savesDir   = "saves"
	domainsDir = "domains"
	ownersDir  = "owners"
)

const (
	ownerFileName = "owner.json"
	ownerVersion  = 1
)

// An Owner is the author whom a save folder belongs to.
type Owner struct {
	// Author is a minisign public key, "unsigned:" and a cartridge's digest, or "source" for a user without a key.
	Author string `json:"author"`
	// Title is that of the game that took the folder. It is the author's text, not made safe for a terminal.
	Title string `json:"title"`
}

// IsUnsigned tells whether the owner is one unsigned cartridge.
func (o Owner) IsUnsigned() bool { return strings.HasPrefix(o.Author, unsignedPrefix) }

type ownerRecord struct {
	Version int `json:"version"`
	Owner
}

func (s Store) ownerFile(name string) string {
	return filepath.Join(s.Dir, ownersDir, name, ownerFileName)
}

// readOwner gives fs.ErrNotExist for a folder that nobody owns.
func (s Store) readOwner(name string) (Owner, error) {
	path := s.ownerFile(name)
	data, err := os.ReadFile(path)
	if errors.Is(err, syscall.ENOTDIR) {
		return Owner{}, fs.ErrNotExist
	} else if err != nil {
		return Owner{}, err
	}
	var record ownerRecord
	err = textfile.DecodeJSON(path, data, &record)
	switch {
	case record.Version > ownerVersion:
		return Owner{}, fmt.Errorf("%s is of version %d, and this console reads version %d", path, record.Version, ownerVersion)
	case err != nil || record.Author == "":
		return Owner{}, fmt.Errorf("%s is damaged, so the owner of these saves is unknown; 'prometeu saves adopt CART' names one", path)
	}
	return record.Owner, nil
}

// firstOwner gives a folder's owner, who is the newcomer if it had none.
func (s Store) firstOwner(name string, newcomer Owner) (Owner, error) {
	if owner, err := s.readOwner(name); !errors.Is(err, fs.ErrNotExist) {
		return owner, err
	}
	err := s.createOwner(name, newcomer)
	if owner, readErr := s.readOwner(name); !errors.Is(readErr, fs.ErrNotExist) {
		return owner, readErr
	}
	// Where nothing can be recorded, on a full disk say, the folder stays free for anyone, and the game still plays.
	if _, statErr := os.Stat(filepath.Join(s.Dir, savesDir)); statErr == nil && s.Warn != nil {
		s.Warn(fmt.Sprintf("the owner of the save folder %s can't be recorded: %v", name, err))
	}
	return newcomer, nil
}

// createOwner records an owner unless there is one. Each record has a folder because renaming a folder never replaces
// one that holds a file: of two consoles that race, one wins, and neither sees half a record, on any file system.
func (s Store) createOwner(name string, owner Owner) error {
	owners := filepath.Join(s.Dir, ownersDir)
	if err := os.MkdirAll(owners, 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(owners, ".draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := s.replaceOwner(filepath.Base(draft), owner); err != nil {
		return err
	}
	_ = syscall.Rmdir(filepath.Join(owners, name)) // succeeds only if somebody has emptied it
	return os.Rename(draft, filepath.Join(owners, name))
}

func (s Store) replaceOwner(name string, owner Owner) error {
	if err := os.MkdirAll(filepath.Dir(s.ownerFile(name)), 0o700); err != nil {
		return err
	}
	return cart.ReplaceFile(s.ownerFile(name), 0o600, func(file io.Writer) error {
		return json.NewEncoder(file).Encode(ownerRecord{ownerVersion, owner})
	})
}
