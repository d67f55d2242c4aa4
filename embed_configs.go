package prometeu

import "embed"

// Configs holds the shipped profiles under configs/, and the sandbox policies under configs/policies/.
//
//go:embed configs
var Configs embed.FS
