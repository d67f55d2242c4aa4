package sandbox

import (
	"maps"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// verdict is a piece of seccomp program in which every path returns.
type verdict []syscall.SockFilter

func allow() verdict { return verdict{{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}} }

func fail(number unix.Errno) verdict {
	return verdict{{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(number)}}
}

func deny() verdict { return fail(unix.EPERM) }

// askBroker suspends the call until the broker answers it.
func askBroker() verdict { return verdict{{Code: unix.BPF_RET, K: unix.SECCOMP_RET_USER_NOTIF}} }

// Offsets in the kernel's struct seccomp_data.
const (
	offsetNumber       = 0
	offsetArchitecture = 4
	offsetArguments    = 16
)

func load(offset uint32) syscall.SockFilter {
	return syscall.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

// branch compares the loaded word with a value.
func branch(comparison uint16, value uint32, then, otherwise verdict) verdict {
	jump := verdict{{Code: unix.BPF_JMP | comparison, K: value, Jf: uint8(len(then))}}
	if len(then) > 255 { // too far for a conditional jump
		jump = verdict{{Code: unix.BPF_JMP | comparison, K: value, Jt: 1}, {Code: unix.BPF_JMP | unix.BPF_JA, K: uint32(len(then))}}
	}
	return slices.Concat(jump, then, otherwise)
}

// argument is some bits of a system call's argument. Only its low 32 bits are
// seen, which is all that the kernel reads of every argument tested here.
type argument struct{ index, mask uint32 }

func arg(index uint32) argument { return argument{index, ^uint32(0)} }

func (a argument) bits(mask uint32) argument { return argument{a.index, mask} }

// oneOf gives the first verdict if the argument has one of the values.
func (a argument) oneOf(values []uint32, then, otherwise verdict) verdict {
	program := verdict{load(offsetArguments + 8*a.index), {Code: unix.BPF_ALU | unix.BPF_AND, K: a.mask}}
	for index, value := range values {
		later := uint8(len(values) - 1 - index)
		test := syscall.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: value, Jt: later}
		if later == 0 {
			test.Jf = uint8(len(then))
		}
		program = append(program, test)
	}
	return slices.Concat(program, then, otherwise)
}

func (a argument) only(values ...uint32) verdict   { return a.oneOf(values, allow(), deny()) }
func (a argument) except(values ...uint32) verdict { return a.oneOf(values, deny(), allow()) }

// span is a run of system call numbers with one verdict. It ends where the next begins.
type span struct {
	first   uint32
	verdict verdict
}

// compile turns a table of system calls into a binary search. The kernel runs
// the program for every number when it is installed, so a short path saves
// time at each start. Calls that aren't in the table don't exist, which is
// what makes libraries fall back to older ones.
func compile(table map[uint32]verdict) []syscall.SockFilter {
	var spans []span
	for number := range slices.Max(slices.Collect(maps.Keys(table))) + 2 {
		verdict, listed := table[number]
		if !listed {
			verdict = fail(unix.ENOSYS)
		}
		if len(spans) == 0 || !slices.Equal(verdict, spans[len(spans)-1].verdict) {
			spans = append(spans, span{number, verdict})
		}
	}
	native := slices.Concat(verdict{load(offsetNumber)}, search(spans))
	// Another architecture's calls have other numbers.
	return slices.Concat(verdict{load(offsetArchitecture)}, branch(unix.BPF_JEQ, auditArchitecture, native, fail(unix.ENOSYS)))
}

func search(spans []span) verdict {
	if len(spans) == 1 {
		return spans[0].verdict
	}
	middle := len(spans) / 2
	return branch(unix.BPF_JGE, spans[middle].first, search(spans[middle:]), search(spans[:middle]))
}
