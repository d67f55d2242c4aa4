package player

import (
	"bytes"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"

	"github.com/prometeu-go/prometeu/internal/cli/bundle"
	"github.com/prometeu-go/prometeu/internal/cli/play"
	"github.com/prometeu-go/prometeu/internal/config"
	"github.com/prometeu-go/prometeu/internal/install"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// unpackCarried gives the contracts, plugins, settings and grants that the author put in the bundle.
func unpackCarried(b *bundle.Bundle, cartridge *cart.Cartridge) (carried play.Carried, err error) {
	choices := &carried.Choices
	choices.Domains, choices.Plugins = map[string]config.Domain{}, map[string]*install.Installed{}
	var text bytes.Buffer
	if err := b.Copy(bundle.Choices, &text); err != nil {
		return carried, err
	}
	if err := json.Unmarshal(text.Bytes(), &choices.Layer); err != nil {
		return carried, err
	}
	if _, isChosen := choices.Domains["audio"]; !isChosen && !slices.Contains(cartridge.Manifest.Capabilities, "audio") {
		choices.Domains["audio"] = config.Domain{Use: "headless"}
	}
	err = bundle.TryCaches(func(cache string) error {
		carried.Contracts = nil
		for _, name := range b.List(bundle.Contracts) {
			unpacked, err := b.Unpack(path.Join(bundle.Contracts, name), cache)
			if err != nil {
				return err
			}
			carried.Contracts = append(carried.Contracts, unpacked)
		}
		for _, name := range b.List(bundle.Plugins) {
			installed, err := installCarried(b, name, cache)
			if err != nil {
				return err
			}
			choices.Plugins[installed.Domain+"/"+installed.Name] = installed
		}
		return nil
	})
	return carried, err
}

// installCarried gives a package a store of its own in the cache, unless it has one that is whole.
func installCarried(b *bundle.Bundle, name, cache string) (*install.Installed, error) {
	packed, err := b.Unpack(path.Join(bundle.Plugins, name), cache)
	if err != nil {
		return nil, err
	}
	store := install.Store(filepath.Join(filepath.Dir(packed), "installed"))
	for _, domain := range store.Domains() {
		for _, name := range store.Names(domain) {
			if installed, err := store.Find(domain, name); err == nil && installed.Verify() == nil {
				return installed, nil
			}
		}
	}
	archive, err := install.Open(packed)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	if err := store.Install(archive); err != nil {
		return nil, err
	}
	return store.Find(archive.Domain, archive.Name)
}
