package fs_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/fs"
)

// A model is the contract, in memory.
type model struct {
	files   map[string]string
	folders map[string]bool
	handles map[int64]*modelHandle
	serial  int64
}

type modelHandle struct {
	mode    fs.FsMode
	name    string
	data    []byte
	failure fs.FsStatus
}

// find returns a path's clean form, and Ok if a file is there.
func (m *model) find(name string) (string, fs.FsStatus) {
	name, legal := fs.CleanPath(name)
	if _, isFile := m.files[name]; isFile {
		return name, fs.StatusOk
	} else if !legal || m.folders[name] {
		return name, fs.StatusBadPath
	}
	return name, fs.StatusNotFound
}

func (m *model) Open(name string, mode fs.FsMode) (fs.FsStatus, int64) {
	name, status := m.find(name)
	h := &modelHandle{mode: mode, name: name}
	switch {
	case name == "" || name == "." || strings.HasPrefix(name, "..") || path.IsAbs(name):
		return fs.StatusBadPath, 0
	case len(m.handles) == fs.MaxOpen:
		return fs.StatusTooManyOpen, 0
	case mode != fs.FsModeRead && mode != fs.FsModeWrite:
		return fs.StatusDenied, 0
	case status == fs.StatusBadPath, mode == fs.FsModeRead && status != fs.StatusOk:
		return status, 0
	case mode == fs.FsModeRead:
		h.data = []byte(m.files[name])
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if _, isFile := m.files[folder]; isFile {
			return fs.StatusBadPath, 0
		}
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		m.folders[folder] = true
	}
	m.serial++
	m.handles[m.serial] = h
	return fs.StatusOk, m.serial
}

func (m *model) transfer(handle int64, mode fs.FsMode, offset int64) (*modelHandle, fs.FsStatus) {
	switch h := m.handles[handle]; {
	case h == nil:
		return nil, fs.StatusBadHandle
	case h.mode != mode:
		return nil, fs.StatusDenied
	case offset < 0:
		return nil, fs.StatusBadRange
	default:
		return h, fs.StatusOk
	}
}

func (m *model) Read(handle, offset, limit int64) (fs.FsStatus, []byte, bool) {
	h, status := m.transfer(handle, fs.FsModeRead, offset)
	if h == nil {
		return status, nil, false
	} else if offset >= int64(len(h.data)) {
		return fs.StatusEof, nil, true
	}
	rest := h.data[offset:]
	return status, rest[:min(limit, int64(len(rest)))], limit >= int64(len(rest))
}

func (m *model) Write(handle, offset int64, data []byte) (fs.FsStatus, int64) {
	h, status := m.transfer(handle, fs.FsModeWrite, offset)
	if h == nil {
		return status, 0
	}
	if len(data) > 0 && offset >= fs.MaxBytes {
		h.failure = fs.StatusFull
	}
	if h.failure != fs.StatusOk || len(data) == 0 {
		return h.failure, 0
	}
	h.data = append(h.data, make([]byte, max(int(offset)+len(data)-len(h.data), 0))...)
	return status, int64(copy(h.data[offset:], data))
}

func (m *model) Close(handle int64) fs.FsStatus {
	h := m.handles[handle]
	if delete(m.handles, handle); h == nil {
		return fs.StatusBadHandle
	}
	if h.mode == fs.FsModeWrite && h.failure == fs.StatusOk {
		if m.folders[h.name] {
			return fs.StatusBadPath
		}
		m.files[h.name] = string(h.data)
	}
	return h.failure
}

func (m *model) Exists(name string) (fs.FsStatus, bool) {
	name, status := m.find(name)
	if status == fs.StatusBadPath && !m.folders[name] || name == "." {
		return status, false
	}
	return fs.StatusOk, status != fs.StatusNotFound
}

func (m *model) Size(name string) (fs.FsStatus, int64) {
	name, status := m.find(name)
	return status, int64(len(m.files[name]))
}

