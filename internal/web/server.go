package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Server serves the newest build of a game to its author's browser, and tells an open page when there is a newer one.
// The zero Server has no build yet.
type Server struct {
	// lock guards the rest.
	lock    sync.Mutex
	files   []File
	build   string // names the files, differently in every run
	problem string // why the last build failed, if it did
	// changed is closed, and replaced, at each change.
	changed chan struct{}
}

// Publish serves a new build, and reloads the pages that have an older one.
func (s *Server) Publish(site *Site) error {
	build := strconv.FormatInt(time.Now().UnixNano(), 36)
	files, err := site.files("builds?" + build)
	if err == nil {
		s.change(func() { s.files, s.build, s.problem = files, build, "" })
	}
	return err
}

// ShowProblem shows why a build failed, over the game that is still playing.
func (s *Server) ShowProblem(text string) { s.change(func() { s.problem = text }) }

func (s *Server) change(apply func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if apply(); s.changed != nil {
		close(s.changed)
	}
	s.changed = make(chan struct{})
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A site that has pointed its own name at this machine could otherwise read an unreleased game.
	if host, _, _ := net.SplitHostPort(r.Host); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		http.Error(w, "this server answers only as localhost", http.StatusForbidden)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), PageFile)
	if name == "builds" {
		s.streamBuilds(w, r)
		return
	}
	s.lock.Lock()
	files := s.files
	s.lock.Unlock()
	if index := slices.IndexFunc(files, func(file File) bool { return file.Name == name }); index >= 0 {
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(files[index].Contents))
	} else {
		http.NotFound(w, r)
	}
}

// streamBuilds sends server-sent events to a page, which names its own build in the query.
func (s *Server) streamBuilds(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		s.lock.Lock()
		event, problem, changed := "problem", s.problem, s.changed
		if s.build != r.URL.RawQuery {
			event = "reload"
		}
		s.lock.Unlock()
		text, _ := json.Marshal(problem) // a string can't fail
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, text)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
