package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// use is what a program may do with a path and all that is beneath it.
type use int

const (
	useRead   use = iota // read, list and run
	useList              // list, and read nothing
	useWrite             // read, create, change and remove
	useDevice            // read, write and control what exists
	useSocket            // connect
)

type pathRule struct {
	path string
	use  use
}

// access is a program's grants, spelled out for this machine and user.
// Paths that don't exist here are passed over.
type access struct {
	paths           []pathRule
	abstractSockets []string // each after an "@"
	environment     []string // of two entries with one name, the later counts
}

func (a *access) allow(use use, paths ...string) {
	for _, path := range paths {
		if filepath.IsAbs(path) {
			a.paths = append(a.paths, pathRule{path, use})
		}
	}
}

func (a *access) set(name, value string) { a.environment = append(a.environment, name+"="+value) }

// pass hands on those of the variables that are set.
func (a *access) pass(names ...string) {
	for _, name := range names {
		if value, isSet := os.LookupEnv(name); isSet {
			a.set(name, value)
		}
	}
}

// passFamilies hands on every variable whose name has one of the prefixes.
func (a *access) passFamilies(prefixes ...string) {
	for _, entry := range os.Environ() {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) }) {
			a.environment = append(a.environment, entry)
		}
	}
}

func accessOf(launch *Launch, confined bool) (*access, error) {
	a := &access{}
	a.allowSystem()
	a.allow(useRead, launch.Path)
	a.allow(useWrite, launch.Dir)
	for _, name := range []string{"HOME", "TMPDIR", "TEMP", "XDG_CACHE_HOME"} {
		a.set(name, launch.scratch())
	}
	if !confined {
		a.pass("PATH", "HOME")
	}
	for _, grant := range launch.Grants {
		if err := a.grant(grant, launch); err != nil {
			return nil, err
		}
	}
	for _, grant := range launch.Grants {
		if grant.Kind == Env { // last, so that it wins
			a.pass(grant.Value)
		}
	}
	a.environment = append(a.environment, launch.Env...)
	return a, nil
}

func (a *access) grant(grant Grant, launch *Launch) error {
	switch grant.Kind {
	case Display:
		a.allowDisplay(launch.Cache)
	case Sound:
		a.allowSound()
	case Terminal:
		a.pass("TERM", "COLORTERM", "TERM_PROGRAM")
	case Connect:
		a.allow(useRead, "/etc/hosts", "/etc/resolv.conf", "/etc/services", "/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust")
	case Read, Write:
		path, err := filepath.Abs(grant.Value)
		if err != nil {
			return err
		}
		if grant.Kind == Read {
			a.allow(useRead, path)
			return nil
		}
		a.allow(useWrite, path)
		// A rule is tied to a folder that exists, not to a name.
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return os.MkdirAll(path, 0o700)
		}
	}
	return nil
}

// allowSystem lets a program in any language start: interpreters and
// libraries, wherever a distribution keeps them, and nothing private.
func (a *access) allowSystem() {
	a.set("PATH", "/usr/local/bin:/usr/bin:/bin:/run/current-system/sw/bin")
	a.pass("LANG", "LC_ALL", "LC_CTYPE", "TZ")
	a.set("PYTHONDONTWRITEBYTECODE", "1") // a package must stay as it was installed
	a.allow(useRead,
		"/usr", "/bin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store",
		"/etc/ld.so.cache", "/etc/ld.so.preload", "/etc/ld-musl-x86_64.path", "/etc/ld-musl-aarch64.path",
		"/etc/localtime", "/etc/nsswitch.conf", "/etc/ssl/openssl.cnf",
		"/proc/cpuinfo", "/proc/meminfo", "/proc/sys/net/core/somaxconn",
		"/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage",
		"/dev/random", "/dev/urandom")
	a.allow(useDevice, "/dev/null", "/dev/zero")
}
