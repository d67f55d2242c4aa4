// Package runtimes finds what a bundle is made of besides its game.
//
// Each target has a runtime: a folder of files that were built with the command,
// in prometeu-runtimes/ beside it. Bundling only copies from that folder, so it
// needs no compiler and no network.
package runtimes

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	// Folder lies beside the command, and has a folder for each target.
	Folder = "prometeu-runtimes"
	// NoticesFile is in every runtime, and has the licences of all that is in it.
	NoticesFile = "NOTICES.txt"
)

// What a native runtime has.
const (
	// Launcher is the program at the front of a bundle.
	Launcher = "prometeu-launcher"
	// ProgramsFile is the Player and its plugins, as package programs packs them.
	ProgramsFile = "programs.tar.zst"
	Player       = "prometeu-player"
	// lacksFile, if it is there, names the plugins that could not be built.
	lacksFile = "lacks.txt"
)

// A Target is where a bundle plays: "web", or a system and a processor as Go names them, such as "windows/amd64".
type Target string

// The targets that a release has runtimes for, besides that of its own machine.
const (
	Web     Target = "web"
	Windows Target = "windows/amd64"
)

// Host is this machine.
const Host = Target(runtime.GOOS + "/" + runtime.GOARCH)

// ParseTarget reads a target as a user types it, or as its folder is named.
func ParseTarget(text string) (Target, error) {
	target := Target(strings.Replace(text, "-", "/", 1))
	system, processor, _ := strings.Cut(string(target), "/")
	if target == Web || target == Host ||
		slices.Contains([]string{"linux", "windows", "darwin"}, system) && slices.Contains([]string{"amd64", "arm64"}, processor) {
		return target, nil
	}
	return "", fmt.Errorf("there is no target %q: name %s, or a system and a processor such as %s or linux/amd64", text, Web, Windows)
}

// TargetFor gives the target that an output's extension stands for. Without such an extension, that is this machine.
func TargetFor(output string) (target Target, byExtension bool) {
	switch strings.ToLower(filepath.Ext(output)) {
	case ".exe":
		return Windows, true
	case ".html", ".htm", ".zip":
		return Web, true
	}
	return Host, false
}

// IsWindows tells whether the target's programs are .exe files.
func (t Target) IsWindows() bool { return strings.HasPrefix(string(t), "windows/") }

// Executable gives the name of a program's file on the target.
func (t Target) Executable(name string) string {
	if t.IsWindows() {
		return name + ".exe"
	}
	return name
}

// A Runtime is the folder of one target.
type Runtime struct {
	Target Target
	Dir    string
}

// Find gives a target's runtime, from beside this command.
func Find(target Target) (Runtime, error) {
	command, err := os.Executable()
	if err == nil {
		command, err = filepath.EvalSymlinks(command)
	}
	if err != nil {
		return Runtime{}, err
	}
	return FindIn(filepath.Dir(command), target)
}

// FindIn gives a target's runtime, from the folder that a command is installed in.
func FindIn(folder string, target Target) (Runtime, error) {
	found := Runtime{target, filepath.Join(folder, Folder, strings.ReplaceAll(string(target), "/", "-"))}
	if info, err := os.Stat(found.Dir); err != nil || !info.IsDir() {
		return Runtime{}, found.missing(found.Dir)
	}
	return found, nil
}

// File gives the path of a file that the runtime must have.
func (r Runtime) File(name string) (string, error) {
	path := filepath.Join(r.Dir, name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", r.missing(path)
	}
	return path, nil
}

// Program is File for an executable, which is named without .exe.
func (r Runtime) Program(name string) (string, error) { return r.File(r.Target.Executable(name)) }

// Lacks names the plugins that a native runtime was built without, for want of a C compiler or of headers.
func (r Runtime) Lacks() []string {
	names, _ := os.ReadFile(filepath.Join(r.Dir, lacksFile)) // a whole runtime has no such file
	return strings.Fields(string(names))
}

func (r Runtime) missing(path string) error {
	return fmt.Errorf("the runtime for %s is missing: there is no %s. Copy %s from a release archive to beside the command, "+
		"or build it in Prometeu's source with ./task install (./task runtimes -- %[1]s for bin/prometeu)", r.Target, path, Folder)
}
