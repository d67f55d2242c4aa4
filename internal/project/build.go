package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	// The names of the assets are known even if some are at fault, so one build
	// reports the mistakes of both kinds.
	if err != nil && imported.Assets == nil {
		return nil, diagnostics, ErrBuildFailed
	}
	isNamed := map[int64]bool{}
	program, compiled := p.compile(pbs.Input{Files: files, Assets: imported.Assets, OnAssetUse: func(id int64) { isNamed[id] = true }})
	diagnostics = slices.Concat(diagnostics, diagnoseAssets(imported, isNamed, program), compiled)
	cartridge, diagnostics, err := p.assemble(program, chosen, diagnostics)
	if err == nil {
		cartridge.Assets, cartridge.LargeAssets, cartridge.Icon = imported.Pack, imported.LargePack, icon
	}
	return cartridge, diagnostics, err
}

func (p *Project) buildLoneFile() (*cart.Cartridge, pbs.Diagnostics, error) {
	chosen, err := loneSettings(p.Path)
	if err != nil {
		return nil, nil, err
	}
	program, diagnostics := p.compile(pbs.Input{Files: os.DirFS(filepath.Dir(p.Path)), LoneFile: filepath.Base(p.Path)})
	cartridge, diagnostics, err := p.assemble(program, chosen, diagnostics)
	if folder := Around(chosen.Name); err != nil && folder != "" {
		diagnostics = append(diagnostics, pbs.Diagnostic{
			File: filepath.Base(p.Path), Severity: pbs.Warning, Code: codeLoneFile,
			Message: "this file was built alone, without its project's other files and assets",
			Hint:    "name the project's folder instead: " + folder,
		})
	}
	return cartridge, diagnostics, err
}

// Around gives the project that a full path is among the sources of, or "".
func Around(path string) string {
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

func (p *Project) contracts() []*contract.Contract {
	if p.options.Contracts == nil {
		return contract.Builtins()
	}
	return p.options.Contracts
}

func (p *Project) compile(input pbs.Input) (*pbs.Program, pbs.Diagnostics) {
	input.Contracts, input.Hot = p.contracts(), p.options.Hot
	if p.options.Compile != nil {
		return p.options.Compile(input)
	}
	return pbs.Compile(input)
}

// assemble gives a program its manifest, unless any diagnostic is an error.
func (p *Project) assemble(program *pbs.Program, chosen settings, diagnostics pbs.Diagnostics) (*cart.Cartridge, pbs.Diagnostics, error) {
	if diagnostics.HasErrors() {
		return nil, diagnostics, ErrBuildFailed
	}
	manifest := chosen.manifest(program.Domains)
	diagnostics = append(diagnostics, checkCapabilities(manifest.Capabilities, program.Domains, p.contracts())...)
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
