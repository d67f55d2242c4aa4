package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Landlock's rights over files, from the kernel's landlock.h.
const (
	rightExecute = 1 << iota
	rightWriteFile
	rightReadFile
	rightReadDir
	rightRemoveDir
	rightRemoveFile
	rightMakeChar
	rightMakeDir
	rightMakeRegular
	rightMakeSocket
	rightMakeFifo
	rightMakeBlock
	rightMakeSymlink
	rightRefer
	rightTruncate
	rightDeviceIoctl
	rightUnixSocket

	rightsOfFirstABI = rightRefer - 1
	// rightsOfFile are those that a rule on something other than a folder may name.
	rightsOfFile = rightExecute | rightWriteFile | rightReadFile | rightTruncate | rightDeviceIoctl | rightUnixSocket

	ruleNetPort = 2
)

var rightsOfUse = [...]uint64{
	useRead: rightExecute | rightReadFile | rightReadDir,
	useList: rightReadDir,
	// No links: a later, less confined reader could be led through one to any file.
	useWrite: rightReadFile | rightReadDir | rightWriteFile | rightTruncate | rightRemoveDir | rightRemoveFile |
		rightMakeDir | rightMakeRegular | rightMakeSocket | rightRefer | rightDeviceIoctl | rightUnixSocket,
	useDevice: rightReadFile | rightReadDir | rightWriteFile | rightTruncate | rightDeviceIoctl,
	useSocket: rightUnixSocket,
}

func kernelSupport() Support {
	if auditArchitecture == 0 {
		return Support{Reason: "the sandbox has no system call table for " + runtime.GOARCH}
	}
	abi, _, number := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	switch number {
	case 0:
	case unix.EOPNOTSUPP:
		return Support{Reason: "Landlock is off; add it to the kernel's lsm= option"}
	default:
		return Support{Reason: "Landlock is missing; it needs Linux 5.13, and a container that permits it"}
	}
	if _, err := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); err != nil {
		return Support{Reason: "this kernel has no seccomp"}
	}
	return Support{ABI: int(abi)}
}

// restrictions is the start of the kernel's struct landlock_ruleset_attr.
type restrictions struct{ files, ports, scopes uint64 }

// ruleset is a Landlock ruleset: all that it handles is denied, except where a rule allows it.
type ruleset struct {
	file    *os.File
	handled restrictions
}

func newRuleset(support Support) (*ruleset, error) {
	since := func(abi int, bits uint64) uint64 {
		if support.ABI < abi {
			return 0
		}
		return bits
	}
	handled := restrictions{
		files: rightsOfFirstABI | since(abiRename, rightRefer) | since(abiTruncate, rightTruncate) |
			since(abiDeviceIoctl, rightDeviceIoctl) | since(abiUnixSockets, rightUnixSocket),
		ports:  since(abiTCP, unix.LANDLOCK_ACCESS_NET_BIND_TCP|unix.LANDLOCK_ACCESS_NET_CONNECT_TCP),
		scopes: since(abiScopes, unix.LANDLOCK_SCOPE_SIGNAL|unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET),
	}
	fd, _, number := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if number != 0 {
		return nil, fmt.Errorf("create the Landlock rules: %w", number)
	}
	return &ruleset{os.NewFile(fd, "landlock"), handled}, nil
}

func (r *ruleset) add(paths []pathRule, grants []Grant) error {
	for _, rule := range paths {
		if err := r.addPath(rule); err != nil {
			return fmt.Errorf("allow %s: %w", rule.path, err)
		}
	}
	for _, grant := range grants {
		rule := struct{ rights, port uint64 }{port: uint64(grant.port())}
		switch {
		case grant.Kind == Listen:
			rule.rights = unix.LANDLOCK_ACCESS_NET_BIND_TCP
		case grant.Kind == Connect && grant.host() == "": // Landlock knows no hosts, so only the broker connects to one.
			rule.rights = unix.LANDLOCK_ACCESS_NET_CONNECT_TCP
		}
		if rule.rights&r.handled.ports == 0 {
			continue
		}
		if err := r.addRule(ruleNetPort, unsafe.Pointer(&rule)); err != nil {
			return fmt.Errorf("allow %s: %w", grant, err)
		}
	}
	return nil
}

func (r *ruleset) addPath(rule pathRule) error {
	fd, err := unix.Open(rule.path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // what the core can't reach, the plugin doesn't get
	}
	defer unix.Close(fd)
	var status unix.Stat_t
	if err := unix.Fstat(fd, &status); err != nil {
		return err
	}
	rights := rightsOfUse[rule.use] & r.handled.files
	if status.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= rightsOfFile
	}
	if rights == 0 {
		return nil
	}
	beneath := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}
	return r.addRule(unix.LANDLOCK_RULE_PATH_BENEATH, unsafe.Pointer(&beneath))
}

func (r *ruleset) addRule(kind uintptr, rule unsafe.Pointer) error {
	if _, _, number := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, r.file.Fd(), kind, uintptr(rule), 0, 0, 0); number != 0 {
		return number
	}
	return nil
}
