package cli

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/host/process"
	"github.com/prometeu-go/prometeu/core/shell"
	"github.com/prometeu-go/prometeu/internal/cli/watch"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/project"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// playWatched plays a game from its first good build on.
func (r *run) playWatched(game *project.Project) (err error) {
	if r.builds, err = watch.Project(r.Context, game); err != nil {
		return err
	}
	for build := range r.builds {
		if r.reportRebuild(build) == "" {
			return r.play(build.Cartridge)
		}
		r.Options.Log.Info("waiting for a change")
	}
	return r.Context.Err()
}

// reportRebuild prints a build's diagnostics, and if it failed gives the short form that is shown over the game.
func (r *run) reportRebuild(build watch.Build) (problem string) {
	_ = build.Diagnostics.Print(r.Stderr) // there is nowhere else to report it
	if build.Err == nil {
		return ""
	}
	var headlines []string
	for _, diagnostic := range build.Diagnostics {
		if diagnostic.Severity == pbs.Error {
			headlines = append(headlines, diagnostic.Headline())
		}
	}
	if len(headlines) > 0 {
		return strings.Join(headlines, "\n")
	}
	r.Options.Log.Error(wire.Printable(build.Err.Error()))
	return build.Err.Error()
}

// A watcher keeps a console on the newest build of its game and of its plugins.
type watcher struct {
	console     *shell.Shell
	executables *watch.Executables // nil without --watch

	// lock guards followed, which swap requests change on goroutines of their own.
	lock sync.Mutex
	// followed gives each domain the plugin that the user last chose for it.
	followed map[string]process.Plugin
}

func (r *run) watch(console *shell.Shell) (w *watcher, err error) {
	w = &watcher{console: console, followed: map[string]process.Plugin{}}
	if !r.watching {
		return w, nil
	}
	if w.executables, err = watch.NewExecutables(r.Context); err != nil {
		return nil, err
	}
	for domain, plugin := range r.Chosen {
		if err := w.follow(domain, "", plugin); err != nil {
			return nil, err
		}
		for _, stage := range r.Stages[domain] {
			if err := w.follow(domain, host.Filter, stage); err != nil {
				return nil, err
			}
		}
	}
	go func() {
		for path := range w.executables.Changed {
			w.swapRebuilt(path, r)
		}
	}()
	if r.builds == nil {
		return w, nil
	}
	go func() {
		for build := range r.builds {
			if problem := r.reportRebuild(build); problem != "" {
				console.ShowProblem(problem)
			} else if r.isHot {
				console.ReloadHot(build.Cartridge)
			} else {
				console.Reload(build.Cartridge)
			}
		}
	}()
	return w, nil
}

// follow needn't remember a plugin with a role: the console knows its filters and mirrors by their paths.
func (w *watcher) follow(domain string, role host.Role, plugin process.Plugin) error {
	if role == "" {
		w.lock.Lock()
		w.followed[domain] = plugin
		w.lock.Unlock()
	}
	// The plugins that the command itself serves have arguments, and change only with it.
	if w.executables == nil || plugin.Attach != "" || plugin.Path == "" || plugin.Builtin && len(plugin.Args) > 0 {
		return nil
	}
	return w.executables.Add(plugin.Path)
}

func (w *watcher) swapRebuilt(path string, r *run) {
	w.lock.Lock()
	followed := maps.Clone(w.followed)
	w.lock.Unlock()
	for _, domain := range slices.Sorted(maps.Keys(followed)) {
		if _, err := w.console.Restart(domain, path); err == nil {
			r.Options.Log.Info(fmt.Sprintf("swapped in the rebuilt %s plugin %s", domain, filepath.Base(path)))
		}
		if plugin := followed[domain]; plugin.Path == path {
			// The console logs a refusal itself.
			if _, err := w.console.Swap(domain, plugin); err == nil {
				r.Options.Log.Info(fmt.Sprintf("swapped in the rebuilt %s plugin %s", domain, plugin.Name))
			}
		}
	}
}
