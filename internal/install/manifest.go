// Package install packs plugins into archives, and keeps the ones that a user has installed.
//
// A package is a zip file with a manifest, plugin.json, and the plugin's files
// under files/. The manifest has each file's size and SHA-256, and the grants
// that the plugin asks for, and is signed by its author. Installing unpacks exactly the listed files beside
// the store, checks them, and only then renames the folder into place, so a
// plugin is there whole or not at all. An installed manifest is the record of
// what the user granted, and its checksums are tested again at each launch.
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/textfile"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

const (
	// Extension ends the name of a package.
	Extension = ".pmplugin"
	// AnyPlatform is the platform of a script.
	AnyPlatform = "any"
	// ThisPlatform is the platform of a program built for this machine.
	ThisPlatform = runtime.GOOS + "/" + runtime.GOARCH

	// Format 2 is format 1 with a contract.
	formatVersion = 2
	manifestName  = "plugin.json"
	filesFolder   = "files"

	maxManifestBytes = 4 << 20
	maxBytes         = 1 << 30
	maxFiles         = 10_000
	// So that all that is asked for fits on the screen, above the question.
	maxGrants     = 16
	maxGrantBytes = 200
)

// Manifest describes a package.
type Manifest struct {
	Format          int             `json:"format"`
	Name            string          `json:"name"`
	Version         string          `json:"version"`
	Domain          string          `json:"domain"`
	ContractVersion int             `json:"contract_version"`
	Platform        string          `json:"platform"`
	Executable      string          `json:"executable"`
	Grants          []sandbox.Grant `json:"grants"`
	Files           map[string]File `json:"files"`
	// Contract is that of a domain beyond the five.
	Contract *contract.Contract `json:"contract,omitempty"`
}

// File is one file of a package, whose name has forward slashes.
type File struct {
	Size       int64  `json:"size"`
	SHA256     string `json:"sha256"`
	Executable bool   `json:"executable,omitempty"`
}

func parseManifest(data []byte) (*Manifest, error) {
	// The format comes first: a newer manifest may have other keys.
	var header struct {
		Format int `json:"format"`
	}
	if err := textfile.DecodeJSON(manifestName, data, &header); err != nil {
		return nil, err
	}
	if header.Format < 1 || header.Format > formatVersion {
		return nil, fmt.Errorf("the package has format %d, and this console reads up to format %d", header.Format, formatVersion)
	}
	manifest := &Manifest{}
	if err := textfile.DecodeStrictJSON(manifestName, data, manifest); err != nil {
		return nil, err
	}
	return manifest, manifest.check()
}

// isWord reports whether text is safe as a file's name and on a terminal.
func isWord(text, punctuation string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return text != "" && len(text) <= 64 && strings.Contains(alphanumeric, text[:1]) && strings.Trim(text, alphanumeric+punctuation) == ""
}

func isName(text string) bool { return isWord(text, "-_") }

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// check is all that makes a stranger's manifest safe to show and to unpack.
func (m *Manifest) check() error {
	switch _, listed := m.Files[m.Executable]; {
	case !isName(m.Name):
		return fmt.Errorf("the name %q must be up to 64 letters, digits, - and _", m.Name)
	case !isName(m.Domain):
		return fmt.Errorf("%q is not a domain's name", m.Domain)
	case !isWord(m.Version, ".-+_"):
		return fmt.Errorf("the version %q must look like 1.2.0", m.Version)
	case m.ContractVersion < 1:
		return errors.New("the contract's version is missing")
	case m.Platform != AnyPlatform && (!isWord(m.Platform, "/") || strings.Count(m.Platform, "/") != 1):
		return fmt.Errorf("the platform %q must be %s, or look like linux/amd64", m.Platform, AnyPlatform)
	case !listed || !m.Files[m.Executable].Executable:
		return fmt.Errorf("the program %q is not among the package's executable files", m.Executable)
	case len(m.Files) > maxFiles:
		return errTooMany
	case len(m.Grants) > maxGrants:
		return fmt.Errorf("the package asks for more than the limit of %d grants", maxGrants)
	}
	if c := m.Contract; c != nil {
		if c.Domain != m.Domain || contract.Builtin(c.Domain) != nil {
			return fmt.Errorf("a package for %s can't bring the contract of %.64q", m.Domain, c.Domain)
		}
		if err := errors.Join(c.Validate(), session.CheckAdded(c)); err != nil {
			return errors.New(wire.PrintableLine(err.Error()))
		}
	}
	for _, grant := range m.Grants {
		if !isPrintable(grant.Value) || len(grant.Value) > maxGrantBytes || grant.Kind == "" {
			return fmt.Errorf("the grant %.*q can't be shown plainly", maxGrantBytes, grant)
		}
		if grant.IsPath() && !isPlainPath(grant.Value) {
			return fmt.Errorf("the grant %q needs a path that starts with / or ~/, with no . or .. in it", grant)
		}
	}
	var total int64
	for name, file := range m.Files {
		if _, err := filepath.Localize(name); err != nil || name == "." || !isPrintable(name) || strings.Contains(name, `\`) {
			return fmt.Errorf("the file %q would not be inside the plugin's folder", name)
		}
		if file.Size < 0 || file.Size > maxBytes-total {
			return errTooLarge
		}
		total += file.Size
	}
	return nil
}

var (
	errTooMany  = errors.New("the package is over the limit of 10,000 files")
	errTooLarge = errors.New("the package is over the limit of 1 GiB unpacked")
)

// isPlainPath reports whether a path leads where it seems to, on any machine.
func isPlainPath(path string) bool {
	rest, rooted := strings.CutPrefix(strings.TrimPrefix(path, "~"), "/")
	return rooted && (rest == "" || rest != "." && fs.ValidPath(strings.TrimSuffix(rest, "/")))
}

// Absolute resolves a path from a folder. It expands a leading ~, which shells leave alone after "read:".
func Absolute(dir, path string) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("can't expand %s: %w", path, err)
		}
		path = filepath.Join(home, path[1:])
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return filepath.Abs(path)
}
