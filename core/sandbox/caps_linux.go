package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/core/sandbox/internal/launcher"
	"github.com/prometeu-go/prometeu/core/sandbox/internal/tree"
)

const (
	mebibyte = 1 << 20
	// mostThreads keeps a plugin from using up the process ids that the core needs too.
	mostThreads = 1024
)

// hardLimits stop one process between two looks of the watcher. They lie above
// the caps, so that a program gets far enough past one to be told which.
func hardLimits(limits Limits) launcher.Limits {
	return launcher.Limits{
		// Data counts what is reserved as well, such as every thread's whole stack.
		DataBytes: uint64(2*limits.MemoryMiB+512) * mebibyte,
		FileBytes: uint64(limits.ScratchMiB+1) * mebibyte,
		OpenFiles: uint64(limits.OpenFiles + 64),
	}
}

// enforce looks at the tree now and then, and kills it if it has passed a cap.
// The kernel's limits alone would miss shared memory, and sums over files and processes.
func (p *Process) enforce(launch *Launch) {
	interval, members := 200*time.Millisecond, tree.Tree{Leader: p.pid}.Members
	if launch.Builtin { // they start no children, and an idle console should stay idle
		interval, members = time.Second, func() []int { return []int{p.pid} }
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-p.done:
			return
		case <-ticker.C:
			if passed := passedCap(members(), launch.Dir, launch.Limits); passed != "" {
				p.stop("passed its cap of " + passed)
				return
			}
		}
	}
}

// usage is what a tree holds.
type usage struct {
	memory, scratch    int64
	openFiles, threads int
	nameless           map[[2]uint64]bool // by device and inode, so that each counts once
}

func passedCap(members []int, dir string, limits Limits) string {
	if len(members) > limits.Processes {
		return fmt.Sprintf("%d processes", limits.Processes)
	}
	used := usage{nameless: map[[2]uint64]bool{}}
	for _, pid := range members {
		used.addProcess("/proc/" + strconv.Itoa(pid))
	}
	switch {
	case used.memory > int64(limits.MemoryMiB)*mebibyte:
		return fmt.Sprintf("%d MiB of memory", limits.MemoryMiB)
	case used.threads > mostThreads:
		return fmt.Sprintf("%d threads", mostThreads)
	case used.openFiles > limits.OpenFiles:
		return fmt.Sprintf("%d open files", limits.OpenFiles)
	case !used.fitsWithFolder(dir, int64(limits.ScratchMiB)*mebibyte):
		return fmt.Sprintf("%d MiB of scratch space", limits.ScratchMiB)
	}
	return ""
}

// addProcess counts one process. If it has just ended, it holds nothing.
func (u *usage) addProcess(proc string) {
	var threads unix.Stat_t
	if unix.Stat(proc+"/task", &threads) == nil {
		u.threads += int(threads.Nlink) - 2
	}
	var size, resident int64
	pages, _ := os.ReadFile(proc + "/statm")
	_, _ = fmt.Sscan(string(pages), &size, &resident)
	if size == 0 {
		// The first thread has ended. The others may live on, and show what the process holds.
		if others, _ := os.ReadDir(proc + "/task"); len(others) > 1 {
			u.addProcess(proc + "/task/" + others[len(others)-1].Name())
		}
		return
	}
	u.memory += resident * int64(os.Getpagesize())

	descriptors, _ := os.ReadDir(proc + "/fd")
	u.openFiles += len(descriptors)
	for _, descriptor := range descriptors {
		path := proc + "/fd/" + descriptor.Name()
		var file unix.Stat_t
		if unix.Stat(path, &file) != nil || file.Nlink > 0 || file.Mode&unix.S_IFMT != unix.S_IFREG {
			continue
		}
		identity := [2]uint64{uint64(file.Dev), file.Ino}
		if u.nameless[identity] {
			continue
		}
		u.nameless[identity] = true
		if target, _ := os.Readlink(path); strings.HasPrefix(target, "/memfd:") {
			u.memory += file.Blocks * 512
		} else {
			u.scratch += file.Blocks * 512
		}
	}
}

// fitsWithFolder adds up a folder until it is past the cap. One that can't be measured doesn't fit.
func (u *usage) fitsWithFolder(dir string, most int64) bool {
	const leastCost = 4096 // so that empty files can't use up the disk's inodes
	err := filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR):
			return nil // removed meanwhile
		case err != nil:
			return err
		}
		if u.scratch += max(info.Sys().(*syscall.Stat_t).Blocks*512, leastCost); u.scratch > most {
			return fs.SkipAll
		}
		return nil
	})
	return err == nil && u.scratch <= most
}
