package conformance

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// The contract's limits.
const (
	saveQuota    = 64 << 20
	maxOpenFiles = 64
)

func fsSuite() suite {
	return suite{
		reference: referenceDialer(func(session *plugin.Session) (plugin.Handler, error) {
			return fs.Bind(fs.NewStore(session)), nil
		}),
		prepare: func(s *script) {
			s.file("score", []byte("0123456789"))
			s.file("slots/1", []byte("one"))
			s.file("slots/ação", nil)
		},
		cases: append(append(fileCases(), fsStateCases()...), badCheckpointCase()),
	}
}

// A fsScript is a script with fs's calls as its methods. Each takes the status that it must give.
type fsScript struct{ *script }

func fsCase(name, rule string, use func(fsScript)) testCase {
	return testCase{name: name, rule: rule, write: func(s *script) { use(fsScript{s}) }}
}

func (s fsScript) open(want fs.FsStatus, path string, mode fs.FsMode) (handle int64) {
	return s.ask(int64(want), "open", wire.Str(path), wire.Int(int64(mode)))
}

func (s fsScript) read(want fs.FsStatus, handle, offset, size int64) {
	s.ask(int64(want), "read", wire.Int(handle), wire.Int(offset), wire.Int(size))
}

func (s fsScript) write(want fs.FsStatus, handle, offset int64, content string) {
	s.ask(int64(want), "write", wire.Int(handle), wire.Int(offset), wire.Bytes([]byte(content)))
}

func (s fsScript) close(want fs.FsStatus, handle int64) {
	s.ask(int64(want), "close", wire.Int(handle))
}

// byPath makes exists, size, list or delete.
func (s fsScript) byPath(want fs.FsStatus, call, path string) {
	s.ask(int64(want), call, wire.Str(path))
}

func (s fsScript) save(path, content string) {
	handle := s.open(fs.StatusOk, path, fs.FsModeWrite)
	s.write(fs.StatusOk, handle, 0, content)
	s.close(fs.StatusOk, handle)
}

// load reads the start of a file that isn't empty.
func (s fsScript) load(path string) {
	handle := s.open(fs.StatusOk, path, fs.FsModeRead)
	s.read(fs.StatusOk, handle, 0, 100)
	s.close(fs.StatusOk, handle)
}

func fileCases() []testCase {
	return []testCase{
		fsCase("read", "read gives the bytes at an offset, and tells the end of the file", func(s fsScript) {
			handle := s.open(fs.StatusOk, "score", fs.FsModeRead)
			for _, window := range [][2]int64{{0, 4}, {6, 4}, {7, 100}, {0, 9}, {3, 0}} {
				s.read(fs.StatusOk, handle, window[0], window[1])
			}
			s.read(fs.StatusEof, handle, 10, 4)
			s.read(fs.StatusEof, handle, 1<<40, 4)
			s.read(fs.StatusBadRange, handle, -1, 4)
			s.read(fs.StatusEof, s.open(fs.StatusOk, "slots/ação", fs.FsModeRead), 0, 4)
		}),
		fsCase("write", "write puts bytes at an offset, and open makes the folders", func(s fsScript) {
			handle := s.open(fs.StatusOk, "new/deep/file", fs.FsModeWrite)
			s.write(fs.StatusOk, handle, 0, "abcdef")
			s.write(fs.StatusOk, handle, 2, "\x00\xff")
			s.write(fs.StatusOk, handle, 9, "after a gap")
			s.write(fs.StatusOk, handle, 0, "")
			s.write(fs.StatusBadRange, handle, -1, "x")
			s.close(fs.StatusOk, handle)
			s.load("new/deep/file")
		}),
		fsCase("atomic-close", "the old file stands until close, and a reader keeps the file that it opened", func(s fsScript) {
			reader, writer := s.open(fs.StatusOk, "score", fs.FsModeRead), s.open(fs.StatusOk, "score", fs.FsModeWrite)
			s.write(fs.StatusOk, writer, 0, "new")
			s.load("score")
			s.close(fs.StatusOk, writer)
			s.load("score")
			s.byPath(fs.StatusOk, "delete", "score")
			s.read(fs.StatusOk, reader, 0, 100)
		}),
		fsCase("not-found", "a missing file is NotFound, except to exists", func(s fsScript) {
			for _, path := range []string{"missing", "no/folder"} {
				s.open(fs.StatusNotFound, path, fs.FsModeRead)
				s.byPath(fs.StatusOk, "exists", path)
				for _, call := range []string{"size", "list", "delete"} {
					s.byPath(fs.StatusNotFound, call, path)
				}
			}
		}),
		fsCase("handles", "handles count from 1, are never reused, and keep their mode", func(s fsScript) {
			reader, writer := s.open(fs.StatusOk, "score", fs.FsModeRead), s.open(fs.StatusOk, "other", fs.FsModeWrite)
			s.write(fs.StatusDenied, reader, 0, "x")
			s.read(fs.StatusDenied, writer, 0, 1)
			s.open(fs.StatusDenied, "score", 2)
			s.close(fs.StatusOk, writer)
			s.open(fs.StatusOk, "score", fs.FsModeRead)
			for _, handle := range []int64{writer, 0, -1, 99} {
				s.read(fs.StatusBadHandle, handle, 0, 1)
				s.write(fs.StatusBadHandle, handle, 0, "x")
				s.close(fs.StatusBadHandle, handle)
			}
		}),
		fsCase("paths", "a path that is illegal or leaves the folder is BadPath", pathScenes),
		fsCase("folders", "list sorts names and hides temporary files; delete takes only empty folders", func(s fsScript) {
			s.save("Zed", "z")
			s.open(fs.StatusOk, "slots/unfinished", fs.FsModeWrite)
			for _, path := range []string{"", ".", "slots"} {
				s.byPath(fs.StatusOk, "list", path)
			}
			s.byPath(fs.StatusOk, "size", "score")
			s.byPath(fs.StatusOk, "exists", "slots")
			s.byPath(fs.StatusBadPath, "list", "score")
			s.byPath(fs.StatusBadPath, "size", "slots")
			s.save("spare/file", "x")
			s.byPath(fs.StatusDenied, "delete", "spare")
			s.byPath(fs.StatusOk, "delete", "spare/file")
			s.byPath(fs.StatusOk, "delete", "spare")
			s.byPath(fs.StatusOk, "list", "")
		}),
		fsCase("quota", "past 64 MiB a write is Full, and the old file stays whole", func(s fsScript) {
			handle := s.open(fs.StatusOk, "score", fs.FsModeWrite)
			s.write(fs.StatusOk, handle, saveQuota-int64(len("one"))-1, "x")
			s.write(fs.StatusFull, handle, saveQuota-int64(len("one")), "x")
			s.write(fs.StatusFull, handle, 0, "x")
			s.close(fs.StatusFull, handle)
			s.load("score")
			s.save("score", "room again")
		}),
		fsCase("too-many-open", "the 65th open file is TooManyOpen", func(s fsScript) {
			for range maxOpenFiles {
				s.open(fs.StatusOk, "score", fs.FsModeRead)
			}
			s.open(fs.StatusTooManyOpen, "score", fs.FsModeRead)
			s.open(fs.StatusTooManyOpen, "other", fs.FsModeWrite)
			s.close(fs.StatusOk, 1)
			s.load("score")
		}),
		fsCase("large-file", "a message may be larger than gRPC's limit of 4 MiB", func(s fsScript) {
			const size = 5 << 20
			s.save("large", strings.Repeat("seven b", size/7))
			s.read(fs.StatusOk, s.open(fs.StatusOk, "large", fs.FsModeRead), 1, size)
		}),
	}
}

