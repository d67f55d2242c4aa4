package sandbox

import "golang.org/x/sys/unix"

const auditArchitecture = unix.AUDIT_ARCH_AARCH64

// addLegacyCalls has nothing to add: arm64 has only the newer form of each call.
func (t callTable) addLegacyCalls(Support, brokering) {}
