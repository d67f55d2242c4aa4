package broker

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An address is a struct sockaddr in the core's own memory. It is never shorter than shortestAddress.
type address []byte

const (
	familyBytes     = 2
	shortestAddress = 4   // the family, and a port or the start of a name
	longestAddress  = 128 // struct sockaddr_storage
)

func (c *call) readAddress(pointer uint64, length int) (address, error) {
	if length < shortestAddress || length > longestAddress {
		return nil, unix.EINVAL
	}
	return c.read(pointer, length)
}

// unixAddress is the address of a path.
func unixAddress(path string) address {
	return append(binary.NativeEndian.AppendUint16(nil, unix.AF_UNIX), path+"\x00"...)
}

func (a address) family() int { return int(binary.NativeEndian.Uint16(a)) }

func (a address) hasPortAmong(ports []uint16) bool {
	return (a.family() == unix.AF_INET || a.family() == unix.AF_INET6) && slices.Contains(ports, binary.BigEndian.Uint16(a[familyBytes:]))
}

func (a address) isAbstract() bool { return a.family() == unix.AF_UNIX && a[familyBytes] == 0 }

// abstractName is written with an "@". Every byte counts in it, zeros too.
func (a address) abstractName() string { return "@" + string(a[familyBytes+1:]) }

func (a address) path() string {
	path, _, _ := bytes.Cut(a[familyBytes:], []byte{0})
	return string(path)
}

// pass makes a system call that takes a socket and an address: connect or bind.
func (a address) pass(number uintptr, socket int) error {
	for {
		switch _, _, errno := unix.Syscall(number, uintptr(socket), uintptr(unsafe.Pointer(&a[0])), uintptr(len(a))); errno {
		case 0:
			return nil
		case unix.EINTR:
		default:
			return errno
		}
	}
}

// A pinned is a file held by an O_PATH descriptor, so that renaming and linking can't change which file it is.
type pinned struct {
	*os.File
	info os.FileInfo
}

// pin follows a path from the thread's working folder. The caller closes the result.
func (c *call) pin(path string) (pinned, error) {
	if !filepath.IsAbs(path) {
		path = c.procPath("cwd/") + path
	}
	file, err := os.OpenFile(path, unix.O_PATH, 0)
	if err != nil {
		return pinned{}, err
	}
	info, err := file.Stat()
	if err != nil {
		file.Close()
	}
	return pinned{file, info}, err
}

// alias is a path that leads to this file and no other while it is open.
func (p pinned) alias() string { return "/proc/self/fd/" + strconv.Itoa(int(p.Fd())) }

func (p pinned) isAt(path string) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, p.info)
}

// realPath has no links in it. It is empty if the file was removed, or lies in another mount namespace.
func (p pinned) realPath() string {
	path, err := os.Readlink(p.alias())
	if err != nil || !p.isAt(path) {
		return ""
	}
	return path
}

// isWithin reports whether the file is one of the folders, or beneath one.
func (p pinned) isWithin(folders []string) bool {
	path := p.realPath()
	return path != "" && slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
	})
}
