package capture

import (
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// everyFrame is the Wants of an observer that needs them all.
type everyFrame struct{}

// Wants implements session.Observer.
func (everyFrame) Wants(int64) bool { return true }

// A LastFrame keeps the newest picture that was captured.
type LastFrame struct {
	gfx.Frame
	// Needed reports whether a frame must be captured for its sake.
	Needed func(frame int64) bool
}

// Wants implements session.Observer.
func (l *LastFrame) Wants(frame int64) bool { return l.Needed(frame) }

// Observe implements session.Observer.
func (l *LastFrame) Observe(picture session.Capture) error {
	copy(l.Bytes(), picture.Data)
	return nil
}

// Hash is the 64-bit XXH3 of a frame's RGB565 pixels.
func Hash(pixels []byte) uint64 { return xxh3.Hash(pixels) }

// Hashes writes a line for each frame: its number and its hash.
type Hashes struct {
	everyFrame
	Out io.Writer
}

// Observe leaves a failed write for whoever closes Out to report.
func (h *Hashes) Observe(picture session.Capture) error {
	fmt.Fprintf(h.Out, "%d %016x\n", picture.Frame, Hash(picture.Data))
	return nil
}
