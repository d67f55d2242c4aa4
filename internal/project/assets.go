package project

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/userdir"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// cacheFolder gives the folder that keeps a project's imported assets, or "" if there can be none.
func cacheFolder(project string) string {
	root, err := userdir.Cache()
	fullPath, pathErr := filepath.Abs(project)
	if err != nil || pathErr != nil {
		return ""
	}
	return filepath.Join(root, "imports", fmt.Sprintf("%016x", xxh3.HashString(fullPath)))
}

// diagnoseAssets reports every file that can't be imported: as an error if the program names it, and else as a warning.
// The program may be nil.
func diagnoseAssets(imported *importer.Result, isNamed map[int64]bool, program *pbs.Program) (diagnostics pbs.Diagnostics) {
	// A program that looks assets up names them in its strings.
	texts := map[string]bool{}
	isFind := func(call pbx.HostCall) bool { return call.Module == "assets" && call.Name == "find" }
	if program != nil && len(imported.Faults) > 0 && slices.ContainsFunc(program.PBX.HostCalls, isFind) {
		for _, text := range program.PBX.Strings {
			texts[text] = text != ""
		}
	}
	for _, fault := range imported.Faults {
		found, asset := diagnose(fault.Err, codeAsset, ""), imported.Assets[fault.ID-1]
		if !isNamed[fault.ID] && !texts[asset.Name] && !texts[asset.FullName] {
			found[0].Severity, found[0].Code = pbs.Warning, codeAssetWarning
			found[0].Hint = "the program doesn't name this file, so it is left out"
		}
		diagnostics = append(diagnostics, found...)
	}
	for _, warning := range imported.Warnings {
		diagnostics = append(diagnostics,
			pbs.Diagnostic{File: warning.Path, Severity: pbs.Warning, Code: codeAssetWarning, Message: warning.Message})
	}
	return diagnostics
}
