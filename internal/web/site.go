// Package web makes the static files that play a game in a browser, and serves them to its author.
//
// A site is a page, the runtime and the cartridge. The runtime is cmd/prometeu-web, built ahead and gzipped; the
// page, in page/, has all the style and script within it. Nothing is fetched from elsewhere, and no header of the
// host's matters. As one file, the page holds the other two as data: addresses, and loads them the same way.
package web

import (
	"archive/zip"
	"bytes"
	"cmp"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"hash/crc32"
	"html/template"
	"io"
	"os"
	"time"

	"github.com/prometeu-go/prometeu/internal/runtimes"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// The files of a site. The runtime isn't named .gz, which some hosts would unpack on the way.
const (
	PageFile    = "index.html"
	RuntimeFile = "runtime.bin"
	GameFile    = "game.pmc"
	NoticesFile = runtimes.NoticesFile

	// loaderFile is Go's own script for starting a program, which the runtime's folder has.
	loaderFile = "wasm_exec.js"
)

//go:embed page/index.html page/*.css page/*.js
var page embed.FS

// scripts share one scope, and main.js, which starts everything, comes last.
var scripts = []string{"screen.js", "sound.js", "input.js", "storage.js", "main.js"}

// A Site is one game with the runtime that plays it.
type Site struct {
	// Rewind lets players rewind, and keep states until the page is closed.
	Rewind    bool
	cartridge *cart.Cartridge
	// The contents of its files.
	game, runtime, loader, notices []byte
}

// A File is one file of a site.
type File struct {
	Name     string
	Contents []byte
}

// CheckDomains refuses a game that no browser can play.
func CheckDomains(cartridge *cart.Cartridge) error {
	for _, domain := range cartridge.Manifest.Capabilities {
		if contract.Builtin(domain) == nil {
			return fmt.Errorf("the game uses the domain %q, whose plugin is a program; a browser can run only the five built-in domains", domain)
		}
	}
	return nil
}

// NewSite reads the runtime, and packs the game.
func NewSite(runtime runtimes.Runtime, cartridge *cart.Cartridge) (*Site, error) {
	var game bytes.Buffer
	failure := cmp.Or(CheckDomains(cartridge), cart.WriteArchive(cartridge, &game))
	read := func(name string) (contents []byte) {
		path, err := runtime.File(name)
		if err == nil {
			contents, err = os.ReadFile(path)
		}
		failure = cmp.Or(failure, err)
		return contents
	}
	site := &Site{false, cartridge, game.Bytes(), read(RuntimeFile), read(loaderFile), read(NoticesFile)}
	return site, failure
}

// pageData is what index.html is filled in with. html/template keeps the title text, whatever it holds.
type pageData struct {
	Title, Notices string
	Icon           template.URL
	// Runtime and Game are the two files' addresses, and Size is their bytes together.
	Runtime, Game string
	Size          int
	// Builds is where a server tells of new builds, if one does.
	Builds         string
	Rewind         bool
	Style          template.CSS
	Loader, Script template.JS
}

func (s *Site) render(data pageData) ([]byte, error) {
	data.Title, data.Size, data.Loader = s.cartridge.Manifest.Title, len(s.runtime)+len(s.game), template.JS(s.loader)
	// With no icon, an empty one keeps the browser from asking the host's root for it.
	data.Icon = template.URL(dataAddress("image/png", s.cartridge.Icon))
	data.Style, data.Rewind = template.CSS(pageText("style.css")), s.Rewind
	for _, name := range scripts {
		data.Script += template.JS(pageText(name))
	}
	var text bytes.Buffer
	err := template.Must(template.ParseFS(page, "page/"+PageFile)).Execute(&text, data)
	return text.Bytes(), err
}

func pageText(name string) string {
	text, err := page.ReadFile("page/" + name)
	if err != nil {
		panic(err) // it is part of the program
	}
	return string(text)
}

func dataAddress(mediaType string, contents []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(contents)
}

// Files gives the site as the files of a folder. The page is last, so that written in order, it never names a file that isn't there.
func (s *Site) Files() ([]File, error) { return s.files("") }

func (s *Site) files(builds string) ([]File, error) {
	// The checksum keeps a browser from pairing a new page with a file that it has cached.
	address := func(name string, contents []byte) string {
		return fmt.Sprintf("%s?%08x", name, crc32.ChecksumIEEE(contents))
	}
	text, err := s.render(pageData{Runtime: address(RuntimeFile, s.runtime), Game: address(GameFile, s.game), Builds: builds})
	return []File{{RuntimeFile, s.runtime}, {GameFile, s.game}, {NoticesFile, s.notices}, {PageFile, text}}, err
}

// WritePage writes the site as one HTML file.
func (s *Site) WritePage(out io.Writer) error {
	const anyBytes = "application/octet-stream"
	text, err := s.render(pageData{Runtime: dataAddress(anyBytes, s.runtime), Game: dataAddress(anyBytes, s.game), Notices: string(s.notices)})
	if err == nil {
		_, err = out.Write(text)
	}
	return err
}

// WriteZip writes the site's files at the top of a zip, as hosts of games take them.
func (s *Site) WriteZip(out io.Writer) error {
	files, err := s.Files()
	archive := zip.NewWriter(out)
	for _, file := range files {
		var entry io.Writer
		header := &zip.FileHeader{Name: file.Name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
		if header.SetMode(0o644); err == nil {
			entry, err = archive.CreateHeader(header)
		}
		if err == nil {
			_, err = entry.Write(file.Contents)
		}
	}
	return errors.Join(err, archive.Close())
}
