package pbs

import (
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// preferLatin1Text gives version 1 of gfx's text calls to a program that can make no character beyond Latin-1.
// For such text the versions draw the same pixels, and version 1 is served by every plugin and every console.
func preferLatin1Text(program *pbx.Program) {
	isWide := func(text string) bool {
		return strings.ContainsFunc(text, func(character rune) bool { return character > 0xFF })
	}
	givesText := func(call pbx.HostCall) bool { return slices.Contains(call.Results, pbx.Str) }
	makesText := func(intrinsic pbx.Intrinsic) bool { return intrinsic.Name == "bytes.to_str" }
	if slices.ContainsFunc(program.Strings, isWide) || slices.ContainsFunc(program.HostCalls, givesText) ||
		slices.ContainsFunc(program.Intrinsics, makesText) {
		return
	}
	for i, call := range program.HostCalls {
		isDeclared := func(other pbx.HostCall) bool {
			return other.Module == call.Module && other.Name == call.Name && other.Version == 1
		}
		isText := call.Module == "gfx" && call.Version == 2 && (call.Name == "text" || call.Name == "text_scaled")
		if isText && !slices.ContainsFunc(program.HostCalls, isDeclared) {
			program.HostCalls[i].Version = 1
		}
	}
}
