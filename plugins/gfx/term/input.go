package term

import (
	"bytes"
	"image"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// escapeDelay is how long an escape waits for the rest of a sequence, before it counts as the Esc key.
const escapeDelay = 50 * time.Millisecond

const controlL = 0x0C

// The kinds of key event, in terminals that have the kitty keyboard protocol. Others send only presses.
const (
	eventRepeat  = 2
	eventRelease = 3
)

// listen turns the terminal's input into the console's, until the input ends.
func (t *terminal) listen(in io.Reader) {
	chunks := make(chan []byte)
	go readChunks(in, chunks)
	var unread []byte
	var unfinished <-chan time.Time
	for {
		var expiry <-chan time.Time
		if next, isAny := t.keyboard.nextExpiry(); isAny {
			expiry = time.After(time.Until(next))
		}
		select {
		case chunk, isOpen := <-chunks:
			if !isOpen {
				t.console.Pad(0, 0)
				return
			}
			if unread, unfinished = t.handleAll(append(unread, chunk...)), nil; len(unread) == 1 {
				unfinished = time.After(escapeDelay)
			}
		case <-unfinished:
			t.handle(token{final: escape})
			unread = nil
		case now := <-expiry:
			t.keyboard.expire(now)
			t.console.Pad(0, t.keyboard.held())
		}
	}
}

func readChunks(in io.Reader, chunks chan<- []byte) {
	defer close(chunks)
	buffer := make([]byte, 4096)
	for {
		size, err := in.Read(buffer)
		if err != nil {
			return
		}
		chunks <- bytes.Clone(buffer[:size])
	}
}

// handleAll handles each whole token, and returns the rest.
func (t *terminal) handleAll(input []byte) []byte {
	for {
		next, size := nextToken(input)
		if size == 0 {
			return input
		}
		t.handle(next)
		input = input[size:]
	}
}

func (t *terminal) handle(next token) {
	const sizeReport = 8
	screen := t.currentScreen()
	switch {
	case next == token{final: controlL} && screen != nil:
		t.startAfresh(screen.cells)
	case !next.isSequence:
		t.onKey(characterKey(rune(next.final)), 0)
	case next.final == 't' && next.number(0, 0) == sizeReport:
		t.startAfresh(image.Pt(next.number(2, 0), next.number(1, 0)))
	case next.final == 'n':
		t.link.answered()
	case next.final == 'O': // The focus is lost, and with it any release to come.
		t.keyboard.releaseAll()
	case strings.HasPrefix(next.parameters, "<") && screen != nil:
		t.onMouse(next, screen)
	case next.final == 'u' && next.number(0, 0) == 'c' && hasControl(next):
		t.console.Quit() // A terminal that encodes Ctrl-C this way raises no signal for it.
	default:
		t.onKey(sequenceKey(next), next.number(1, 1))
	}
	t.console.Pad(0, t.keyboard.held())
}

func hasControl(key token) bool {
	const control = 4
	return (max(key.number(1, 0), 1)-1)&control != 0
}

func (t *terminal) onKey(pressed key, event int) {
	switch {
	case pressed.button != 0 && event == eventRelease:
		t.keyboard.release(pressed.button)
	case pressed.button != 0:
		t.keyboard.press(pressed.button, time.Now())
	case pressed.hotkey != "" && event != eventRelease && (event != eventRepeat || pressed.hotkey == gfx.HotkeyStep):
		t.console.Hotkey(pressed.hotkey)
	}
}

func (t *terminal) onMouse(report token, screen *screen) {
	const leftButton, modifiersAndMotion = 0, 4 | 8 | 16 | 32
	if report.number(0, 0)&^modifiersAndMotion == leftButton {
		t.pointerDown = report.final == 'M'
	}
	x, y := screen.pixelAt(report.number(1, 0), report.number(2, 0))
	t.console.Pointer(x, y, t.pointerDown)
}

// key is what a key is for, if anything.
type key struct {
	button gfx.Buttons
	hotkey gfx.Hotkey
}

func characterKey(character rune) key {
	return map[rune]key{
		'z': {button: gfx.ButtonA}, 'x': {button: gfx.ButtonB}, 'a': {button: gfx.ButtonX}, 's': {button: gfx.ButtonY},
		'q': {button: gfx.ButtonL}, 'w': {button: gfx.ButtonR},
		'\r': {button: gfx.ButtonStart}, '\n': {button: gfx.ButtonStart}, '\b': {button: gfx.ButtonSelect},
		0x7F: {button: gfx.ButtonSelect},
		'p':  {hotkey: gfx.HotkeyPause}, 'n': {hotkey: gfx.HotkeyStep}, escape: {hotkey: gfx.HotkeyEscape},
	}[unicode.ToLower(character)]
}

func sequenceKey(sequence token) key {
	switch sequence.final {
	case 'u':
		return characterKey(rune(sequence.number(0, 0)))
	case '~': // F3, F5, F6, F7 and F8
		return key{hotkey: map[int]gfx.Hotkey{
			13: gfx.HotkeyStats, 15: gfx.HotkeyPause, 17: gfx.HotkeyStep, 18: gfx.HotkeyScreenshot, 19: gfx.HotkeyGIF,
		}[sequence.number(0, 0)]}
	}
	return map[byte]key{
		'A': {button: gfx.ButtonUp}, 'B': {button: gfx.ButtonDown}, 'C': {button: gfx.ButtonRight}, 'D': {button: gfx.ButtonLeft},
		'R': {hotkey: gfx.HotkeyStats},
	}[sequence.final]
}
