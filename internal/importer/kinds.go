package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer/internal/ldtk"
	"github.com/prometeu-go/prometeu/internal/importer/internal/tiled"
	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
	"github.com/prometeu-go/prometeu/sdk/audio/codec"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// The importer has kinds beyond a pack's.
const (
	fontKind    pack.Kind = "font"    // an image to a pack, so that every assets plugin hands it to gfx
	jsonKind    pack.Kind = "json"    // a map, a sheet or raw data, by its content
	sheetKind   pack.Kind = "sheet"   // an image that JSON describes
	workingKind pack.Kind = "working" // an editor's own file, which is of no use to a game
)

var catalogKinds = map[pack.Kind]catalog.Kind{
	pack.Image: catalog.Image, sheetKind: catalog.Image, fontKind: catalog.Font,
	pack.Sound: catalog.Sound, pack.Map: catalog.Map, pack.Data: catalog.Data,
}

func extensionOf(file string) string { return strings.ToLower(path.Ext(file)) }

func kindOf(file string) pack.Kind {
	switch extensionOf(file) {
	case ".png", ".gif", ".jpg", ".jpeg", ".bmp", ".webp", ".aseprite", ".ase":
		return pack.Image
	case ".tmx", ".tmj", ".world", ".ldtk":
		return pack.Map
	case ".json":
		return jsonKind
	case ".ttf", ".otf", ".fnt":
		return fontKind
	case ".psd", ".psb", ".xcf", ".kra", ".clip", ".pxo", ".pyxel", ".ai", ".blend", ".blend1", ".flp", ".als", ".aup", ".aup3", ".mmpz":
		return workingKind
	}
	if slices.Contains(codec.Extensions, extensionOf(file)) {
		return pack.Sound
	}
	return pack.Data
}

// belongsToEditor reports whether a file is a part of maps, or Tiled's own. Such a file is no asset.
func belongsToEditor(file string) bool {
	return slices.Contains([]string{".tsx", ".tsj", ".tx", ".tj", ".tiled-project", ".tiled-session", ".ldtkl"}, extensionOf(file))
}

func kindOfJSON(file string, data []byte) pack.Kind {
	text, err := textfile.Decode(file, data)
	mentions := func(key string) bool { return bytes.Contains(text, []byte(`"`+key+`"`)) }
	var keys struct{ Orientation, TileWidth, Layers, Tilesets, Frames, Textures, Meta json.RawMessage }
	if err != nil || !mentions("tilewidth") && !(mentions("frame") && mentions("image")) || json.Unmarshal(text, &keys) != nil {
		return pack.Data
	}
	switch {
	case keys.Orientation != nil && keys.TileWidth != nil && keys.Layers != nil && keys.Tilesets != nil:
		return pack.Map
	case keys.Meta != nil && (keys.Frames != nil || keys.Textures != nil):
		return sheetKind
	}
	return pack.Data
}

// convert fills in a source's product.
func convert(from *source, wanted recipe) (err error) {
	made, kind := from.made, wanted.Kind
	if kind == workingKind {
		return errors.New(`this is an editor's working file; export it, or give it "raw": true in ` + SettingsFile)
	}
	var data []byte
	if kind != pack.Map {
		if data, err = from.ReadFile(wanted.Path); err != nil {
			return err
		}
	}
	if kind == jsonKind {
		kind = kindOfJSON(wanted.Path, data)
	}
	made.Kind, made.Description.Kind = kind, catalogKinds[kind]
	switch kind {
	case pack.Image:
		return importImage(made, data, wanted)
	case sheetKind:
		return importSheet(from, data, wanted.Path)
	case fontKind:
		made.Kind = pack.Image
		return importFont(made, from, data, wanted)
	case pack.Sound:
		made.Payload, made.Warnings, err = codec.ImportWithWarnings(data)
	case pack.Map:
		return importMap(from, wanted.Path)
	default:
		made.Payload = data
	}
	return err
}

func importMap(from *source, file string) error {
	var load func(tilemap.Project, string) (*tilemap.World, error)
	switch extensionOf(file) {
	case ".ldtk":
		load = ldtk.Load
	case ".world":
		load = tiled.LoadWorld
	default:
		load = tiled.Load
	}
	world, err := load(from, file)
	if err != nil {
		return err
	}
	made := from.made
	made.Payload, made.Images, made.Warnings = world.Encode(), world.Images, world.Warnings
	made.Description.Layers, made.Description.HasEffects = world.LayerNames, world.HasEffects
	return nil
}
