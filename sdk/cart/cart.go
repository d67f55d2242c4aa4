// Package cart reads and writes cartridges.
//
// A cartridge is a manifest, a program and, optionally, a pack of assets, an icon and its
// author's signature. They lie in a folder, or zipped in a .pmc. The same
// cartridge is always written as the same bytes.
//
// A cartridge is untrusted. Open checks the container, the manifest, the pack's
// index and the signature; the program is the verifier's to check, in package pbx.
package cart

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/internal/icon"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// The files of a cartridge.
const (
	ManifestFile  = "manifest.json"
	ProgramFile   = "program.pbx"
	AssetsFile    = "assets.pa"
	SignatureFile = "signature.minisig"
	// IconFile has a name that nobody would have given to a file of their own in a cartridge's folder.
	IconFile = "cartridge_icon.png"
)

// Files names every file that a cartridge may have.
func Files() []string {
	return []string{ManifestFile, ProgramFile, AssetsFile, IconFile, SignatureFile}
}

const (
	// Extension ends the name of a zipped cartridge.
	Extension = ".pmc"
	// MaxSize is the most bytes that a cartridge unpacks to.
	MaxSize = 1 << 30

	maxManifestSize = 1 << 20
)

var errTooLarge = errors.New("the cartridge unpacks to more than the limit of 1 GiB")

// Cartridge is a game, ready to be linked.
type Cartridge struct {
	Manifest Manifest
	Program  []byte // PBX, not yet verified
	Assets   []byte // a pack, or empty
	// LargeAssets, if set, stands for Assets: it is a pack that stays on the disk. Pack reads either.
	LargeAssets *io.SectionReader
	Icon        []byte // a PNG, or empty
	// FromSource marks a cartridge that this process compiled, and so is the user's own work. No file can set it.
	FromSource bool

	signature []byte // verified, or nil
	author    string
}

// Open reads the cartridge in a folder or a .pmc.
func Open(path string) (*Cartridge, error) {
	return within(path, read)
}

// ReadManifest reads only the manifest of a folder or a .pmc, so its cost
// doesn't depend on the size of the game.
func ReadManifest(path string) (Manifest, error) {
	return within(path, readManifest)
}

func read(files container) (*Cartridge, error) {
	manifest, err := readManifest(files)
	if err != nil {
		return nil, err
	}
	program, err := readFile(files, ProgramFile, MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("not a cartridge: it has no %s", ProgramFile)
	} else if err != nil {
		return nil, err
	}
	cartridge := &Cartridge{Manifest: manifest, Program: program}
	if err := cartridge.readPack(files); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if _, err := pack.Open(cartridge.Pack(), cartridge.Pack().Size()); err != nil {
		return nil, fmt.Errorf("%s: %w", AssetsFile, err)
	}
	if cartridge.Icon, err = readFile(files, IconFile, MaxIconSize); err == nil {
		if err := icon.Check(cartridge.Icon); err != nil {
			return nil, fmt.Errorf("%s: %w", IconFile, err)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if cartridge.signature, err = readFile(files, SignatureFile, maxSignatureSize); errors.Is(err, fs.ErrNotExist) {
		return cartridge, nil
	} else if err != nil {
		return nil, err
	}
	if cartridge.author, err = verify(cartridge.statement(), cartridge.signature); err != nil {
		return nil, err
	}
	return cartridge, nil
}

func readManifest(files container) (Manifest, error) {
	data, err := readFile(files, ManifestFile, maxManifestSize)
	if errors.Is(err, fs.ErrNotExist) {
		return Manifest{}, fmt.Errorf("not a cartridge: it has no %s", ManifestFile)
	} else if err != nil {
		return Manifest{}, err
	}
	return ParseManifest(data)
}

// Exists reports whether a folder or a file is a cartridge of any version, sound or not.
func Exists(path string) bool {
	found, err := within(path, func(files container) (found stamp, err error) {
		data, err := readFile(files, ManifestFile, maxManifestSize)
		if err == nil {
			err = textfile.DecodeJSON(ManifestFile, data, &found)
		}
		return found, err
	})
	return err == nil && found.Magic == Magic
}
