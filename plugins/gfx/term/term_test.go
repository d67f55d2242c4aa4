package term

import (
	"image"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu/internal/testenv/gfxtest"
	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// writes gives the test each write to the terminal.
type writes chan string

func (w writes) Write(output []byte) (int, error) {
	w <- string(output)
	return len(output), nil
}

func start(t *testing.T, hold string) (console *gfxtest.Console, typed func(string), output writes) {
	in, keys := io.Pipe()
	t.Cleanup(func() { keys.Close() })
	output = make(writes, 1000)
	console = gfxtest.Open(t, newPlugin(func() (io.Reader, io.Writer, error) {
		return in, output, nil
	}), map[string]string{holdSetting: hold})
	console.Ask(wire.OpActivate)
	typed = func(text string) { _, _ = io.WriteString(keys, text) }
	typed("\x1b[8;90;320t")
	return console, typed, output
}

func TestKeysBecomeEvents(t *testing.T) {
	for input, want := range map[string][]string{
		"zX\r\x7f":                    {"key z 1 0", "text z", "key x 1 0", "text X", "key enter 1 0", "key backspace 1 0"},
		"\x1b[A\x1bOC\x1b[1;2B\x1b[O": {"key up 1 0", "key right 1 0", "key down 1 0", "key up 0 0", "key down 0 0", "key right 0 0"},
		"\x1b[17~\x1b[17~\x1bOR\x1b": {"key f6 1 0", "key f6 0 0", "key f6 1 0", "key f6 0 0",
			"key f3 1 0", "key f3 0 0", "key escape 1 0", "key escape 0 0"},
		"\x1b[<0;11;6M\x1b[<32;12;6M\x1b[<0;12;6m\x1b[<64;320;90M\x1b[<2;320;90M": {"pointer 10 11 1", "pointer 11 11 1",
			"pointer 11 11 0", "pointer 319 179 0", "wheel 1", "mouse 1 1"},
		"zz\x1b[122;1:3u\x1b[15;1:3~\x1b[99;5u":             {"key z 1 0", "text z", "key z 1 1", "text z", "key z 0 0", "quit"},
		"é\x1bz\x1b[99999999999999999999;;:~\x1b[\x00\xff?": {"text é", "key slash 1 0", "text ?"},
	} {
		console, typed, _ := start(t, "60000")
		typed(input)
		console.Expect(want...)
	}
}

func TestSequenceMayComeInPieces(t *testing.T) {
	console, typed, _ := start(t, "60000")
	for _, piece := range []string{"\xc5", "\xbc", "\x1b[", "1", "5", "~"} {
		typed(piece)
	}
	console.Expect("text ż", "key f5 1 0", "key f5 0 0")
}

func TestKeyComesUpByItself(t *testing.T) {
	console, typed, _ := start(t, "20")
	typed("z")
	console.Expect("key z 1 0", "text z", "key z 0 0")
}

func TestKeyboardGuessesWhatIsHeld(t *testing.T) {
	held := map[string]bool{}
	keys, start := newKeyboard(defaultHold, func(key gfx.Key, down bool) { held[string(key)] = down }), time.Now()
	for _, step := range []struct {
		at             time.Duration
		press, release gfx.Key
		want           string
	}{
		{at: 0, press: "right", want: "right"},
		{at: 100, press: "z", want: "right z"},
		{at: 200, want: "z"}, // a tap is not carried on
		{at: 300, press: "right", want: "right"},
		{at: 340, press: "right", want: "right"},
		{at: 380, press: "z", want: "right z"},
		{at: 900, want: "right"}, // a held direction is
		{at: 950, press: "left", want: "left"},
		{at: 960, release: "left"},
		{at: 970, press: "left", want: "left"},
		{at: 9000, want: "left"}, // this terminal reports releases
		{at: 9001, release: "left"},
	} {
		now := start.Add(step.at * time.Millisecond)
		keys.expire(now)
		if step.press != "" {
			keys.press(step.press, now)
		}
		keys.release(step.release)
		maps.DeleteFunc(held, func(_ string, down bool) bool { return !down })
		if got := strings.Join(slices.Sorted(maps.Keys(held)), " "); got != step.want {
			t.Fatalf("at %d ms, %q is held, want %q", step.at, got, step.want)
		}
	}
}

func TestPictureIsFitted(t *testing.T) {
	for cells, want := range map[image.Point]image.Rectangle{
		{80, 24}:   image.Rect(0, 0, 80, 45),
		{200, 45}:  image.Rect(20, 0, 180, 90),
		{400, 100}: image.Rect(40, 10, 360, 190),
		{700, 181}: image.Rect(30, 0, 670, 360),
		{1, 1}:     image.Rect(0, 0, 1, 0),
		{0, 0}:     image.Rect(0, 0, 80, 45),
	} {
		fitted := newScreen(cells)
		fitted.update(new(gfx.Frame))
		fitted.pixelAt(1, 1)
		if fitted.picture != want {
			t.Errorf("in %v cells the picture is %v, want %v", cells, fitted.picture, want)
		}
	}
}

func TestOnlyChangedCellsAreSent(t *testing.T) {
	canvas, half := gfx.NewCanvas(), newScreen(image.Pt(160, 45))
	half.update(canvas.Frame())
	if output := half.update(canvas.Frame()); output != nil {
		t.Errorf("the same frame again sends %q", output)
	}
	canvas.FillRect(20, 8, 2, 1, 0xFF0000)
	canvas.FillRect(22, 8, 2, 4, 0x0000FF)
	want := beginUpdate + "\x1b[3;11H\x1b[48;2;0;0;0m\x1b[38;2;127;0;0m▀\x1b[48;2;0;0;255m " + endUpdate
	if output := string(half.update(canvas.Frame())); output != want {
		t.Errorf("the output is %q, want %q", output, want)
	}
}

func TestTerminalThatFallsBehindGetsOnlyTheLatestFrame(t *testing.T) {
	console, typed, output := start(t, "20")
	typed("\x1b[0np")
	console.Expect("key p 1 0", "key p 0 0", "text p")
	random := rand.New(rand.NewPCG(1, 1))
	noise := func(batch *gfx.Batch) {
		for x := range int64(gfx.Width) {
			batch.Line(x, 0, x, gfx.Height, random.Int64N(1<<24))
		}
	}
	// The one answer so far, and the allowance, let this many large frames through.
	for range maxUnanswered + 1 {
		console.Frame(noise)
		if sent := <-output; !strings.HasSuffix(sent, statusQuestion) {
			t.Fatalf("a frame of %d bytes asks for no status", len(sent))
		}
	}
	for range 20 {
		console.Frame(noise)
	}
	console.Frame(func(batch *gfx.Batch) { batch.Clear(0xFFFFFF) })
	typed("\x1b[0n")
	if sent := <-output; strings.Count(sent, "m") != 1 || !strings.Contains(sent, "48;2;255;255;255m") {
		t.Errorf("the next frame is not the white one: %.80q", sent)
	}
}
