package project

import (
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// The codes of the diagnostics that are not the compiler's.
const (
	codeProject      = "E_PROJECT"
	codeAsset        = "E_ASSET"
	codeAssetWarning = "W_ASSET"
	codeLoneFile     = "W_LONE_FILE"
	codeCapability   = "W_CAPABILITY"
)

// diagnose gives a diagnostic for each of the errors joined in err. One that
// names no file of its own is about the given file.
func diagnose(err error, code, file string) pbs.Diagnostics {
	found := pbs.Diagnostic{File: file, Severity: pbs.Error, Code: code}
	switch err := err.(type) {
	case nil:
		return nil
	case interface{ Unwrap() []error }:
		var all pbs.Diagnostics
		for _, each := range err.Unwrap() {
			all = append(all, diagnose(each, code, file)...)
		}
		return all
	case *textfile.Error:
		found.File, found.Message = err.File, err.Message
		found.Line, found.Column, found.EndLine, found.EndColumn = err.Line, err.Column, err.Line, err.Column
	default:
		found.Message = err.Error()
	}
	return pbs.Diagnostics{found}
}
