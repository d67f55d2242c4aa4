//go:build !amd64

package enlarge

import "github.com/prometeu-go/prometeu/sdk/gfx"

func row(target []uint32, pixels []gfx.Color, scale int) { rowPortable(target, pixels, scale) }
