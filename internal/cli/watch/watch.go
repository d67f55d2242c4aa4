// Package watch tells a running console that its game, or a plugin, has changed.
//
// Events are only hints that something may have changed. Editors save by
// renaming, tools replace whole folders, and the kernel drops events when it is
// busy, so after each burst of them the watched folders are worked out afresh,
// the files are read again, and the result is compared with the last one.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/prometeu-go/prometeu/sdk/textfile"
)

const (
	// quietTime ends a burst. It is longer than the steps of an editor's save.
	quietTime = 20 * time.Millisecond
	// longestBurst keeps a file that is written without pause from hiding the others.
	longestBurst = 500 * time.Millisecond
)

// scope is what is watched, by real paths.
type scope struct {
	files map[string]bool
	// folders are true where every entry matters, and false where only files do.
	folders map[string]bool
}

func newScope() scope { return scope{map[string]bool{}, map[string]bool{}} }

// addFile watches a path through its folder, which outlives a save by renaming.
// The path, and the folders above it, needn't exist yet.
func (s scope) addFile(path string) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		s.addEntry(target)
	}
	s.addEntry(path)
}

func (s scope) addEntry(path string) {
	parent := filepath.Dir(path)
	folder, err := filepath.EvalSymlinks(parent)
	if err != nil {
		if parent != path {
			s.addEntry(parent)
		}
		return
	}
	s.files[filepath.Join(folder, filepath.Base(path))], s.files[folder] = true, true
	if _, known := s.folders[folder]; !known {
		s.folders[folder] = false
	}
}

// addTree watches a folder and all under it, following links.
func (s scope) addTree(path string) {
	s.addFile(path)
	folder, err := filepath.EvalSymlinks(path)
	if err != nil || s.folders[folder] {
		return
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return
	}
	s.folders[folder] = true
	for _, entry := range entries {
		if (entry.IsDir() || entry.Type() == fs.ModeSymlink) && !textfile.IsLitter(entry.Name()) {
			s.addTree(filepath.Join(folder, entry.Name()))
		}
	}
}

func (s scope) covers(path string) bool {
	return s.files[path] || s.folders[filepath.Dir(path)] && !textfile.IsLitter(filepath.Base(path))
}

// watcher waits for changes within a scope.
type watcher struct {
	events *fsnotify.Watcher
	scope  scope
}

func newWatcher() (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("can't watch files: %w", err)
	}
	return &watcher{events: events, scope: newScope()}, nil
}

func (w *watcher) setScope(next scope) error {
	// Old names go first: the kernel knows a renamed folder as the same one.
	for _, folder := range w.events.WatchList() {
		if _, kept := next.folders[folder]; !kept {
			_ = w.events.Remove(folder) // It fails only if the folder has gone already.
		}
	}
	w.scope = next
	for folder := range next.folders {
		if err := w.events.Add(folder); errors.Is(err, syscall.ENOSPC) {
			return fmt.Errorf("can't watch %s: raise the system's limit fs.inotify.max_user_watches", folder)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("can't watch %s: %w", folder, err)
		}
	}
	return nil
}

// wait returns true after a burst of events or a nudge, and false once the context ends.
func (w *watcher) wait(ctx context.Context, nudge <-chan struct{}) bool {
	var quiet, overdue <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return false
		case <-quiet:
			return true
		case <-overdue:
			return true
		case <-nudge:
		case <-w.events.Errors: // Events were lost, so anything may have changed.
		case event := <-w.events.Events:
			if !w.scope.covers(event.Name) {
				continue
			}
		}
		quiet = time.After(quietTime)
		if overdue == nil {
			overdue = time.After(longestBurst)
		}
	}
}

// signal leaves a nudge in a channel of one place, unless one is there.
func signal(nudge chan<- struct{}) {
	select {
	case nudge <- struct{}{}:
	default:
	}
}