func (m *model) List(name string) (fs.FsStatus, string) {
	name, status := m.find(name)
	if status == fs.StatusNotFound {
		return status, ""
	} else if !m.folders[name] {
		return fs.StatusBadPath, ""
	}
	var names []string
	for _, entry := range slices.Concat(slices.Collect(maps.Keys(m.files)), slices.Collect(maps.Keys(m.folders))) {
		if entry != "." && path.Dir(entry) == name {
			names = append(names, path.Base(entry)+map[bool]string{true: "/"}[m.folders[entry]])
		}
	}
	slices.Sort(names)
	return fs.StatusOk, strings.Join(names, "\n")
}

func (m *model) Delete(name string) fs.FsStatus {
	status, exists := m.Exists(name)
	if status != fs.StatusOk {
		return status
	}
	if m.serial++; !exists {
		return fs.StatusNotFound
	}
	name, _ = m.find(name)
	_, inside := m.List(name)
	for _, h := range m.handles {
		if path.Dir(h.name) == name {
			inside = h.name
		}
	}
	if inside != "" {
		return fs.StatusDenied
	}
	delete(m.files, name)
	delete(m.folders, name)
	return fs.StatusOk
}

func (m *model) Tick(int64)           {}
func (m *model) Checkpoint() []byte   { return nil }
func (m *model) Restore([]byte) error { return nil }

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomCall returns a call that describes itself and its results.
func randomCall(random *rand.Rand, open []int64) func(fs.Calls) string {
	name := pick(random, "a", "a", "./a", "b", "d", "d/x", "d/x", "d//e/../y", "d/e/z", "d/e", "a/x", "é 1", "", ".", "../a", "/a", ".prometeu-1", "n\n")
	handle := pick(random, slices.Concat(open, open, open, []int64{0, -1, 1, math.MaxInt64})...)
	offset := pick(random, 0, 0, 0, 0, 1, 3, 3, 40, 40, -1, math.MinInt64, math.MaxInt64, fs.MaxBytes)
	limit, mode := pick[int64](random, 0, 1, 5, 100, math.MaxInt64), pick(random, fs.FsModeRead, fs.FsModeRead, fs.FsModeWrite, fs.FsModeWrite, 2)
	data := []byte(fmt.Sprint(random.Uint64()))[:random.IntN(9)]
	describe := func(call string, results ...any) string {
		return fmt.Sprintf("%s(%q or %d, mode %d, at %d) = %v", call, name, handle, mode, offset, results)
	}
	return pick(random,
		func(c fs.Calls) string { s, h := c.Open(name, mode); return describe("open", s, h) },
		func(c fs.Calls) string { s, h := c.Open(name, mode); return describe("open", s, h) },
		func(c fs.Calls) string {
			s, b, e := c.Read(handle, int64(offset), limit)
			return describe("read", s, b, e)
		},
		func(c fs.Calls) string { s, n := c.Write(handle, int64(offset), data); return describe("write", s, n) },
		func(c fs.Calls) string { return describe("close", c.Close(handle)) },
		func(c fs.Calls) string { s, is := c.Exists(name); return describe("exists", s, is) },
		func(c fs.Calls) string { s, n := c.Size(name); return describe("size", s, n) },
		func(c fs.Calls) string { s, names := c.List(name); return describe("list", s, names) },
		func(c fs.Calls) string { return describe("delete", c.Delete(name)) })
}

// Whatever the calls, and wherever the plugin is swapped or dies before its reply, the store is the contract.
func TestTheStoreFollowsTheContract(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		g, want := newGame(t), &model{files: map[string]string{}, folders: map[string]bool{".": true}, handles: map[int64]*modelHandle{}}
		for step := range 400 {
			call := randomCall(random, slices.Sorted(maps.Keys(want.handles)))
			wanted, before := call(want), g.Checkpoint()
			for attempt := range pick(random, 1, 1, 1, 2, 3) {
				if attempt > 0 || random.IntN(5) == 0 {
					g.rebuild(before)
				}
				if got := call(g); got != wanted {
					t.Fatalf("seed %d, step %d, attempt %d:\n got %s\nwant %s", seed, step, attempt, got, wanted)
				}
			}
		}
		g.Tick(0)
		if files, _ := g.onDisk(); !maps.Equal(files, want.files) {
			t.Fatalf("seed %d: the disk has %q, want %q", seed, files, want.files)
		}
		g.wantTemps(len(want.handles))
	}
}
