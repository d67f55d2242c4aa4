package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod"

	"github.com/prometeu-go/prometeu/core/capture"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/internal/runtimes"
	"github.com/prometeu-go/prometeu/internal/testenv"
	"github.com/prometeu-go/prometeu/internal/testenv/browser"
	"github.com/prometeu-go/prometeu/internal/web"
)

var webRuntime = sync.OnceValues(func() (runtimes.Runtime, error) { return browser.BuildRuntime(repository, binDir) })

// A site is a machine whose folder a static host serves, with no header of its own, and a browser that visits it.
type site struct {
	*machine
	browser *browser.Browser
	address string
}

func newSite(m *machine, environment ...string) *site {
	testenv.Need(m.t, browser.Program)
	runtime, err := webRuntime()
	if err != nil {
		m.t.Fatal(err)
	}
	_, _ = os.Stat(filepath.Join(runtime.Dir, web.RuntimeFile)) // for go test's cache, as in prometeu
	const folder = "/some/folder"
	files := http.StripPrefix(folder, http.FileServer(http.Dir(m.dir)))
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, folder) && r.URL.Path != "/favicon.ico" {
			m.t.Errorf("the page asked for %s, outside its folder", r.URL)
		}
		files.ServeHTTP(w, r)
	}))
	m.t.Cleanup(host.Close)
	s := &site{machine: m, address: host.URL + folder + "/"}
	s.browser, err = browser.Start(environment...)
	s.must(err)
	m.t.Cleanup(s.browser.Stop)
	return s
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// bundle makes a web bundle, in a folder of that name, of the body of a [Frame] function.
func (s *site) bundle(name, frame string) {
	s.write("games/"+name+"/prometeu.json", fmt.Sprintf(`{"name": %q, "app_id": %d}`, name, len(name)))
	imports := ""
	for _, service := range []string{"Audio, Wave", "Fs", "Gfx", "Input, Key", "Log", "System"} {
		module, _, _ := strings.Cut(service, ",")
		imports += fmt.Sprintf("import { %s } from @sdk:%s; ", service, strings.ToLower(module))
	}
	s.write("games/"+name+"/src/main.pbs", imports+"[Frame] fn frame() {\n"+frame+"\n}\n")
	s.run(0, "bundle", "games/"+name, "--target", "web", "-o", name)
}

// A visit is a tab of the site's browser.
type visit struct {
	*browser.Tab
	*site
}

// newVisit gives an empty tab, in whose every page some scripts run first.
func (s *site) newVisit(scripts ...string) visit {
	tab, err := s.browser.NewTab()
	s.must(err)
	for _, script := range scripts {
		_, err = tab.EvalOnNewDocument(script)
		s.must(err)
	}
	return visit{tab, s}
}

func (v visit) open(path, state string) visit {
	v.t.Helper()
	if !strings.Contains(path, "://") {
		path = v.address + path
	}
	v.must(v.Navigate(path))
	v.must(v.AwaitState(state))
	return v
}

func (v visit) eval(script string) string {
	v.t.Helper()
	result, err := v.Eval("async () => String(await (" + script + "))")
	v.must(err)
	return result.Value.Str()
}

func (v visit) lines() map[string][]string {
	v.t.Helper()
	lines, err := v.Take()
	v.must(err)
	return lines
}

func (v visit) awaitLine(line string) {
	v.t.Helper()
	testenv.Await(v.t, patience, func() error {
		if printed := v.Lines("log"); !slices.Contains(printed, line) {
			return fmt.Errorf("the page has not printed %q, but %q", line, printed[max(0, len(printed)-5):])
		}
		return nil
	})
}

