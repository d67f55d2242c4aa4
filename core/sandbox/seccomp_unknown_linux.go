//go:build !amd64 && !arm64

package sandbox

import "syscall"

// With no table of system calls, kernelSupport reports that nothing can be confined.
const auditArchitecture = 0

func buildFilter(*Program, Support, brokering, int) []syscall.SockFilter { return deny() }
