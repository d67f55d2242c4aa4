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

// Excess says what a grant reaches on this kernel beyond its name, or is empty.
func (s Support) Excess(grant Grant) string {
	switch {
	case !s.Confines():
		return ""
	case grant.Kind == Connect && s.ABI < abiTCP:
		return "on this kernel it can connect to and listen on every TCP port, and reaches every Unix socket of yours"
	case grant.Kind == Listen && s.ABI < abiTCP:
		return "on this kernel it can listen on every TCP port"
	case (grant.Kind == Display || grant.Kind == Sound || grant.Kind == Connect) && s.ABI < abiUnixSockets:
		return "on this kernel it reaches every Unix socket of yours, the desktop's session bus included"
	}
	return ""
}
