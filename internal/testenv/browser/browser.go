// Package browser drives a real Chromium, for the tests and benchmarks of web bundles.
package browser

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/prometeu-go/prometeu/internal/runtimes"
)

// Program is the browser's name on PATH.
const Program = "chromium"

// patience is how long a tab may live, on however busy a machine.
const patience = 5 * time.Minute

// BuildRuntime builds the web runtime beside a command that is, or will be, in a folder.
func BuildRuntime(repository, folder string) (runtimes.Runtime, error) {
	build := exec.Command("scripts/build-runtime.sh", folder, string(runtimes.Web))
	build.Dir = repository
	if output, err := build.CombinedOutput(); err != nil {
		return runtimes.Runtime{}, fmt.Errorf("building the web runtime: %w\n%s", err, output)
	}
	return runtimes.FindIn(folder, runtimes.Web)
}

// A Browser is a headless Chromium with a new profile.
type Browser struct {
	*rod.Browser
	launcher *launcher.Launcher
}

// Start starts one, with some more variables in its environment.
func Start(environment ...string) (*Browser, error) {
	path, err := exec.LookPath(Program)
	if err != nil {
		return nil, err
	}
	// Chromium's own sandbox won't start as root.
	start := launcher.New().Bin(path).Leakless(false).HeadlessNew(true).NoSandbox(os.Geteuid() == 0).
		Set("disable-quic").Set("disable-component-update").Set("no-proxy-server").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1").Env(append(os.Environ(), environment...)...)
	address, err := start.Launch()
	if err != nil {
		return nil, err
	}
	b := &Browser{rod.New().ControlURL(address).NoDefaultDevice(), start}
	if err := b.Connect(); err != nil {
		start.Kill()
		return nil, err
	}
	return b, nil
}

// Stop ends the browser, and removes its profile.
func (b *Browser) Stop() {
	if b.Close() != nil {
		b.launcher.Kill()
	}
	b.launcher.Cleanup()
}

// A Tab is a page that keeps what is written to its console.
type Tab struct {
	*rod.Page
	cancel context.CancelFunc

	lock  sync.Mutex // guards lines
	lines map[string][]string
}

// NewTab opens an empty one.
func (b *Browser) NewTab() (*Tab, error) {
	page, err := b.Page(proto.TargetCreateTarget{})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	tab := &Tab{Page: page.Context(ctx), cancel: cancel, lines: map[string][]string{}}
	go tab.EachEvent(func(call *proto.RuntimeConsoleAPICalled) {
		for _, argument := range call.Args {
			tab.add(string(call.Type), argument.Value.Str()+argument.Description)
		}
	}, func(thrown *proto.RuntimeExceptionThrown) {
		tab.add("error", thrown.ExceptionDetails.Exception.Description)
	})()
	return tab, nil
}

func (t *Tab) add(kind, line string) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.lines[kind] = append(t.lines[kind], line)
}

// Lines gives what has come so far of one kind: "log", "debug", "warning" or "error".
func (t *Tab) Lines(kind string) []string {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.lines[kind]
}

// Take gives all that the page has written by now, by kind, and forgets it.
func (t *Tab) Take() (map[string][]string, error) {
	// Lines come in order, so this one is behind all the others.
	if _, err := t.Eval(`() => console.info("mark")`); err != nil {
		return nil, err
	}
	for len(t.Lines("info")) == 0 {
		select {
		case <-t.GetContext().Done():
			return nil, t.GetContext().Err()
		case <-time.After(time.Millisecond):
		}
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	lines := t.lines
	t.lines = map[string][]string{}
	return lines, nil
}

// AwaitState waits until the game's page is in a state, and is an error if it fails instead.
func (t *Tab) AwaitState(state string) error {
	if err := t.Wait(rod.Eval(`(state) => [state, "failed"].includes(document.body?.dataset.state)`, state)); err != nil {
		return fmt.Errorf("waiting for the state %s: %w\n%s", state, err, strings.Join(t.Lines("error"), "\n"))
	}
	message, err := t.Eval(`() => document.getElementById("message").textContent`)
	if err == nil && message.Value.Str() != "" && state != "failed" {
		return errors.New(strings.Join(append([]string{message.Value.Str()}, t.Lines("log")...), "\n"))
	}
	return err
}

// Play has the console of a page that has stopped run another cartridge for so many frames, and gives the outcome.
func (t *Tab) Play(archive []byte, frames int) (outcome string, err error) {
	result, err := t.Eval(`(archive, frames) => new Promise((done) => prometeuConsole.play(
		Uint8Array.from(atob(archive), (letter) => letter.charCodeAt(0)),
		{ frames: String(frames), seed: null, hashes: false, developing: false }, (outcome, problem) => done(outcome + problem)))`,
		base64.StdEncoding.EncodeToString(archive), frames)
	if err != nil {
		return "", err
	}
	return result.Value.Str(), nil
}

// Close closes the tab.
func (t *Tab) Close() error {
	defer t.cancel()
	return t.Page.Close()
}
