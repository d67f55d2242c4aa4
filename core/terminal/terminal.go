// Package terminal lends the user's terminal to a plugin, through pipes.
//
// The core keeps the terminal itself, so that it can always put it back, and
// so that a plugin can't type into it. While a Relay has the screen, the
// console's own lines are held, and they appear when the screen is given back.
package terminal

import (
	"bytes"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

// Present reports whether there is a terminal to lend.
func Present() bool {
	return supported && isTerminal(os.Stdin) && (isTerminal(os.Stdout) || isTerminal(os.Stderr))
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// heldLimit is how much text waits in memory. More than that is shown at once, so that none is lost.
const heldLimit = 4 << 20

// A process has one terminal, so what waits for it is global.
var held struct {
	// The lock guards these fields and each change of the terminal's modes. It is taken before a Relay's showing.
	sync.Mutex
	// interrupt gives the screen back for the length of a function. It is nil unless a Relay has the screen.
	interrupt func(func())
	text      bytes.Buffer
	file      *os.File
}

// Writer gives standard output or error as a writer that doesn't write over a plugin's picture.
func Writer(file *os.File) io.Writer {
	if !isTerminal(file) {
		return file
	}
	return holdingWriter{file}
}

type holdingWriter struct{ file *os.File }

func (w holdingWriter) Write(text []byte) (int, error) {
	held.Lock()
	defer held.Unlock()
	if held.interrupt == nil {
		return w.file.Write(text)
	}
	held.file = w.file
	held.text.Write(text)
	if held.text.Len() > heldLimit {
		held.interrupt(showHeld)
	}
	return len(text), nil
}

func showHeld() {
	if held.text.Len() > 0 {
		_, _ = held.text.WriteTo(held.file) // there is nowhere else to report it
	}
}
