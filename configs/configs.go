// Package configs embeds the shipped profiles and sandbox policies, from where users can read them.
package configs

import "embed"

// Files holds the profiles at its top, and one sandbox policy for each domain under policies/.
//
//go:embed *.toml policies
var Files embed.FS
