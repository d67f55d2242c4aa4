package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu"
	"github.com/prometeu-go/prometeu/internal/testenv/browser"
	"github.com/prometeu-go/prometeu/internal/web"
)

// A webBench is a headless Chromium, and a static host on loopback that serves the scratch folder.
type webBench struct {
	*session
	browser *browser.Browser
	address string
}

// webSuite measures web bundles: the download, the start, frames, and game logic beside the native VM.
func webSuite(s *session) (err error) {
	if _, err := browser.BuildRuntime(".", s.binaries); err != nil {
		return err
	}
	host := httptest.NewServer(http.FileServer(http.Dir(s.scratch)))
	defer host.Close()
	w := &webBench{session: s, address: host.URL}
	if w.browser, err = browser.Start(); err != nil {
		return err
	}
	defer w.browser.Stop()
	return errors.Join(w.measureDemo(), w.measureLogic())
}

func (w *webBench) bundle(game string) error {
	return errorWithOutput(w.prometeu("bundle", game, "--target", "web", "-o", filepath.Join(w.scratch, "site")))
}

func errorWithOutput(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}

// stamps notes when the page shows its first picture, and when it prints each line.
const stamps = `globalThis.printed = []; console.log = () => printed.push(performance.now());
	const put = CanvasRenderingContext2D.prototype.putImageData;
	CanvasRenderingContext2D.prototype.putImageData = function (...all) { globalThis.shown ??= performance.now(); put.apply(this, all) };
	new MutationObserver(() => globalThis.stopped = performance.now()).observe(document, { subtree: true, attributeFilter: ["data-state"] })`

// visit runs the last bundle for some frames, with nothing cached, and gives an expression over the stamps as a time.
func (w *webBench) visit(frames int, milliseconds string) (time.Duration, error) {
	private, err := w.browser.Incognito()
	if err != nil {
		return 0, err
	}
	defer private.Close()
	tab, err := (&browser.Browser{Browser: private}).NewTab()
	if err != nil {
		return 0, err
	}
	defer tab.Close()
	_, err = tab.EvalOnNewDocument(stamps)
	if err := errors.Join(err, tab.Navigate(fmt.Sprintf("%s/site/?frames=%d", w.address, frames)), tab.AwaitState("stopped")); err != nil {
		return 0, err
	}
	result, err := tab.Eval(`() => document.body.dataset.outcome === "ok" ? ` + milliseconds + ` : -1`)
	if err != nil || result.Value.Num() <= 0 {
		return 0, fmt.Errorf("the page gave no time (%v): %s", err, tab.Lines("warning"))
	}
	return time.Duration(result.Value.Num() * float64(time.Millisecond)), nil
}

func (w *webBench) fastestVisit(frames int, milliseconds string) (time.Duration, error) {
	var times []time.Duration
	for range max(w.runs, 1) {
		took, err := w.visit(frames, milliseconds)
		if err != nil {
			return 0, err
		}
		times = append(times, took)
	}
	return slices.Min(times), nil
}

// timeFrames gives the first frame of a game, from the start of navigation, and the mean of so many after it.
func (w *webBench) timeFrames(game string, frames int) (first, each time.Duration, err error) {
	if err := w.bundle(game); err != nil {
		return 0, 0, err
	}
	first, firstErr := w.fastestVisit(1, "shown")
	whole, wholeErr := w.fastestVisit(1+frames, "stopped")
	return first, (whole - first) / time.Duration(frames), errors.Join(firstErr, wholeErr)
}

func (w *webBench) measureDemo() error {
	sprites, _, sceneErr := spriteScene("10,000", 10_000).write(w.session)
	first, demoFrame, demoErr := w.timeFrames("internal/games/demo", 5000)
	size, sizeErr := w.downloadSize()
	_, spritesFrame, spritesErr := w.timeFrames(sprites, 600)
	if err := errors.Join(sceneErr, demoErr, sizeErr, spritesErr); err != nil {
		return err
	}
	results := newTable("In Chromium", "Measured", "Target")
	results.add("the page and the runtime, gzipped", fmt.Sprintf("%.2f MB", float64(size)/1e6), verdict("2.5 MB", size <= 2_500_000))
	results.add("the demo's first frame, from loopback", duration(first), verdict("1 s", first <= time.Second))
	results.add("an unpaced frame of the demo", duration(demoFrame), "")
	results.add("an unpaced frame of 10,000 sprites", duration(spritesFrame), verdict("8 ms", spritesFrame <= 8*time.Millisecond))
	results.print()
	return nil
}

func (w *webBench) downloadSize() (int, error) {
	page, pageErr := os.ReadFile(filepath.Join(w.scratch, "site", web.PageFile))
	runtime, runtimeErr := os.ReadFile(filepath.Join(w.scratch, "site", web.RuntimeFile))
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, packErr := packer.Write(page)
	err := errors.Join(pageErr, runtimeErr, packErr, packer.Close())
	return packed.Len() + len(runtime), err
}

// measureLogic times the programs of the logic suite, each of which is one long frame that ends by printing.
// A browser optimizes a function only between its calls, so the frame that counts is the third.
func (w *webBench) measureLogic() error {
	sources, _ := filepath.Glob("internal/bench/logic/*.pbs") // the pattern is a valid one
	results := newTable("Third frame of", "Native", "In Chromium", "Ratio")
	var ratios []float64
	for _, source := range sources {
		name := strings.TrimSuffix(filepath.Base(source), ".pbs")
		if !w.wants(name) {
			continue
		}
		native, nativeErr := w.timeThirdFrame(source)
		bundleErr := w.bundle(source)
		inPage, pageErr := w.fastestVisit(3, "printed.at(-1) - printed[printed.length * 2 / 3 - 1]")
		if err := errors.Join(nativeErr, bundleErr, pageErr); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		ratios = append(ratios, inPage.Seconds()/native.Seconds())
		results.add(name, duration(native), duration(inPage), times(ratios[len(ratios)-1]))
	}
	if len(ratios) > 0 {
		mean := geometricMean(ratios)
		results.add("geometric mean", "", "", times(mean)+" ("+verdict("2x", mean <= 2)+")")
		results.add("worst", "", "", times(slices.Max(ratios)))
		results.print()
	}
	return nil
}

func (w *webBench) timeThirdFrame(source string) (time.Duration, error) {
	var times []time.Duration
	for range max(w.runs, 1) {
		console, err := prometeu.Open(source, prometeu.Options{})
		if err != nil {
			return 0, err
		}
		err = errors.Join(console.Step(), console.Step())
		start := time.Now()
		err = errors.Join(err, console.Step())
		times = append(times, time.Since(start))
		if err := errors.Join(err, console.Close()); err != nil {
			return 0, err
		}
	}
	return slices.Min(times), nil
}
