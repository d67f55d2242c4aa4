//go:build !linux

package wire

import (
	"errors"
	"os"
)

// NewRings needs sealed shared memory, which only Linux has. Elsewhere the gRPC stream serves.
func NewRings() (Conn, []*os.File, error) { return nil, nil, errors.ErrUnsupported }

// OpenRings is the plugin's end of NewRings.
func OpenRings(memory, doorbell int) (Conn, error) { return nil, errors.ErrUnsupported }
