package sandbox

import (
	"os"
	"strconv"
)

// ABIVariable names the environment variable that lowers the Landlock ABI in
// use, to behave as an older kernel would. 0 is a kernel without Landlock.
const ABIVariable = "PROMETEU_LANDLOCK_ABI"

// The first Landlock ABI that can restrict each thing.
const (
	abiRename      = 2
	abiTruncate    = 3
	abiTCP         = 4
	abiDeviceIoctl = 5
	abiScopes      = 6 // signals and abstract sockets
	abiUnixSockets = 9
)

// Support is what this machine can enforce.
type Support struct {
	ABI    int    // the Landlock ABI in use; 0 if nothing can be confined
	Reason string // why not, if ABI is 0
}

// Available reports what this machine can enforce.
func Available() Support {
	support := kernelSupport()
	forced, err := strconv.ParseUint(os.Getenv(ABIVariable), 10, 8)
	switch {
	case err != nil || int(forced) >= support.ABI:
		return support
	case forced == 0:
		return Support{Reason: ABIVariable + " is 0"}
	}
	return Support{ABI: int(forced)}
}

// Confines reports whether plugins can be confined at all.
func (s Support) Confines() bool { return s.ABI > 0 }