func pathScenes(s fsScript) {
	s.file("beside/", nil)
	s.link("way-out", "..")
	for _, path := range []string{"", "/score", "..", "../x", "slots/../../x", `a\b`, "a\nb", "a\x00b",
		"\xff", ".prometeu-" + consoleID + "-1",
		strings.Repeat("n", 256), strings.Repeat("a/", 16) + "a", "way-out/x", "slots", "score/x"} {
		s.open(fs.StatusBadPath, path, fs.FsModeWrite)
	}
	for _, call := range []string{"exists", "size", "list", "delete"} {
		s.byPath(fs.StatusBadPath, call, "../"+workName)
		s.byPath(fs.StatusBadPath, call, "way-out/"+workName)
	}
	s.open(fs.StatusBadPath, "slots", fs.FsModeRead)
	s.load("./slots//nowhere/../1")
}

func fsStateCases() []testCase {
	return []testCase{
		fsCase("checkpoint-to-reference", "its checkpoint lets the reference plugin finish a file that is half written", func(s fsScript) {
			s.acrossHandover(s.swapToReference)
		}),
		fsCase("checkpoint-from-reference", "it finishes a half-written file from the reference plugin's checkpoint", func(s fsScript) {
			s.swapToReference()
			s.acrossHandover(s.swapToSubject)
		}),
		fsCase("failed-write", "a write's failure is in the checkpoint, and spoils the file", func(s fsScript) {
			handle := s.open(fs.StatusOk, "score", fs.FsModeWrite)
			s.write(fs.StatusFull, handle, saveQuota, "x")
			s.swapToReference()
			s.write(fs.StatusFull, handle, 0, "x")
			// No call makes a disk fail, so the checkpoint is changed to say that one did.
			failure := func(status fs.FsStatus) []byte { return fmt.Appendf(nil, `"failure":%d`, status) }
			s.restore(bytes.Replace(s.checkpoint(), failure(fs.StatusFull), failure(fs.StatusIo), 1))
			s.swapToSubject()
			s.close(fs.StatusIo, handle)
			s.load("score")
		}),
		fsCase("repeated-save", "open, write and close, each sent again after a crash, give their first results", func(s fsScript) {
			s.crashInNextCall()
			handle := s.open(fs.StatusOk, "score", fs.FsModeWrite)
			s.crashInNextCall()
			s.write(fs.StatusOk, handle, 0, "saved once")
			s.crashInNextCall()
			s.close(fs.StatusOk, handle)
			s.load("score")
			s.byPath(fs.StatusOk, "list", "")
		}),
		fsCase("repeated-delete", "a delete that is sent again after a crash gives its first result", func(s fsScript) {
			for _, path := range []string{"slots/1", "slots/ação", "slots"} {
				s.crashInNextCall()
				s.byPath(fs.StatusOk, "delete", path)
			}
			s.crashInNextCall()
			s.byPath(fs.StatusNotFound, "delete", "slots")
			s.byPath(fs.StatusOk, "list", "")
		}),
	}
}

func (s fsScript) acrossHandover(handOver func()) {
	reader, writer := s.open(fs.StatusOk, "slots/1", fs.FsModeRead), s.open(fs.StatusOk, "score", fs.FsModeWrite)
	s.write(fs.StatusOk, writer, 0, "first half, ")
	s.save("slots/1", "replaced under its reader")
	s.tick()
	handOver()
	s.load("score")
	s.read(fs.StatusOk, reader, 0, 100)
	s.write(fs.StatusOk, writer, 12, "second half")
	s.close(fs.StatusOk, writer)
	s.load("score")
}
