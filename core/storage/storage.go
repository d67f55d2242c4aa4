// Package storage gives a game's domains their files on the disk.
//
// A session knows no files: it is told a path for each domain that works on one. A Workspace makes those
// for one run of one game. They are its pack, its save folder, and a folder for each added domain that asks.
package storage

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/fs"
)

// Folders says where the console keeps things.
type Folders struct {
	Saves    string // holds a folder for each game
	Library  string
	Domains  string // holds a folder for each domain beyond the five that asks for one
	Captures string // screenshots and clips taken by key
	Crashes  string // reports and replays of Traps in live play
	States   string
}

// In gives the folders within a data folder.
func In(data string) Folders {
	inside := func(name string) string { return filepath.Join(data, name) }
	return Folders{inside("saves"), inside("library"), inside("domains"), inside("captures"), inside("crashes"), inside("states")}
}

// A Request says what one game needs.
type Request struct {
	Folders   Folders
	Cartridge *cart.Cartridge
	// Contracts are the domains to find a path for.
	Contracts []*contract.Contract
	// Lasting names the domains whose files outlast this run. The others get scratch folders.
	Lasting []string
	// FolderName, if set, gives the name of the game's lasting folders, in place of its app_id. It is called at most once.
	FolderName func() (string, error)
	Log        hclog.Logger
}

// A Workspace is one game's files, for as long as it runs.
type Workspace struct {
	// Paths and Console are for session.Game.
	Paths   map[string]string
	Console string

	request    Request
	folderName string
	scratch    string
	lease      *fs.Lease
}

// Open makes the files and folders that a game's domains work on.
func Open(request Request) (*Workspace, error) {
	w := &Workspace{Paths: map[string]string{}, request: request}
	for _, c := range request.Contracts {
		if c.Path == "" || c.OutlivesGames() {
			continue
		}
		path, err := w.place(c)
		if err != nil {
			return nil, errors.Join(err, w.Close())
		}
		w.Paths[c.Domain] = path
	}
	return w, nil
}

func (w *Workspace) place(c *contract.Contract) (string, error) {
	if c.WorksOn == contract.Pack {
		path, err := w.ScratchPath(cart.AssetsFile)
		if err != nil {
			return "", err
		}
		return path, w.WritePack(w.request.Cartridge)
	}
	folder, err := w.folderOf(c)
	if err != nil {
		return "", err
	}
	if c.WorksOn != contract.Saves {
		return folder, os.MkdirAll(folder, 0o700)
	}
	if w.lease, err = fs.Claim(folder); err != nil {
		// The game can go on, so this is for the domain to answer with a status.
		w.request.Log.Warn("the save folder can't be made: " + err.Error())
		return "", nil
	}
	w.Console = w.lease.Console()
	return folder, nil
}

// WritePack puts a cartridge's pack in the file that the assets plugin is given.
func (w *Workspace) WritePack(cartridge *cart.Cartridge) error {
	file, err := os.OpenFile(filepath.Join(w.scratch, cart.AssetsFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, cartridge.Pack())
	return errors.Join(err, file.Close())
}

func (w *Workspace) folderOf(c *contract.Contract) (folder string, err error) {
	request := &w.request
	if !slices.Contains(request.Lasting, c.Domain) {
		return w.ScratchPath(c.Domain)
	}
	if w.folderName == "" && request.FolderName != nil {
		if w.folderName, err = request.FolderName(); err != nil {
			return "", err
		}
	}
	w.folderName = cmp.Or(w.folderName, strconv.FormatUint(request.Cartridge.Manifest.AppID, 10))
	if c.WorksOn == contract.Saves {
		return filepath.Join(request.Folders.Saves, w.folderName), nil
	}
	return filepath.Join(request.Folders.Domains, c.Domain, w.folderName), nil
}

// ScratchPath names a file in a private folder, which goes with the workspace.
func (w *Workspace) ScratchPath(name string) (path string, err error) {
	if w.scratch == "" {
		w.scratch, err = makeScratch()
	}
	return filepath.Join(w.scratch, name), err
}

// Close removes what was only for this run. Call it once the game's plugins have ended.
func (w *Workspace) Close() error {
	if w.lease != nil {
		w.lease.Release()
	}
	if w.scratch == "" {
		return nil
	}
	return removeScratch(w.scratch)
}