// wantCanvas checks the page's one canvas against a picture in the machine's folder.
func (v visit) wantCanvas(name string) {
	v.t.Helper()
	_, encoded, _ := strings.Cut(v.eval(`document.querySelectorAll("canvas").length === 1 && document.querySelector("canvas").toDataURL()`), ",")
	got, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	v.must(err)
	for want, i := v.image(name), 0; i < 320*180; i++ {
		if x, y := i%320, i/320; fmt.Sprint(got.At(x, y).RGBA()) != fmt.Sprint(want.At(x, y).RGBA()) {
			v.t.Fatalf("the canvas has %v at (%d, %d), and %s has %v", got.At(x, y), x, y, name, want.At(x, y))
		}
	}
}

// nativeLines runs a game through the command, and gives what a page with ?hashes should write to its console.
func nativeLines(m *machine, game string, frames, seed int) (printed, hashes []string) {
	const wavHeader = 44
	data := "native-" + filepath.Base(game)
	c := m.run(0, append(observed(data, "--frames", fmt.Sprint(frames), "--seed", fmt.Sprint(seed), "--screenshot", "last.png"), game)...)
	sound := []byte(m.read(data + "/sound.wav")[wavHeader:])
	for frame, line := range strings.Split(strings.TrimSpace(m.read(data+"/hashes")), "\n") {
		samples := capture.Hash(sound[frame*session.SoundSize:][:session.SoundSize])
		hashes = append(hashes, "pixels "+line, fmt.Sprintf("samples %d %016x", frame, samples))
	}
	slices.Sort(hashes)
	return strings.FieldsFunc(c.stdout.String(), func(r rune) bool { return r == '\n' }), hashes
}

func wantNative(t *testing.T, name string, lines map[string][]string, printed, hashes []string) {
	t.Helper()
	if slices.Sort(lines["debug"]); !slices.Equal(lines["debug"], hashes) || !slices.Equal(lines["log"], printed) || len(lines["error"]) > 0 {
		t.Errorf("%s: %d hashes and %d lines differ from the native %d and %d\n%s", name,
			len(lines["debug"]), len(lines["log"]), len(hashes), len(printed), clip(fmt.Sprint(lines["error"], lines["warning"])))
	}
}

func TestWebGivesTheNativeFrames(t *testing.T) {
	t.Parallel()
	s := newSite(newBusyMachine(t))
	for name, game := range map[string]string{
		"busy": ".", "demo": "internal/games/demo", "hub": "internal/games/hub", "platformer": "examples/platformer",
		"showcase": "examples/showcase", "released": "testdata/v1/keepsake.pmc",
	} {
		if game != "." {
			game = filepath.Join(repository, game)
		}
		printed, hashes := nativeLines(s.machine, game, 600, 7)
		s.run(0, "bundle", game, "--target", "web", "-o", "web/"+name)
		v := s.newVisit().open("web/"+name+"/?frames=600&seed=7&hashes", "stopped")
		wantNative(t, name, v.lines(), printed, hashes)
		v.wantCanvas("last.png")
		s.must(v.Close())
	}
}

// Firefox speaks no protocol that the tests do, so the page around the game posts what the game wrote.
func TestWebGoesOnFromANativeState(t *testing.T) {
	t.Parallel()
	s := newSite(newMachine(t))
	s.write("diary/prometeu.json", `{"name": "diary", "app_id": 7}`)
	s.write("diary/src/main.pbs", diaryGame)
	s.run(0, "bundle", "diary", "--target", "web", "-o", "page")
	printed := s.run(0, "run", "diary", "--headless", "--frames=60", "--save-state=12:page/12.pmstate").stdout.String()
	want := strings.Split(strings.TrimSpace(linesFrom(printed, 3)), "\n")

	v := s.newVisit().open("page/?state=12.pmstate", "playing")
	v.awaitLine(want[len(want)-1])
	if got := v.Lines("log"); !slices.Equal(got, want) {
		t.Errorf("the page printed %q, want %q", got, want)
	}
}

