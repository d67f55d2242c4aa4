//go:build !amd64 && !arm64

package sandbox

import "golang.org/x/sys/unix"

// With no table of system calls, kernelSupport reports that nothing can be confined.
const auditArchitecture = 0

func buildFilter(*Program, Support, int) []unix.SockFilter { return deny() }
