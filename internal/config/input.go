package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/core/input"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// Input is what a layer says of the keys and the gamepads.
type Input struct {
	Bindings input.Bindings `json:"bindings,omitempty"`
	// GamepadMappings lists files such as SDL's gamecontrollerdb.txt.
	GamepadMappings []string `json:"gamepad_mappings,omitempty"`
}

type inputTable struct {
	GamepadMappings []string            `toml:"gamepad_mappings"`
	Pad0            map[string][]string `toml:"pad0"`
	Pad1            map[string][]string `toml:"pad1"`
	Pad2            map[string][]string `toml:"pad2"`
	Pad3            map[string][]string `toml:"pad3"`
	Console         map[string][]string `toml:"console"`
	Gamepad         map[string][]string `toml:"gamepad"`
}

func (t inputTable) parse() (Input, error) {
	bindings := input.Bindings{"pad0": t.Pad0, "pad1": t.Pad1, "pad2": t.Pad2, "pad3": t.Pad3, "console": t.Console, "gamepad": t.Gamepad}
	_, err := input.NewKeymap(bindings)
	return Input{bindings, t.GamepadMappings}, err
}

func (i Input) under(top Input) Input {
	merged := Input{overlay(i.Bindings, nil), slices.Concat(i.GamepadMappings, top.GamepadMappings)}
	for table, bindings := range top.Bindings {
		merged.Bindings[table] = overlay(i.Bindings[table], bindings)
	}
	return merged
}

// Input gives the player's keymap, and the lines of all the files of gamepad mappings.
func (c *Config) Input() (keymap *input.Keymap, mappings string, err error) {
	var lines strings.Builder
	for _, path := range c.merged.Input.GamepadMappings {
		data, err := readSmallFile(path)
		if err == nil {
			data, err = textfile.Decode(path, data)
		}
		if err != nil {
			return nil, "", fmt.Errorf("input.gamepad_mappings: %w", err)
		}
		lines.Write(append(data, '\n'))
	}
	keymap, err = input.NewKeymap(c.merged.Input.Bindings)
	return keymap, lines.String(), err
}
