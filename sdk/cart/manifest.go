package cart

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/textfile"
)

const (
	// Magic marks a manifest as a cartridge's.
	Magic = "PMTU"
	// Version is the version of the cartridge format.
	Version = 1
)

// ErrEntrypoint refuses a file that tries to choose where a game starts.
var ErrEntrypoint = errors.New(`"entrypoint" is not allowed: a game always boots at function 0, which the compiler makes from the [Frame] function; remove the key`)

// Mode says what a cartridge is for. It grants nothing.
type Mode string

const (
	Game   Mode = "game"
	System Mode = "system" // part of the console, as the hub is
)

// Manifest describes a game. Its magic and version are added when it is
// written and checked when it is read. Its text is the author's, not made safe
// for a terminal.
type Manifest struct {
	AppID        uint64   `json:"app_id"` // names the game's save folder
	Title        string   `json:"title"`
	AppVersion   string   `json:"app_version"`
	AppMode      Mode     `json:"app_mode"`     // Game, if empty
	Capabilities []string `json:"capabilities"` // the domains that the game may call
}

type stamp struct {
	Magic   string `json:"magic"`
	Version int    `json:"cartridge_version"`
}

// ParseManifest reads the contents of a manifest.json.
func ParseManifest(data []byte) (Manifest, error) {
	// The stamp is read alone first: in another version the rest may have any shape.
	var head struct {
		stamp
		AppID      json.RawMessage `json:"app_id"`
		Entrypoint json.RawMessage `json:"entrypoint"`
	}
	if err := textfile.DecodeJSON(ManifestFile, data, &head); err != nil {
		return Manifest{}, err
	}
	switch {
	case head.Magic != Magic:
		return Manifest{}, fmt.Errorf(`not a cartridge: "magic" in %s is not %q`, ManifestFile, Magic)
	case head.Version != Version:
		return Manifest{}, fmt.Errorf(`%s: "cartridge_version" is %d, and this console reads version %d`, ManifestFile, head.Version, Version)
	case head.Entrypoint != nil:
		return Manifest{}, fmt.Errorf("%s: %w", ManifestFile, ErrEntrypoint)
	case head.AppID == nil || string(head.AppID) == "null":
		return Manifest{}, fmt.Errorf(`%s: "app_id" is missing`, ManifestFile)
	}
	var manifest Manifest
	if err := textfile.DecodeJSON(ManifestFile, data, &manifest); err != nil {
		return Manifest{}, err
	}
	return manifest.normalized()
}

func (m Manifest) normalized() (Manifest, error) {
	switch mode := Mode(strings.ToLower(string(m.AppMode))); mode {
	case "", Game:
		m.AppMode = Game
	case System:
		m.AppMode = System
	default:
		return Manifest{}, fmt.Errorf(`%s: "app_mode" is %q, but must be %q or %q`, ManifestFile, m.AppMode, Game, System)
	}
	if m.Capabilities == nil {
		m.Capabilities = []string{}
	}
	return m, nil
}

func (m Manifest) encode() ([]byte, error) {
	m, err := m.normalized()
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(struct {
		stamp
		Manifest
	}{stamp{Magic, Version}, m})
	return data.Bytes(), err
}
