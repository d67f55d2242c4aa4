package wire

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages is for a fresh buffer that is about to be filled. With large
// assets, taking page faults is most of the time that a recovery takes.
func preferHugePages(buffer []byte) {
	if len(buffer) >= 4<<20 {
		toPage := -uintptr(unsafe.Pointer(&buffer[0])) % uintptr(os.Getpagesize())
		_ = unix.Madvise(buffer[toPage:], unix.MADV_HUGEPAGE) // only advice
	}
}
