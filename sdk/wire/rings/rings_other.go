//go:build !linux

package rings

import (
	"errors"
	"os"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// New needs sealed shared memory, which only Linux has. Elsewhere the gRPC stream serves.
func New() (wire.Conn, []*os.File, error) { return nil, nil, errors.ErrUnsupported }

// Open is the plugin's end of New.
func Open(memory, doorbell int) (wire.Conn, error) { return nil, errors.ErrUnsupported }
