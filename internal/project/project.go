// Package project turns whatever a user names as a game into a cartridge.
//
// That is a project (prometeu.json, src/ and assets/), a lone source file, or a
// cartridge that is built already. A build reads the settings, imports the
// assets, and compiles the sources against the assets' names. Whatever is wrong
// in the user's files comes back as diagnostics, all of one shape, so that a
// terminal, an editor and the overlay of --watch show the same thing.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/project/layout"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// SettingsFile makes a folder a project.
const SettingsFile = importer.SettingsFile

// ErrBuildFailed is the error of a build whose diagnostics hold an error.
var ErrBuildFailed = errors.New("the build failed")

// Options are the user's choices for a build.
type Options struct {
	// Contracts are all the domains that a game may call; nil means the five built in.
	Contracts []*contract.Contract
	// Hot is for --hot: see pbs.Input.
	Hot bool
	// Progress, if set, is told how many of the assets' files are done, starting with none.
	Progress func(done, total int)
	// Compile, if set, is called in place of pbs.Compile, by a tool that needs a build of its own.
	Compile func(pbs.Input) (*pbs.Program, pbs.Diagnostics)
}

// Kind is what a path turned out to be.
type Kind int

// The kinds of game.
const (
	Folder Kind = iota // a project
	LoneFile
	Cartridge
)

// Project is a game on disk. Building it again imports only the assets that changed.
type Project struct {
	Kind Kind
	// Path is the project's folder, the source file, or the cartridge.
	Path string
	// Sources are the files, by their paths in the project, that the last build
	// read for assets and the icon. Maps and the icon may take these outside assets/.
	Sources []string

	options  Options
	importer importer.Importer
}

// Exists reports whether a folder is a project.
func Exists(folder string) bool { return layout.IsProject(folder) }

// Open finds out what kind of game a path names.
func Open(path string, options Options) (*Project, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such file or folder", path)
	} else if err != nil {
		return nil, err
	}
	found := &Project{Kind: Cartridge, Path: path, options: options}
	switch name := filepath.Base(path); {
	case info.IsDir() && Exists(path):
		found.Kind = Folder
	case info.IsDir():
		if _, err := os.Lstat(filepath.Join(path, cart.ManifestFile)); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s is neither a project nor a cartridge: it has no %s and no %s", describeFolder(path), SettingsFile, cart.ManifestFile)
		}
	case name == SettingsFile:
		found.Kind, found.Path = Folder, filepath.Dir(path)
	case name == cart.ManifestFile:
		found.Path = filepath.Dir(path)
	case strings.EqualFold(filepath.Ext(name), pbs.Frontend().Extension):
		found.Kind = LoneFile
	}
	return found, nil
}

func describeFolder(path string) string {
	if path == "." {
		return "this folder"
	}
	return path
}

// Build gives the game's cartridge. The diagnostics may hold warnings even when it succeeds.
func (p *Project) Build() (*cart.Cartridge, pbs.Diagnostics, error) {
	switch p.Kind {
	case Folder:
		p.importer.Cache, p.importer.Progress = cacheFolder(p.Path), p.options.Progress
		return p.buildFolder(os.DirFS(p.Path))
	case LoneFile:
		return p.buildLoneFile()
	}
	cartridge, err := cart.Open(p.Path)
	return cartridge, nil, err
}

// Load builds or opens the game at a path, once.
func Load(path string, options Options) (*cart.Cartridge, pbs.Diagnostics, error) {
	found, err := Open(path, options)
	if err != nil {
		return nil, nil, err
	}
	return found.Build()
}

// Build builds the project at the root of files, such as one that is embedded.
func Build(files fs.FS, options Options) (*cart.Cartridge, pbs.Diagnostics, error) {
	return (&Project{options: options}).buildFolder(files)
}
