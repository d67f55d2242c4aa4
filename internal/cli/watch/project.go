package watch

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/prometeu-go/prometeu/internal/importer"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// Build is what project.Project.Build gave.
type Build struct {
	Cartridge   *cart.Cartridge // nil if Err is set
	Diagnostics pbs.Diagnostics
	Err         error
}

// Project builds a game now, and again whenever its files change, until the
// context ends and the channel is closed. It sends a build only if it differs
// from the one before, and a newer build replaces one that wasn't taken. The
// game must not be built elsewhere meanwhile.
func Project(ctx context.Context, game *project.Project) (<-chan Build, error) {
	path, err := filepath.Abs(game.Path)
	if err != nil {
		return nil, err
	}
	w, err := newWatcher()
	if err != nil {
		return nil, err
	}
	if err := w.setScope(projectScope(game, path)); err != nil {
		w.events.Close()
		return nil, err
	}
	builds := make(chan Build, 1)
	go func() {
		defer close(builds)
		defer w.events.Close()
		w.rebuild(ctx, game, path, builds)
	}()
	return builds, nil
}

func (w *watcher) rebuild(ctx context.Context, game *project.Project, path string, builds chan Build) {
	var last Build
	publish := func(build Build) {
		if build.differsFrom(last) {
			last = build
			select {
			case <-builds:
			default:
			}
			builds <- build
		}
	}
	nudge := make(chan struct{}, 1)
	for {
		// Watching comes before reading, so that no change falls between the two.
		var build Build
		if build.Err = w.setScope(projectScope(game, path)); build.Err == nil {
			build.Cartridge, build.Diagnostics, build.Err = game.Build()
		}
		publish(build)
		// A map may have led the build to files that weren't watched yet.
		if !maps.Equal(projectScope(game, path).files, w.scope.files) {
			signal(nudge)
		}
		if !w.wait(ctx, nudge) {
			return
		}
	}
}

func (b Build) differsFrom(other Build) bool {
	return fmt.Sprint(b.Err) != fmt.Sprint(other.Err) || !reflect.DeepEqual(b.Cartridge, other.Cartridge) ||
		b.Diagnostics.String() != other.Diagnostics.String()
}

func projectScope(game *project.Project, path string) scope {
	watched := newScope()
	switch {
	case game.Kind == project.Folder:
		watched.addFile(filepath.Join(path, project.SettingsFile))
		watched.addTree(filepath.Join(path, pbs.Frontend().SourceRoot))
		watched.addTree(filepath.Join(path, importer.Folder))
		for _, source := range game.Sources {
			if !strings.HasPrefix(source, importer.Folder+"/") {
				watched.addFile(filepath.Join(path, filepath.FromSlash(source)))
			}
		}
	case game.Kind == project.Cartridge:
		watched.addTree(path)
	default:
		watched.addFile(path)
	}
	return watched
}
