package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"aead.dev/minisign"

	"github.com/prometeu-go/prometeu/internal/userdir"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

func keyFile() (string, error) { return inside(userdir.Config, "author.key") }

// UserKey gives the user's own author key, which it makes on first use.
func UserKey() (key minisign.PrivateKey, err error) {
	path, err := keyFile()
	if err != nil {
		return key, err
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if err := createKey(path); err != nil && !errors.Is(err, fs.ErrExist) {
			return key, fmt.Errorf("can't make your author key: %w", err)
		}
	}
	return ReadKey(path)
}

// ExistingAuthor gives the user's public key, or "" if there is none yet.
func ExistingAuthor() string {
	path, err := keyFile()
	if err != nil || !exists(path) {
		return ""
	}
	author, _ := userAuthor()
	return author
}

func userAuthor() (string, error) {
	key, err := UserKey()
	if err != nil {
		return "", err
	}
	return fmt.Sprint(key.Public()), nil
}

// ReadKey reads a minisign secret key that has no password.
func ReadKey(path string) (key minisign.PrivateKey, err error) {
	text, err := readSmallFile(path)
	if err == nil {
		text, err = textfile.Decode(path, text)
	}
	switch {
	case err != nil:
		return key, fmt.Errorf("can't read the author key: %w", err)
	case minisign.IsEncrypted(text):
		return key, fmt.Errorf("the key %s has a password; give one without, as 'minisign -G -W' makes", path)
	case key.UnmarshalText(text) != nil:
		return key, fmt.Errorf("%s is not a minisign secret key", path)
	}
	return key, nil
}

// createKey never replaces a key, since games signed with it would lose their saves. Of two commands that race, one
// gets fs.ErrExist, and finds the other's key whole.
func createKey(path string) error {
	_, key, err := minisign.GenerateKey(nil)
	if err != nil {
		return err
	}
	text, err := key.MarshalText()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".author-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(append(text, '\n'))
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	return os.Rename(draft.Name(), path) // this file system has no links
}
