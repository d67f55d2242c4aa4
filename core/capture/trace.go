package capture

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Trace records all of one domain's traffic, through every game of a run.
type Trace struct {
	*Recording
	domain *host.Domain
}

// CreateTrace starts tracing a domain that serves. The title and the seed are the first game's.
func CreateTrace(path string, d *host.Domain, title string, seed int64) (*Trace, error) {
	recording, err := createRecording(path, wire.RecordingHeader{Kind: wire.KindTrace, Contracts: []*contract.Contract{d.Contract},
		Title: title, Seed: seed, Plugin: d.Plugin().Name, Approximate: d.Endpoint().Info().Approximate})
	if err != nil {
		return nil, err
	}
	d.Trace = func(request *wire.Request, reply *wire.Reply) { recording.WriteExchange(0, request, reply) }
	return &Trace{recording, d}, nil
}

// BeginGame notes that a game starts, with the files that the domain starts from.
func (t *Trace) BeginGame() error {
	t.Write(wire.Record{Type: wire.RecordStart})
	root, err := filepath.EvalSymlinks(t.domain.Path)
	if t.domain.Path == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(root, path) // the path is under the root
		if entry.IsDir() && path != root {
			t.Write(wire.FileRecord(0, filepath.ToSlash(name)+"/", nil)) // a game can list an empty folder
		}
		if !entry.Type().IsRegular() {
			return nil
		}
		content, err := os.ReadFile(path)
		t.Write(wire.FileRecord(0, filepath.ToSlash(name), content))
		return err
	})
}
