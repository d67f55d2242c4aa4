// Package saves decides which save folder a cartridge gets.
//
// A game's folder is named by its app_id, which anybody can copy, so the folder belongs to the first author who opens
// it. An author is the key that signed a cartridge, the user's own key for a game compiled here, or the contents of an
// unsigned cartridge. Another author with that app_id gets a folder of their own, named by both.
//
// One name serves under saves/ and under each added domain's folder. Its owner is recorded under owners/, beside those
// and so outside every plugin's grant. Handing a folder over changes only that record: nothing is moved or deleted.
package saves

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"

	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The two kinds of author that are not a public key.
const (
	unsignedPrefix = "unsigned:"
	keyless        = "source" // a game compiled by a user who has nowhere to keep a key
)

// A Store is the save folders under one data folder. Many consoles may use one data folder at once.
type Store struct {
	Dir string
	// UserKey gives the user's public key. It is called only for a game that was compiled here, and may be nil.
	UserKey func() (string, error)
	// Warn, if set, is given the line that says why a game doesn't get the folder of its app_id.
	Warn func(line string)
}

// Folder gives the name of a cartridge's save folder, and records its author as the owner if it has none. If the folder
// of its app_id is another author's, ask, unless it is nil, is asked once whether to hand that over.
func (s Store) Folder(c *cart.Cartridge, ask func(question string) bool) (string, error) {
	if !keepsFiles(c) {
		return mainFolder(c), nil
	}
	claim, err := s.claim(c)
	if err != nil || claim.owns {
		return mainFolder(c), err
	}
	owner := wire.PrintableLine(claim.owner.Title)
	question := fmt.Sprintf("This game wants the saves of \"%.40s\", which is by another author. Hand them over?", owner)
	if !claim.hasOwnFolder && ask != nil && ask(question) {
		return mainFolder(c), s.replaceOwner(mainFolder(c), claim.newcomer)
	}
	name := ownFolder(c, claim.newcomer)
	if recorded, err := s.firstOwner(name, claim.newcomer); err != nil {
		return "", err
	} else if recorded.Author != claim.newcomer.Author {
		return "", fmt.Errorf("%s names another author than its folder's; remove it", s.ownerFile(name))
	}
	if s.Warn != nil {
		s.Warn(fmt.Sprintf("the saves of app_id %d belong to another author's game, \"%.60s\", so this one has a folder of its own, %s; "+
			"'prometeu saves adopt CART' hands them over", c.Manifest.AppID, owner, name))
	}
	return name, nil
}

// TrustedFolder is Folder for a cartridge that came inside a native program, which could read any folder anyway. It gets
// the folder of its app_id whoever owns that, unless its author already has one of their own.
func (s Store) TrustedFolder(c *cart.Cartridge) (string, error) {
	if !keepsFiles(c) {
		return mainFolder(c), nil
	}
	claim, err := s.claim(c)
	if err == nil && !claim.owns && claim.hasOwnFolder {
		return ownFolder(c, claim.newcomer), nil
	}
	return mainFolder(c), err
}

// Adopt hands the folder of a cartridge's app_id to its author, and gives the folder's name.
func (s Store) Adopt(c *cart.Cartridge) (string, error) {
	return mainFolder(c), s.replaceOwner(mainFolder(c), s.ownerFor(c))
}

// A claim is how a cartridge stands to the folder of its app_id.
type claim struct {
	newcomer, owner    Owner
	owns, hasOwnFolder bool
}

func (s Store) claim(c *cart.Cartridge) (found claim, err error) {
	found.newcomer = s.ownerFor(c)
	if found.owner, err = s.firstOwner(mainFolder(c), found.newcomer); err != nil {
		return claim{}, err
	}
	found.owns = found.owner.Author == found.newcomer.Author || c.FromSource && found.owner.Author == keyless
	if !found.owns {
		_, err := s.readOwner(ownFolder(c, found.newcomer))
		found.hasOwnFolder = !errors.Is(err, fs.ErrNotExist)
	}
	return found, nil
}

func (s Store) ownerFor(c *cart.Cartridge) Owner {
	owner := Owner{Author: c.Author(), Title: c.Manifest.Title}
	switch {
	case owner.Author != "":
	case !c.FromSource:
		owner.Author = fmt.Sprintf("%s%x", unsignedPrefix, c.Digest())
	default:
		owner.Author = keyless
		if s.UserKey != nil {
			if key, err := s.UserKey(); err == nil {
				owner.Author = key
			}
		}
	}
	return owner
}

// keepsFiles tells whether a game may call a domain that has a folder for it. One that can't claims nothing.
func keepsFiles(c *cart.Cartridge) bool {
	return slices.ContainsFunc(c.Manifest.Capabilities, func(domain string) bool {
		builtin := contract.Builtin(domain)
		return builtin == nil || builtin.Path == "write"
	})
}

func mainFolder(c *cart.Cartridge) string { return strconv.FormatUint(c.Manifest.AppID, 10) }

func ownFolder(c *cart.Cartridge, owner Owner) string {
	digest := sha256.Sum256([]byte(owner.Author))
	return fmt.Sprintf("%s-%x", mainFolder(c), digest[:8])
}
