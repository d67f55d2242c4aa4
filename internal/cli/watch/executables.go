package watch

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
)

// busyRetry is how soon a file that is still being written is looked at again.
// Closing a file raises no event that fsnotify passes on.
const busyRetry = 50 * time.Millisecond

// Executables watches plugins' programs.
type Executables struct {
	// Changed gives a path, as it was added, once a different program is there
	// and completely written. It is closed when the context ends.
	Changed <-chan string

	nudge    chan struct{}
	mutex    sync.Mutex
	programs map[string]*program
}

type program struct {
	path   string // absolute
	digest uint64
}

// NewExecutables starts a watch that has no paths yet.
func NewExecutables(ctx context.Context) (*Executables, error) {
	w, err := newWatcher()
	if err != nil {
		return nil, err
	}
	changed := make(chan string)
	e := &Executables{Changed: changed, nudge: make(chan struct{}, 1), programs: map[string]*program{}}
	go func() {
		defer close(changed)
		defer w.events.Close()
		for w.wait(ctx, e.nudge) {
			for _, path := range e.look(w) {
				select {
				case changed <- path:
				case <-ctx.Done():
				}
			}
		}
	}()
	return e, nil
}

// Add watches a program for changes from what it is now. Adding it again does nothing.
func (e *Executables) Add(path string) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.programs[path] == nil {
		digest, _ := inspect(absolute)
		e.programs[path] = &program{absolute, digest}
		signal(e.nudge)
	}
	return nil
}

// look returns the paths that hold a new program.
func (e *Executables) look(w *watcher) (changed []string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	watched := newScope()
	for _, each := range e.programs {
		watched.addFile(each.path)
	}
	// A folder that can't be watched is polled.
	retry := w.setScope(watched) != nil
	for path, each := range e.programs {
		switch digest, state := inspect(each.path); {
		case state == beingWritten:
			retry = true
		case state == runnable && digest != each.digest:
			each.digest = digest
			changed = append(changed, path)
		}
	}
	if retry {
		time.AfterFunc(busyRetry, func() { signal(e.nudge) })
	}
	return changed
}

type programState int

const (
	notAProgram programState = iota
	beingWritten
	runnable
)

// inspect goes by content, since `go build` touches a program that is up to date.
func inspect(path string) (digest uint64, state programState) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Mode()&0o111 == 0 && runtime.GOOS != "windows" {
		return 0, notAProgram
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, notAProgram
	}
	defer file.Close()
	if hasWriter(file, info) {
		return 0, beingWritten
	}
	hash := xxh3.New()
	if size, err := io.Copy(hash, file); err != nil {
		return 0, notAProgram
	} else if size != info.Size() {
		return 0, beingWritten
	}
	return hash.Sum64(), runnable
}

// writtenLately stands in for hasWriter where the system can't be asked.
func writtenLately(info os.FileInfo) bool {
	const settleTime = 500 * time.Millisecond
	return time.Since(info.ModTime()).Abs() < settleTime
}
