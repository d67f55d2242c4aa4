package project

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

const (
	defaultVersion  = "0.1.0"
	maxSettingsSize = 8 << 20
)

// settings is prometeu.json.
type settings struct {
	Name         string                       `json:"name"`
	Version      string                       `json:"version"`
	Title        string                       `json:"title"`
	Icon         string                       `json:"icon"`
	AppID        *uint64                      `json:"app_id"`
	Capabilities []string                     `json:"capabilities"`
	Assets       map[string]importer.Settings `json:"assets"`
	Schema       string                       `json:"$schema"` // for editors
}

func readSettings(files fs.FS) (settings, error) {
	if info, err := fs.Stat(files, SettingsFile); err == nil && (!info.Mode().IsRegular() || info.Size() > maxSettingsSize) {
		return settings{}, errors.New("this must be a plain file of at most 8 MiB")
	}
	data, err := fs.ReadFile(files, SettingsFile)
	if err != nil {
		return settings{}, err
	}
	var refused struct {
		Entrypoint json.RawMessage `json:"entrypoint"`
	}
	if err := textfile.DecodeJSON(SettingsFile, data, &refused); err != nil {
		return settings{}, err
	}
	if refused.Entrypoint != nil {
		return settings{}, cart.ErrEntrypoint
	}
	var chosen settings
	if err := textfile.DecodeStrictJSON(SettingsFile, data, &chosen); err != nil {
		return settings{}, err
	}
	if strings.TrimSpace(chosen.Name) == "" {
		return settings{}, errors.New(`"name" is missing; the least that a project needs is {"name": "my-game"}`)
	}
	return chosen, nil
}

func (s settings) manifest(reachedDomains []string) cart.Manifest {
	manifest := cart.Manifest{
		AppID: hashAppID(s.Name), Title: cmp.Or(s.Title, s.Name), AppVersion: cmp.Or(s.Version, defaultVersion),
		AppMode: cart.Game, Capabilities: reachedDomains,
	}
	if s.AppID != nil {
		manifest.AppID = *s.AppID
	}
	if s.Capabilities != nil {
		manifest.Capabilities = s.Capabilities
	}
	manifest.Capabilities = slices.Compact(slices.Sorted(slices.Values(manifest.Capabilities)))
	return manifest
}

// hashAppID must never change, since saves are found by it. It gives 53 bits,
// the most that every JSON tool keeps exactly.
func hashAppID(name string) uint64 {
	digest := sha256.Sum256([]byte(name))
	return binary.BigEndian.Uint64(digest[:]) >> (64 - 53)
}
