package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// formatVersion is the version of profiles, policies and the user's files.
const formatVersion = 1

// layerFile is a Layer as TOML. The five domains are fields, so that a misspelt one is an unknown key.
type layerFile struct {
	Version int               `toml:"version"`
	Sandbox sandboxKey        `toml:"sandbox"`
	DataDir string            `toml:"data_dir"`
	Gfx     chainedDomain     `toml:"gfx"`
	Audio   chainedDomain     `toml:"audio"`
	Assets  Domain            `toml:"assets"`
	Fs      Domain            `toml:"fs"`
	System  Domain            `toml:"system"`
	Others  map[string]Domain `toml:"domains"`
	Input   inputTable        `toml:"input"`
}

// chainedDomain is gfx or audio, with a table for each filter or mirror that needs one.
type chainedDomain struct {
	Domain
	Plugins map[string]struct {
		Allow    []sandbox.Grant    `toml:"allow"`
		Settings map[string]Setting `toml:"settings"`
	} `toml:"plugins"`
}

// sandboxKey is checked as it is decoded, so that a mistake gets its line.
type sandboxKey struct{ value Sandbox }

func (k *sandboxKey) UnmarshalText(text []byte) (err error) {
	k.value, err = parseSandbox(string(text))
	return err
}

func parseLayer(path string, data []byte) (Layer, error) {
	var file layerFile
	if err := decode(path, data, &file); err != nil {
		return Layer{}, err
	}
	domains := map[string]Domain{"assets": file.Assets, "fs": file.Fs, "system": file.System}
	for name, domain := range map[string]chainedDomain{"gfx": file.Gfx, "audio": file.Audio} {
		domains[name] = domain.Domain
		for plugin, own := range domain.Plugins {
			domains[name+"."+plugin] = Domain{Allow: own.Allow, Settings: own.Settings}
		}
	}
	for name, domain := range file.Others {
		if slices.Contains(contract.Domains, name) {
			return Layer{}, fmt.Errorf("%s: write [%s], not [domains.%[2]s]", path, name)
		}
		domains[name] = domain
	}
	for name, domain := range domains {
		if slices.Contains(domain.Allow, sandbox.Grant{}) {
			return Layer{}, fmt.Errorf("%s: %s.allow needs %s", path, name, shapeOf(toml.Key{"allow"}))
		}
		if err := checkChained(name, domain); err != nil {
			return Layer{}, fmt.Errorf("%s: %w", path, err)
		}
		limits := domain.Limits
		const most = 1 << 24
		if values := []int{limits.MemoryMiB, limits.ScratchMiB, limits.OpenFiles, limits.Processes}; slices.Min(values) < 0 || slices.Max(values) > most {
			return Layer{}, fmt.Errorf("%s: each of %s's limits must be from 1 to %d, or 0 for the default", path, name, most)
		}
	}
	input, err := file.Input.parse()
	if err != nil {
		return Layer{}, fmt.Errorf("%s: %w", path, err)
	}
	return Layer{file.Sandbox.value, file.DataDir, domains, input}, nil
}

// decode reads TOML strictly, and words its errors for people who know no Go.
func decode[T any](path string, data []byte, target *T) error {
	text, err := textfile.Decode(path, data)
	if err != nil {
		return err
	}
	// The version comes first: a newer file's keys are no mistakes.
	var header struct{ Version int }
	if toml.Unmarshal(text, &header) == nil && header.Version != 0 && header.Version != formatVersion {
		return fmt.Errorf("%s is a config of version %d, and this console reads version %d", path, header.Version, formatVersion)
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(target)
	if err == nil {
		return nil
	}
	mistake, located := errors.AsType[*toml.DecodeError](err)
	if !located {
		return fmt.Errorf("%s: %s", path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	key, message := mistake.Key(), strings.TrimPrefix(mistake.Error(), "toml: ")
	if _, unknown := errors.AsType[*toml.StrictMissingError](err); unknown {
		message = fmt.Sprintf("unknown key %q; %s", strings.Join(key, "."), keysBeside(key))
	} else if len(key) > 0 && strings.HasPrefix(message, "cannot ") {
		message = fmt.Sprintf("%s needs %s", strings.Join(key, "."), shapeOf(key))
	}
	line, column := mistake.Position()
	offset := column - 1 // the library counts bytes, and takes a character's first byte for all of it
	for _, before := range bytes.SplitAfter(text, []byte("\n"))[:line-1] {
		offset += len(before)
	}
	if stray := textfile.StrayAt(text, offset); stray != "" && (strings.Contains(message, "U+00") || !strings.Contains(message, `"`)) {
		message = stray
	}
	return textfile.ErrorAt(path, text, offset, message)
}

func keysBeside(key toml.Key) string {
	switch {
	case slices.Contains(key[:len(key)-1], "limits"):
		return "the limits are memory_mib, scratch_mib, open_files and processes"
	case len(key) > 1 && key[0] == "input":
		return "input has gamepad_mappings, and the tables pad0 to pad3, console and gamepad"
	case len(key) > 3 && key[1] == "plugins":
		return "a filter or a mirror has allow and settings"
	case len(key) > 1 && (key[0] == "domains" || slices.Contains(contract.Domains, key[0])):
		return "a domain has use, fallbacks, allow, settings and limits; gfx and audio also filters, mirrors and plugins.NAME"
	}
	return "a config has version, sandbox, data_dir, the tables input, " + strings.Join(contract.Domains, ", ") + ", and domains.NAME for any other"
}

func shapeOf(key toml.Key) string {
	last, parents := key[len(key)-1], key[:len(key)-1]
	switch {
	case slices.Contains(parents, "settings"):
		return "text, a number, true or false"
	case slices.Contains(parents, "limits") || last == "version":
		return "a whole number"
	case slices.Contains([]string{"fallbacks", "allow", "filters", "mirrors", "gamepad_mappings"}, last) || len(key) > 2 && key[0] == "input":
		return `a list of text, such as ["a", "b"]`
	case last == "use" || last == "data_dir" || last == "sandbox":
		return "text in quotes"
	}
	return "to be a table, as in [" + strings.Join(key, ".") + "]"
}
