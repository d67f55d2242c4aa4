//go:build unix

package vm

import "golang.org/x/sys/unix"

// reserveMemory returns zeroed address space, which takes real memory only as it is touched.
func reserveMemory(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
}

func releaseMemory(memory []byte) error { return unix.Munmap(memory) }