func TestWebGivesTheNativeFramesInFirefox(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "firefox-esr")
	m := newBusyMachine(t)
	if _, err := webRuntime(); err != nil {
		t.Fatal(err)
	}
	printed, hashes := nativeLines(m, ".", 300, 0)
	m.run(0, "bundle", "-o", "game.html")
	posted := make(chan []byte, 1)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
			posted <- body
			return
		}
		fmt.Fprint(w, strings.Replace(m.read("game.html"), "<script>", `<script>
			const lines = { log: [], debug: [], error: [] };
			for (const kind in lines) console[kind] = (line) => lines[kind].push(String(line));
			new MutationObserver(() => /stopped|failed/.test(document.body.dataset.state) && fetch("", { method: "POST", body: JSON.stringify(lines) }))
				.observe(document.body, { attributeFilter: ["data-state"] });`, 1))
	}))
	defer host.Close()
	// A proxy on the test's own server keeps a new profile from calling home.
	_, port, _ := strings.Cut(host.Listener.Addr().String(), ":")
	m.write("profile/user.js", fmt.Sprintf(`user_pref("network.proxy.type", 1); user_pref("network.dns.disabled", true);
		user_pref("network.proxy.ssl", "127.0.0.1"); user_pref("network.proxy.ssl_port", %s);`, port))
	firefox := m.startProgram("firefox-esr", "--headless", "--profile", "profile", host.URL+"/?frames=300&hashes")
	defer firefox.stop()
	eventually(t, "Firefox's result", func() bool { return len(posted) > 0 })
	var lines map[string][]string
	if err := json.Unmarshal(<-posted, &lines); err != nil {
		t.Fatal(err)
	}
	wantNative(t, "busy", lines, printed, hashes)
}

func (c *console) stop() {
	_ = c.cmd.Process.Signal(os.Interrupt)
	<-c.ended
}

func TestWebBundleAsOneFileAndAsAZip(t *testing.T) {
	t.Parallel()
	s := newSite(newBusyMachine(t))
	const title = `</title><script>console.error("run")</script> & "Olá"`
	s.write("prometeu.json", strings.Replace(s.read("prometeu.json"), `"name": "busy"`, fmt.Sprintf(`"name": %q`, title), 1))
	printed, hashes := nativeLines(s.machine, ".", 30, 0)
	for range 2 { // the second replaces the first
		for _, out := range []string{"game.html", "game.zip", "folder"} {
			s.run(0, "bundle", "--target", "web", "-o", out)
		}
	}
	v := s.newVisit().open("file://"+s.path("game.html")+"?frames=30&hashes", "stopped")
	wantNative(t, "from the disk", v.lines(), printed, hashes)
	if got := v.eval(`document.title + document.querySelector("h1").textContent`); got != title+title {
		t.Errorf("the title is %q", got)
	}
	wantText(t, v.open("file://"+s.path("folder/index.html"), "failed").eval("document.body.innerText"), "must be served")

	archive, err := zip.OpenReader(s.path("game.zip"))
	s.must(err)
	defer archive.Close()
	s.must(os.CopyFS(s.path("unzipped"), archive))
	v = s.newVisit().open("unzipped/?frames=30&hashes", "stopped")
	wantNative(t, "unzipped", v.lines(), printed, hashes)
}

func TestWebBundleRefusals(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	if _, err := webRuntime(); err != nil {
		t.Fatal(err)
	}
	example := filepath.Join(repository, "examples/plugins/achievements")
	refusal := m.run(1, "bundle", example+"/game", "--contract", example+"/achievements.json", "-o", "game.html")
	wantText(t, refusal.stderr.String(), `the domain "achievements"`, "a browser")
	m.write("idle.pbs", idleGame)
	m.write("mine/index.html", "<!doctype html>my own page")
	wantText(t, m.run(1, "bundle", "idle.pbs", "--target", "web", "-o", "mine").stderr.String(), "index.html")
	if left, _ := os.ReadDir(m.path("mine")); len(left) != 1 || m.read("mine/index.html") != "<!doctype html>my own page" {
		t.Errorf("the folder has %v", left)
	}
	wantText(t, m.run(2, "run", "idle.pbs", "--web", "--wav", "a.wav").stderr.String(), "--wav")
}

