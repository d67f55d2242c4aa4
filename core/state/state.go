// Package state is the file that holds a game as it is between two frames.
//
// A state has the game's values as the VM's typed graph, and each domain's checkpoint. Assets are only named, since the
// cartridge has them. Decode checks no more than that a file is whole: whoever loads a state must still trust none of it.
package state

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

const (
	// Extension ends the usual name of a state, and Magic starts its contents.
	Extension = ".pmstate"
	Magic     = "PMST"
	// MaxSize is room for a full heap.
	MaxSize = 512 << 20

	version = 1
	// The magic and the version are followed by the checksum of the rest, and that starts with the length of the description.
	checksumAt = 8
	bodyAt     = checksumAt + sha256.Size
	maxFrame   = 1 << 53
)

// A State is a game before one of its frames. Its slices are never changed, so copies share them.
type State struct {
	AppID uint64 `json:"app_id,string"`
	Title string `json:"title"`
	Frame int64  `json:"frame"`
	Seed  int64  `json:"seed,string"`
	// Assets has the name of each asset, at its id.
	Assets []string `json:"assets"`
	// Input is what the last frame read, as input.Registers encodes it.
	Input   []byte            `json:"input"`
	Domains map[string]Domain `json:"domains"`
	Values  []byte            `json:"-"`
}

// A Domain is the state of one. That of an external domain is what its plugin exports, in place of a checkpoint.
type Domain struct {
	Checkpoint []byte `json:"checkpoint,omitempty"`
	// Assets lists those that it has been handed.
	Assets []int64 `json:"assets,omitempty"`
}

// Encode gives the file.
func (s *State) Encode() []byte {
	description, _ := json.Marshal(s) // numbers, text and bytes can't fail
	le := binary.LittleEndian
	file := slices.Concat(le.AppendUint32([]byte(Magic), version), make([]byte, sha256.Size),
		le.AppendUint32(nil, uint32(len(description))), description, s.Values)
	*(*[sha256.Size]byte)(file[checksumAt:]) = sha256.Sum256(file[bodyAt:])
	return file
}

// Decode reads a file, part of which the state keeps.
func Decode(file []byte) (*State, error) {
	le := binary.LittleEndian
	switch {
	case !bytes.HasPrefix(file, []byte(Magic)):
		return nil, errors.New("it is not a Prometeu save state")
	case len(file) > MaxSize:
		return nil, fmt.Errorf("it is over the limit of %d MiB for a state", MaxSize>>20)
	case len(file) >= checksumAt && le.Uint32(file[len(Magic):]) != version:
		return nil, fmt.Errorf("it is a state of version %d, and this console reads version %d", le.Uint32(file[len(Magic):]), version)
	case len(file) < bodyAt+4 || sha256.Sum256(file[bodyAt:]) != [sha256.Size]byte(file[checksumAt:]):
		return nil, errors.New("it is damaged, or cut short: its checksum doesn't match")
	}
	size, rest, s := uint64(le.Uint32(file[bodyAt:])), file[bodyAt+4:], new(State)
	if size > uint64(len(rest)) || json.Unmarshal(rest[:size], s) != nil || s.Frame < 0 || s.Frame > maxFrame {
		return nil, errors.New("its description is damaged")
	}
	s.Values = rest[size:]
	return s, nil
}

// Read is Decode for a path, which its errors name.
func Read(path string) (*State, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxSize {
		return nil, fmt.Errorf("%s is over the limit of %d MiB for a state", path, MaxSize>>20)
	}
	var s *State
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err == nil {
		s, err = Decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}
