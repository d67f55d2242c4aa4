package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

func (p *Project) buildFolder(files fs.FS) (*cart.Cartridge, pbs.Diagnostics, error) {
	chosen, err := readSettings(files)
	if err != nil {
		return nil, diagnose(err, codeProject, SettingsFile), ErrBuildFailed
	}
	imported, err := p.importer.Import(files, chosen.Assets)
	p.Sources = imported.Sources
	icon, iconErr := p.readIcon(files, chosen.Icon)
	diagnostics := append(diagnose(iconErr, codeProject, SettingsFile), diagnose(err, codeAsset, "")...)
	for _, warning := range imported.Warnings {
		diagnostics = append(diagnostics, pbs.Diagnostic{File: warning.Path, Severity: pbs.Warning, Code: codeAssetWarning, Message: warning.Message})
	}
	// The names of the assets are known even if some are at fault, so one build
	// reports the mistakes of both kinds.
	if err != nil && imported.Assets == nil {
		return nil, diagnostics, ErrBuildFailed
	}
	input := pbs.Input{Files: files}
	for _, asset := range imported.Assets {
		input.Assets = append(input.Assets, describeAsset(asset))
	}
	cartridge, diagnostics, err := p.compile(input, chosen, diagnostics)
	if err == nil {
		cartridge.Assets, cartridge.Icon = imported.Pack, icon
	}
	return cartridge, diagnostics, err
}

func describeAsset(asset importer.Asset) pbs.Asset {
	return pbs.Asset{
		Name:  asset.Name,
		Width: asset.Width, Height: asset.Height, TileWidth: asset.TileWidth, TileHeight: asset.TileHeight,
	}
}

func (p *Project) buildLoneFile() (*cart.Cartridge, pbs.Diagnostics, error) {
	chosen, err := loneSettings(p.Path)
	if err != nil {
		return nil, nil, err
	}
	cartridge, diagnostics, err := p.compile(pbs.Input{Files: os.DirFS(filepath.Dir(p.Path)), LoneFile: filepath.Base(p.Path)}, chosen, nil)
	if folder := projectAround(chosen.Name); err != nil && folder != "" {
		diagnostics = append(diagnostics, pbs.Diagnostic{
			File: filepath.Base(p.Path), Severity: pbs.Warning, Code: codeLoneFile,
			Message: "this file was built alone, without its project's other files and assets",
			Hint:    "name the project's folder instead: " + folder,
		})
	}
	return cartridge, diagnostics, err
}

// projectAround gives the project that a full path is among the sources of, or "".
func projectAround(path string) string {
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if filepath.Base(path) == pbs.Frontend().SourceRoot && Exists(parent) {
			return parent
		}
	}
	return ""
}

// LoneManifest gives the manifest of a game that is one file and reaches these domains.
func LoneManifest(path string, reachedDomains []string) (cart.Manifest, error) {
	chosen, err := loneSettings(path)
	return chosen.manifest(reachedDomains), err
}

func loneSettings(path string) (settings, error) {
	// The saves belong to the file, by whichever path it was reached.
	fullPath, err := filepath.Abs(path)
	if err == nil {
		fullPath, err = filepath.EvalSymlinks(fullPath)
	}
	name := filepath.Base(path)
	return settings{Name: fullPath, Title: strings.TrimSuffix(name, filepath.Ext(name))}, err
}

// compile adds the program and the manifest, unless any diagnostic, old or new, is an error.
func (p *Project) compile(input pbs.Input, chosen settings, diagnostics pbs.Diagnostics) (*cart.Cartridge, pbs.Diagnostics, error) {
	if input.Contracts = p.options.Contracts; input.Contracts == nil {
		input.Contracts = contract.Builtins()
	}
	program, compiled := pbs.Compile(input)
	if diagnostics = append(diagnostics, compiled...); diagnostics.HasErrors() {
		return nil, diagnostics, ErrBuildFailed
	}
	manifest := chosen.manifest(program.Domains)
	diagnostics = append(diagnostics, checkCapabilities(manifest.Capabilities, program.Domains, input.Contracts)...)
	return &cart.Cartridge{Manifest: manifest, Program: program.Encoded, FromSource: true}, diagnostics, nil
}

// checkCapabilities only warns: it is the console that withholds a capability, with a Trap.
func checkCapabilities(granted, reached []string, contracts []*contract.Contract) pbs.Diagnostics {
	var warnings pbs.Diagnostics
	warn := func(format string, domain string) {
		warnings = append(warnings, pbs.Diagnostic{File: SettingsFile, Severity: pbs.Warning, Code: codeCapability, Message: fmt.Sprintf(format, domain)})
	}
	for _, domain := range reached {
		if !slices.Contains(granted, domain) {
			warn(`the program calls the domain %q, which "capabilities" leaves out, so it will Trap at boot`, domain)
		}
	}
	for _, domain := range granted {
		if !slices.Contains(reached, domain) && !slices.ContainsFunc(contracts, func(known *contract.Contract) bool { return known.Domain == domain }) {
			warn(`"capabilities" names %q, which is not a domain`, domain)
		}
	}
	return warnings
}