func TestWebTrapShowsTheCrashScreen(t *testing.T) {
	t.Parallel()
	s := newSite(newMachine(t))
	s.bundle("trap", `Log.print("\{System.frame()}"); Gfx.clear(10 / (2 - System.frame()));`)
	s.run(3, "run", "games/trap", "--headless", "--screenshot", "crash.png")
	v := s.newVisit().open("trap/?frames=9", "stopped")
	v.wantCanvas("crash.png")
	wantText(t, fmt.Sprint(v.lines()["warning"]), "DIV_ZERO", "src/main.pbs:2")

	v.open("trap/", "playing").awaitLine("2")
	v.must(v.Wait(rod.Eval(`() => document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1).data[2] > 90`)))
	v.wantCanvas("crash.png")
	v.lines()
	v.press("Enter")
	v.awaitLine("0")

	wantText(t, s.newVisit().open("trap/?frames=many", "failed").eval("document.body.innerText"), "whole number")
	old := s.newVisit("delete globalThis.WebAssembly")
	old.must(old.Navigate(s.address + "trap/"))
	old.must(old.WaitLoad())
	wantText(t, old.eval("document.body.innerText"), "needs JavaScript and WebAssembly")
}

func TestWebSavesLastAndTellWhenTheyCannot(t *testing.T) {
	t.Parallel()
	s := newSite(newMachine(t))
	const counts = `let before = Fs.load("runs/count").text; Log.print("\{before} \{Fs.save("runs/count", before + "é!")}");`
	s.bundle("first", counts)
	s.bundle("another", counts)
	v := s.newVisit()
	wantRun := func(v visit, game, want string) {
		t.Helper()
		if got := v.open(game+"/?frames=1", "stopped").lines()["log"]; !slices.Equal(got, []string{want}) {
			t.Errorf("%s printed %q, want %q", game, got, want)
		}
	}
	wantRun(v, "first", " Ok")
	wantRun(v, "first", "é! Ok")
	wantRun(v, "another", " Ok")
	v.eval(`(() => {
		for (let size = 1 << 22, all = ""; size >= 1; ) {
			try { localStorage.filler = all + "x".repeat(size); all = localStorage.filler } catch { size >>= 1 }
		}
	})()`)
	wantRun(v, "first", "é!é! Full")
	wantRun(v, "first", "é!é! Full")
	wantRun(s.newVisit(`Object.defineProperty(globalThis, "localStorage", { get() { throw new DOMException("", "SecurityError") } })`), "first", " Denied")
}

func TestRunServesTheGameAndReloadsIt(t *testing.T) {
	t.Parallel()
	s := newSite(newMachine(t))
	game := func(text string) {
		s.write("game.pbs", "import { Log } from @sdk:log;\n[Init]\nfn init() { Log.print("+text+"); }\n"+idleGame)
	}
	game(`"first"`)
	server := s.start("run", "game.pbs", "--web", "--watch", "--port", "0")
	server.awaitText("Ctrl-C")
	address := strings.TrimSpace(server.stdout.String())
	v := s.newVisit().open(address, "playing")
	v.awaitLine("first")
	game("mistake")
	v.must(v.Wait(rod.Eval(`() => document.querySelector("canvas").getContext("2d").getImageData(0, 179, 1, 1).data[0] > 0`)))
	game(`"second"`)
	v.awaitLine("second")

	request, _ := http.NewRequest(http.MethodGet, address+web.GameFile, nil)
	request.Host = "elsewhere.example:80"
	response, err := http.DefaultClient.Do(request)
	s.must(err)
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusForbidden || bytes.HasPrefix(body, []byte("PK")) {
		t.Errorf("under another name the server gave %s", response.Status)
	}
	server.interrupt()
}
