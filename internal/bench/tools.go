package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"go.lsp.dev/uri"

	"github.com/prometeu-go/prometeu/internal/games"
	"github.com/prometeu-go/prometeu/internal/testenv/editor"
)

// toolsSuite times an author's tools through the real command: the first three on a project of 20,000 lines.
func toolsSuite(s *session) error {
	results := newTable("What", "Took", "Target")
	files, _ := flocks(20)
	files["prometeu.json"] = `{"name": "large"}`
	for path, text := range files {
		if _, err := s.writeFile(filepath.Join("tools", path), []byte(text)); err != nil {
			return err
		}
	}
	add := func(name string, took, target time.Duration) {
		results.add(name, duration(took), verdict(duration(target), took < target))
	}
	project := filepath.Join(s.scratch, "tools")
	diagnosed, completed, err := timeTyping(s, filepath.Join(project, "src/part7/flock70.pbs"), files["src/part7/flock70.pbs"])
	add("A keystroke's diagnostics", diagnosed, 50*time.Millisecond)
	add("A keystroke's completion", completed, 20*time.Millisecond)
	err = errors.Join(err, s.prometeu("fmt", project).Run())
	formatted, _, fmtErr := s.fastest(func() *exec.Cmd { return s.prometeu("fmt", project, "--check") })
	add("fmt --check", formatted, 100*time.Millisecond)
	if err = errors.Join(err, fmtErr, os.CopyFS(filepath.Join(s.scratch, "debugged"), games.Demo())); err != nil {
		return err
	}
	if name := "The slowest of 40 steps back, after ten minutes of the demo"; s.wants(name) {
		stepped, err := timeStepBack(s)
		if err != nil {
			return err
		}
		add(name, stepped, 100*time.Millisecond)
	}
	for _, game := range []struct{ name, path, frames string }{
		{"the demo", filepath.Join(s.scratch, "debugged"), "10000"}, {"20,000 lines", project, "10000"},
	} {
		if !s.wants("A profiled run of " + game.name) {
			continue
		}
		args := []string{"run", game.path, "--headless", "--frames", game.frames}
		plain, _, plainErr := s.fastest(func() *exec.Cmd { return s.prometeu(args...) })
		args = append(args, "--profile", filepath.Join(s.scratch, "profile"))
		profiled, _, err := s.fastest(func() *exec.Cmd { return s.prometeu(args...) })
		if err = errors.Join(err, plainErr); err != nil {
			return err
		}
		ratio := profiled.Seconds() / plain.Seconds()
		results.add("A profiled run of "+game.name+", beside a plain one", times(ratio), verdict("1.10x", ratio < 1.1))
	}
	results.print()
	return nil
}

// timeTyping gives the medians of what follows a keystroke.
func timeTyping(s *session, path, text string) (diagnosed, completed time.Duration, err error) {
	c, err := editor.Start(s.prometeu("lsp"))
	if err != nil {
		return 0, 0, err
	}
	defer c.Close()
	document := editor.Object{"uri": uri.File(path)}
	change := func(typed string) error {
		return c.Notify("textDocument/didChange", editor.Object{"textDocument": document,
			"contentChanges": []editor.Object{{"text": text + typed}}})
	}
	const published = "textDocument/publishDiagnostics"
	err = cmp.Or(c.Notify("textDocument/didOpen", editor.Object{"textDocument": editor.Object{"uri": document["uri"], "text": text}}),
		c.Event(published, nil))
	isClean := func(m editor.Message) bool { return strings.Contains(string(m.Params), `"diagnostics":[]`) }
	var diagnoses, completions []time.Duration
	for i := 0; i < 50 && err == nil; i++ {
		var found struct{ Diagnostics []struct{} }
		var items []struct{}
		start := time.Now()
		err = cmp.Or(change(fmt.Sprintf("fn typed() { let _ = speed%d; }\n", i)), c.Event(published, &found))
		diagnoses, start = append(diagnoses, time.Since(start)), time.Now()
		typed := fmt.Sprintf("fn typed() { if [%d].", i)
		at := editor.Object{"line": strings.Count(text, "\n"), "character": len(typed)}
		err = cmp.Or(err, change(typed+"\n}\n"), c.Call("textDocument/completion",
			editor.Object{"textDocument": document, "position": at}, &items))
		completions = append(completions, time.Since(start))
		if err = cmp.Or(err, change(""), c.Await(isClean, nil)); err == nil &&
			(len(items) == 0 || len(found.Diagnostics) != 1) {
			err = fmt.Errorf("%d completions and %d diagnostics", len(items), len(found.Diagnostics))
		}
	}
	return percentile(diagnoses, 50), percentile(completions, 50), err
}

func timeStepBack(s *session) (slowest time.Duration, err error) {
	c, err := editor.Start(s.prometeu("dap"))
	if err != nil {
		return 0, err
	}
	defer c.Close()
	// The game is the demo, which plays itself, with a task that Traps after 36,000 frames.
	game := filepath.Join(s.scratch, "debugged")
	_, err = s.writeFile("debugged/src/alarm.pbs", []byte("import { Task } from @core:task;\n"+
		"declare global alarm = Task.start(fn() { for _ from 0 until 36000 { Task.wait(); } assert(false); });\n"))
	err = cmp.Or(err, c.Request("launch", editor.Object{"program": game, "args": []string{"--headless"}}, nil))
	if err != nil {
		return 0, err
	}
	err = cmp.Or(c.Request("configurationDone", nil, nil), c.Event("stopped", nil))
	for i := 0; i < 40 && err == nil; i++ {
		start := time.Now()
		err = cmp.Or(c.Request("stepBack", editor.Object{"threadId": 1}, nil), c.Event("stopped", nil))
		slowest = max(slowest, time.Since(start))
	}
	return slowest, err
}
