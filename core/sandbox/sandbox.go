// Package sandbox starts plugin processes, confines them and ends them.
//
// A [Program] says what to run and what it may reach. [Start] runs it in a
// session of its own, with a clean environment and a scratch folder. On Linux
// it goes through a launcher, a copy of this executable that takes on the
// limits, the Landlock rules and the seccomp filter and then executes the
// program, which therefore has no instruction in which to opt out. Landlock
// decides which paths can be reached; seccomp closes what Landlock leaves open
// on the running kernel; a broker in the core connects and binds sockets on the
// program's behalf; a watcher enforces the caps that span several files or
// processes. A guardian process outlives the core just long enough to end the
// process trees and remove the folders that it left.
//
// The package names no domain: policies are data, and arrive as grants.
package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// Program is an executable and the policy that it runs under.
type Program struct {
	Name string // as users know it
	Path string
	Args []string // without the program's own name

	// Self says that Path is the running executable, which an upgrade may since have moved or replaced.
	Self bool
	// Builtin programs ship with the console, and so may run where nothing can be confined.
	Builtin bool
	// Unconfined is the user's --sandbox=off. The environment stays clean.
	Unconfined bool

	Grants []Grant
	Limits Limits
	// Cache is a folder where graphics drivers keep shaders between runs. If empty they use the scratch folder.
	Cache string
	// Verify, if set, can refuse each launch.
	Verify func() error
}

// Limits cap a confined program's whole process tree. Zero means the default.
type Limits struct {
	MemoryMiB  int `toml:"memory_mib"`
	ScratchMiB int `toml:"scratch_mib"`
	OpenFiles  int `toml:"open_files"`
	Processes  int `toml:"processes"`
}

// Or fills the limits that are zero from others.
func (l Limits) Or(others Limits) Limits {
	return Limits{
		MemoryMiB:  cmp.Or(l.MemoryMiB, others.MemoryMiB),
		ScratchMiB: cmp.Or(l.ScratchMiB, others.ScratchMiB),
		OpenFiles:  cmp.Or(l.OpenFiles, others.OpenFiles),
		Processes:  cmp.Or(l.Processes, others.Processes),
	}
}

// InForce is the limits with their defaults filled in.
func (l Limits) InForce() Limits {
	return l.Or(Limits{MemoryMiB: 2048, ScratchMiB: 256, OpenFiles: 1024, Processes: 32})
}

func (l Limits) String() string {
	return fmt.Sprintf("%d MiB of memory, %d MiB of scratch space, %d open files, %d processes",
		l.MemoryMiB, l.ScratchMiB, l.OpenFiles, l.Processes)
}

// Launch is one run of a program.
type Launch struct {
	Program
	// Dir is a private folder that the caller made for this run alone, and removes
	// afterwards. The program may write and listen there; its scratch folder is inside.
	Dir string
	// Env is added to the clean environment as it is. It must not hold os.Environ.
	Env            []string
	Stdout, Stderr *os.File   // nil discards
	Files          []*os.File // descriptors 3 and up
}

func (l *Launch) scratch() string { return filepath.Join(l.Dir, "scratch") }

// Start runs a program, and returns once it is executing.
func Start(launch Launch) (*Process, error) {
	support := Available()
	if !support.Confines() && !launch.Builtin && !launch.Unconfined {
		return nil, fmt.Errorf("plugins can't be confined here (%s); if you trust this one, pass --sandbox=off", support.Reason)
	}
	if launch.Unconfined {
		support = Support{}
	}
	if launch.Verify != nil {
		if err := launch.Verify(); err != nil {
			return nil, err
		}
	}
	if launch.Self {
		launch.Path = runningExecutable(launch.Path)
	}
	var err error
	if launch.Path, err = filepath.Abs(launch.Path); err != nil {
		return nil, err
	}
	if launch.Dir, err = filepath.Abs(launch.Dir); err != nil {
		return nil, err
	}
	launch.Limits = launch.Limits.InForce()
	if err := os.MkdirAll(launch.scratch(), 0o700); err != nil {
		return nil, err
	}
	access, err := accessOf(&launch, support.Confines())
	if err != nil {
		return nil, err
	}
	return spawn(&launch, access, support)
}

// runningExecutable keeps to the ordinary path while that holds, since tools show a process by its file's name.
func runningExecutable(path string) string {
	const alias = "/proc/self/exe"
	if runtime.GOOS != "linux" { // Wine shows Linux's /proc too
		return path
	}
	running, err := os.Stat(alias)
	if named, _ := os.Stat(path); err != nil || os.SameFile(running, named) {
		return path
	}
	return alias
}

// command runs an executable with the launch's folder and files, and no input.
func (l *Launch) command(path string, args []string, access *access) *exec.Cmd {
	command := &exec.Cmd{Path: path, Args: append([]string{path}, args...), Env: access.environment,
		Dir: l.scratch(), ExtraFiles: slices.Clone(l.Files)}
	// A nil file must not become a writer that isn't nil.
	if l.Stdout != nil {
		command.Stdout = l.Stdout
	}
	if l.Stderr != nil {
		command.Stderr = l.Stderr
	}
	return command
}
