// Package pack reads and writes assets.pa, a cartridge's assets in one file.
//
// A pack is a short header, an index, and the payloads end to end. The index
// alone says where everything is, so a reader takes one asset without touching
// the others. Assets are sorted by name, and an asset's id is its place in that
// order, counting from 1.
//
// A pack is untrusted: Open checks the index, and each payload is checked
// against its checksum when it is read.
package pack

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

const (
	// Version is the version of the format.
	Version = 1
	// MaxAssets is the most assets in one pack.
	MaxAssets = 1 << 16
	// MaxResident is the most bytes of assets that are resident at once.
	MaxResident = 512 << 20
	// MaxHandedOver is the most bytes of a sound, of a map with its images, or of
	// one read. Each travels in one reply, which must come within its deadline.
	MaxHandedOver = 128 << 20
	// HiddenPrefix starts the name of an image that only maps use. It sorts
	// last, so that such images don't move the ids of the assets that have names.
	HiddenPrefix = "~"

	magic        = "PMPA"
	headerSize   = 16 // magic, version, size of the index, CRC-32 of the index
	maxIndexSize = 16 << 20
)

// Kind says what a payload holds.
type Kind string

const (
	Image Kind = "image" // an image or a font, encoded as sdk/gfx defines
	Sound Kind = "sound" // encoded as sdk/audio defines
	Map   Kind = "map"   // encoded for the library module @sdk:map
	Data  Kind = "data"  // a file's own bytes
)

// Asset is what Write puts in a pack.
type Asset struct {
	Name    string
	File    string
	Kind    Kind
	Preload bool
	Needs   []int64 // for a map, the ids of its images, ascending
	Payload []byte
}

// Entry is an asset's line in the index.
type Entry struct {
	Name     string  `json:"name"`
	File     string  `json:"file,omitempty"` // its path in the project, for messages
	Kind     Kind    `json:"kind"`
	Preload  bool    `json:"preload"`
	Needs    []int64 `json:"needs,omitempty"`
	Size     int64   `json:"size"`
	Checksum uint32  `json:"crc32"`

	offset int64
}

// CompareNames is the order of a pack: by bytes, with hidden names last.
func CompareNames(a, b string) int {
	switch hiddenA, hiddenB := strings.HasPrefix(a, HiddenPrefix), strings.HasPrefix(b, HiddenPrefix); {
	case hiddenA == hiddenB:
		return strings.Compare(a, b)
	case hiddenA:
		return 1
	}
	return -1
}

// Write returns the pack of the given assets, which are sorted by name.
func Write(assets []Asset) ([]byte, error) {
	entries := make([]Entry, len(assets))
	parts := make([][]byte, 1, 1+len(assets))
	for i, asset := range assets {
		entries[i] = Entry{
			Name: asset.Name, File: asset.File, Kind: asset.Kind, Preload: asset.Preload, Needs: asset.Needs,
			Size: int64(len(asset.Payload)), Checksum: crc32.ChecksumIEEE(asset.Payload),
		}
		parts = append(parts, asset.Payload)
	}
	var err error
	if parts[0], err = Head(entries); err != nil {
		return nil, err
	}
	return bytes.Join(parts, nil), nil
}

// Head returns what comes before the payloads in the pack with these entries.
func Head(entries []Entry) ([]byte, error) {
	if err := checkEntries(entries); err != nil {
		return nil, err
	}
	index, err := json.Marshal(entries)
	if err != nil {
		return nil, err
	}
	if len(index) > maxIndexSize {
		return nil, errIndexTooLarge
	}
	header := binary.LittleEndian.AppendUint32([]byte(magic), Version)
	header = binary.LittleEndian.AppendUint32(header, uint32(len(index)))
	header = binary.LittleEndian.AppendUint32(header, crc32.ChecksumIEEE(index))
	return append(header, index...), nil
}

// checkEntries holds the rules that writing and reading share.
func checkEntries(entries []Entry) error {
	if len(entries) > MaxAssets {
		return tooManyAssets(len(entries))
	}
	for i, entry := range entries {
		if i > 0 && CompareNames(entries[i-1].Name, entry.Name) >= 0 {
			return fmt.Errorf("asset %q is repeated or out of order", entry.Name)
		}
		if !slices.Contains([]Kind{Image, Sound, Map, Data}, entry.Kind) {
			return fmt.Errorf("asset %q has the unknown kind %q", entry.Name, entry.Kind)
		}
		previous, handedOver := int64(0), int64(0)
		if entry.Kind != Data {
			handedOver = entry.Size
		}
		for _, id := range entry.Needs {
			if entry.Kind != Map || id <= previous || id > int64(len(entries)) || entries[id-1].Kind != Image {
				return fmt.Errorf("asset %q can't need asset %d: a map needs images, in ascending order", entry.Name, id)
			}
			previous, handedOver = id, handedOver+entries[id-1].Size
		}
		if handedOver > MaxHandedOver {
			return fmt.Errorf("asset %q takes %d MiB, over the limit of %d MiB for a sound or for a map with its images",
				entry.Name, handedOver>>20, MaxHandedOver>>20)
		}
	}
	return nil
}

func tooManyAssets(count int) error {
	return fmt.Errorf("%d assets are over the limit of %d", count, MaxAssets)
}
