package output

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A place is where writing to a path would land.
type place struct {
	path string      // absolute, with every link followed
	info fs.FileInfo // nil if nothing is there
	// isDescriptor marks standard output and error. The shell has opened their files, and has chosen what to keep of them.
	isDescriptor bool
}

var descriptorName = regexp.MustCompile(`^/dev/(stdout|stderr|fd/[12])$|^/proc/self/fd/[12]$`)

func locate(path string) place {
	found := place{path: resolve(path, maxLinks), isDescriptor: descriptorName.MatchString(filepath.Clean(path))}
	// The path as it was given comes first, since a pipe's descriptor links to no real name.
	for _, name := range []string{path, found.path} {
		if info, err := os.Stat(name); err == nil {
			found.info = info
			break
		}
	}
	return found
}

func (p place) isDevice() bool { return p.info != nil && !p.info.Mode().IsRegular() && !p.info.IsDir() }

func (p place) isSame(other place) bool {
	return p.path == other.path || os.SameFile(p.info, other.info)
}

// SamePlace tells whether two outputs would be one file.
func SamePlace(a, b string) bool { return locate(a).isSame(locate(b)) }

const maxLinks = 40

// resolve is filepath.EvalSymlinks for a path whose end may not exist yet, or may be a link to nothing. It never cleans
// a path before following its links, since "link/.." is not the folder that the link lies in.
func resolve(path string, linksLeft int) string {
	const separator = string(filepath.Separator)
	if !filepath.IsAbs(path) {
		if here, err := os.Getwd(); err == nil && filepath.VolumeName(path) == "" {
			path = here + separator + path
		}
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), separator))
	if parent == "" || name == "" {
		return filepath.Clean(path)
	}
	parent = resolve(parent, linksLeft)
	path = filepath.Join(parent, name)
	target, err := os.Readlink(path)
	if err != nil || linksLeft == 0 {
		return path
	}
	if !filepath.IsAbs(target) {
		target = parent + separator + target
	}
	return resolve(target, linksLeft-1)
}

// ancestors yields a path and each folder around it, short of the root.
func ancestors(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for ; path != filepath.Dir(path) && yield(path); path = filepath.Dir(path) {
		}
	}
}

// guardedFiles are places that no output may be, each with the reason.
type guardedFiles []guardedFile

type guardedFile struct {
	place
	reason string
	isTree bool // nor may an output be inside it
}

func (g *guardedFiles) addExact(path, reason string) {
	*g = append(*g, guardedFile{locate(path), reason, false})
}

// addTree guards a path, which may not exist yet, and all that is under it or that links there lead to. Each file is
// listed, since a hard link to it could lie anywhere.
func (g *guardedFiles) addTree(root, reason string) {
	*g = append(*g, guardedFile{locate(root), reason, true})
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		path := filepath.Join(root, name)
		if info, err := os.Stat(path); err == nil {
			*g = append(*g, guardedFile{place{path: path, info: info}, reason, info.IsDir()})
		}
		return nil
	})
}

func (g guardedFiles) conflict(target place) string {
	var around []place
	for path := range ancestors(filepath.Dir(target.path)) {
		info, _ := os.Stat(path)
		around = append(around, place{path: path, info: info})
	}
	for _, guarded := range g {
		if guarded.isSame(target) || guarded.isTree && slices.ContainsFunc(around, guarded.isSame) {
			return guarded.reason
		}
	}
	return ""
}
