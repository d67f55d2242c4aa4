package capture

import (
	"slices"

	"github.com/minio/minlz"

	"github.com/prometeu-go/prometeu/core/session"
)

// ClipRate is a clip's frames a second. GIF counts in hundredths, and viewers slow down anything under two.
const ClipRate = 30

// A Clip keeps the last seconds of a game, compressed, so that it can always be running.
type Clip struct {
	everyFrame
	frames  [][]byte
	limit   int
	seen    int64
	scratch []byte
}

// NewClip makes a clip that keeps so many seconds.
func NewClip(seconds int) *Clip { return &Clip{limit: seconds * ClipRate} }

// Observe keeps every other frame.
func (c *Clip) Observe(picture session.Capture) error {
	if c.seen++; c.seen%2 == 0 {
		return nil
	}
	var err error
	if c.scratch, err = minlz.Encode(c.scratch[:cap(c.scratch)], picture.Data, minlz.LevelFastest); err != nil {
		return err
	}
	c.frames = append(c.frames[max(0, len(c.frames)+1-c.limit):], slices.Clone(c.scratch))
	return nil
}

// IsEmpty reports whether the clip has been given no frame.
func (c *Clip) IsEmpty() bool { return len(c.frames) == 0 }

// Last gives a clip of the last seconds, which another goroutine may write.
func (c *Clip) Last(seconds int) *Clip {
	return &Clip{frames: slices.Clone(c.frames[max(0, len(c.frames)-seconds*ClipRate):])}
}
