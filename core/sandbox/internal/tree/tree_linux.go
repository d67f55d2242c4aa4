package tree

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// Tree is a process and its descendants.
//
// A confined process can't leave its leader's group. An unconfined one can, so
// such a tree also has a mark: a random value of RLIMIT_LOCKS, a limit that the
// kernel no longer uses but that every descendant inherits, daemons included.
type Tree struct {
	Leader int
	Mark   uint64 // 0 if confined
}

// Members lists the processes of the tree.
func (t Tree) Members() []int {
	proc, err := os.Open("/proc")
	if err != nil {
		return []int{t.Leader}
	}
	defer proc.Close()
	names, _ := proc.Readdirnames(0) // a part of the list is still of use
	var members []int
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil && t.holds(pid) {
			members = append(members, pid)
		}
	}
	return members
}

func (t Tree) holds(pid int) bool {
	if t.Mark == 0 {
		group, err := unix.Getpgid(pid)
		return err == nil && group == t.Leader
	}
	var limit unix.Rlimit
	return unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil && limit.Cur == t.Mark
}

// Kill sends SIGKILL to every process of the tree. One that is already gone is no error.
func (t Tree) Kill() {
	_ = unix.Kill(-t.Leader, unix.SIGKILL)
	if t.Mark == 0 {
		return
	}
	// A process may fork between the listing and its death, so look until nobody is new.
	killed := map[int]bool{}
	for known := -1; known != len(killed); {
		known = len(killed)
		for _, pid := range t.Members() {
			killed[pid] = true
			_ = unix.Kill(pid, unix.SIGKILL)
		}
	}
}
