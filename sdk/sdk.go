// Package sdk is the root of all that a plugin author imports: package plugin to serve a domain, one package for each
// domain's API and reference implementation, and package conformance to check the result.
package sdk

import "embed"

// Source holds these packages' source. The module isn't published, so a new plugin gets a copy.
//
//go:embed assets conformance contract fs gfx internal plugin system textfile wire
//go:embed audio/*.go audio/internal audio/speaker cart/*.go cart/pack
var Source embed.FS
