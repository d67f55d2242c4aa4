package term

import (
	"bytes"
	"image"
	"io"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// escapeDelay is how long an escape waits for the rest of a sequence, before it counts as the Esc key.
const escapeDelay = 50 * time.Millisecond

const controlL = 0x0C

// eventRelease is a kind of key event, in terminals that have the kitty keyboard protocol. Others send only presses.
const eventRelease = 3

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
				t.keyboard.releaseAll()
				return
			}
			if unread, unfinished = t.handleAll(append(unread, chunk...)), nil; string(unread) == string(rune(escape)) {
				unfinished = time.After(escapeDelay)
			}
		case <-unfinished:
			t.handle(token{final: escape})
			unread = nil
		case now := <-expiry:
			t.keyboard.expire(now)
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
		if t.onKey(characterKey(next.final), 0); unicode.IsPrint(next.final) && next.final != utf8.RuneError {
			t.console.Text(string(next.final))
		}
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
		if text := next.number(2, 0); next.final == 'u' && text != 0 {
			t.console.Text(string(rune(text)))
		}
	}
}

func hasControl(key token) bool {
	const control = 4
	return (max(key.number(1, 0), 1)-1)&control != 0
}

func (t *terminal) onKey(key gfx.Key, event int) {
	if key != "" && event == eventRelease {
		t.keyboard.release(key)
	} else if key != "" {
		t.keyboard.press(key, time.Now())
	}
}

func (t *terminal) onMouse(report token, screen *screen) {
	const left, middle, right, wheelUp, wheelDown, modifiersAndMotion = 0, 1, 2, 64, 65, 4 | 8 | 16 | 32
	button, isDown := report.number(0, 0)&^modifiersAndMotion, report.final == 'M'
	if button == left {
		t.pointerDown = isDown
	}
	x, y := screen.pixelAt(report.number(1, 0), report.number(2, 0))
	t.console.Pointer(x, y, t.pointerDown)
	switch button {
	case middle:
		t.console.Mouse(gfx.MouseMiddle, isDown)
	case right:
		t.console.Mouse(gfx.MouseRight, isDown)
	case wheelUp:
		t.console.Wheel(1)
	case wheelDown:
		t.console.Wheel(-1)
	}
}
