package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// hog takes a fixed amount of something, and keeps it.
func hog(args []string) error {
	time.Sleep(time.Nanosecond) // Go's first timer takes descriptors, which may be used up later
	block := bytes.Repeat([]byte{1}, mebibyte)
	var kept []*os.File
	repeat := func(count int, take func(i int) error) error {
		for i := range count {
			if err := take(i); err != nil {
				return err
			}
		}
		return nil
	}
	touch := func(flags int) error {
		memory, err := unix.Mmap(-1, 0, 200*mebibyte, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|flags)
		for i := 0; i < len(memory); i += 4096 {
			memory[i] = 1
		}
		return err
	}
	fill := func(file *os.File, err error) error {
		kept = append(kept, file)
		return errors.Join(err, repeat(3, func(int) error { _, err := file.Write(block); return err }))
	}
	err := map[string]func() error{
		"nothing":       func() error { return fill(os.Create("small")) },
		"memory":        func() error { return touch(unix.MAP_PRIVATE) },
		"shared memory": func() error { return touch(unix.MAP_SHARED) },
		"memory files": func() error {
			return repeat(50, func(int) error {
				fd, err := unix.MemfdCreate("hog", 0)
				return fill(os.NewFile(uintptr(fd), "hog"), err)
			})
		},
		"one file": func() error { return os.WriteFile("big", bytes.Repeat(block, 8), 0o600) },
		"many files": func() error {
			return repeat(8, func(i int) error { return os.WriteFile(strconv.Itoa(i), block, 0o600) })
		},
		"empty files": func() error {
			return repeat(1500, func(i int) error { return os.WriteFile(strconv.Itoa(i), nil, 0o600) })
		},
		"removed files": func() error {
			return repeat(3, func(int) error { return fill(os.OpenFile(".", os.O_RDWR|unix.O_TMPFILE, 0o600)) })
		},
		"unlistable folder": func() error {
			return errors.Join(os.Mkdir("dark", 0o300), repeat(3, func(i int) error {
				return os.WriteFile("dark/"+strconv.Itoa(i), bytes.Repeat(block, 2), 0o600)
			}))
		},
		"descriptors": func() error { return repeat(1000, func(int) error { _, err := unix.Dup(0); return err }) },
		"threads": func() error {
			return repeat(mostThreads, func(int) error {
				go func() { runtime.LockOSThread(); select {} }()
				return nil
			})
		},
		"processes": func() error { return repeat(6, func(int) error { return exec.Command("sleep", "600").Start() }) },
	}[args[0]]()
	fmt.Println("took", len(kept), err)
	time.Sleep(10 * time.Minute)
	runtime.KeepAlive(kept)
	return nil
}

var smallLimits = Limits{MemoryMiB: 120, ScratchMiB: 4, OpenFiles: 100, Processes: 4}

func TestCapEndsTheProgramAndIsNamed(t *testing.T) {
	needSandbox(t)
	const memory, scratch = "120 MiB of memory", "4 MiB of scratch space"
	for what, passed := range map[string]string{
		"memory": memory, "shared memory": memory, "memory files": memory,
		"one file": scratch, "many files": scratch, "empty files": scratch, "removed files": scratch, "unlistable folder": scratch,
		"descriptors": "100 open files", "processes": "4 processes", "threads": "1024 threads",
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			program := role(t, "hog", what)
			if program.Limits = smallLimits; what == "threads" {
				program.Limits.MemoryMiB = 8192 // for their stacks
			}
			process := begin(t, Launch{Program: program})
			if output := process.finish(t); process.Ending() != "passed its cap of "+passed {
				t.Errorf("%s, after: %s", process.Ending(), output)
			}
		})
	}
}

func TestCapsLeaveAModestProgramAlone(t *testing.T) {
	needSandbox(t)
	program := role(t, "hog", "nothing")
	program.Limits = smallLimits
	process := begin(t, Launch{Program: program})
	if line := readLine(t, process.output); line != "took 1 <nil>" {
		t.Fatal(line)
	}
	if passed := passedCap([]int{process.Pid()}, process.dir, smallLimits); passed != "" {
		t.Errorf("it passed %s", passed)
	}
}
