package term

import (
	"io"
	"sync/atomic"
	"time"
)

// Pipes, ptys and SSH together buffer megabytes, which on a slow line is many seconds of
// old frames. So now and then the terminal is asked for its status, and its answer says that
// it has read that far. While it is too far behind, frames are skipped.
const (
	statusQuestion   = "\x1b[5n"
	bytesPerQuestion = 16 << 10
	maxUnanswered    = 2
	answerTimeLimit  = 5 * time.Second
)

// link is the way out to the terminal.
type link struct {
	out        io.Writer
	answers    chan struct{}
	doesAnswer atomic.Bool
	unanswered int
	unasked    int // bytes sent since the last question
}

func newLink(out io.Writer) *link {
	return &link{out: out, answers: make(chan struct{}, maxUnanswered)}
}

// send writes to the terminal, and returns when that is ready for more.
func (l *link) send(output []byte) error {
	if len(output) == 0 {
		return nil
	}
	if l.unasked += len(output); l.unasked >= bytesPerQuestion && l.unanswered < maxUnanswered {
		output = append(output, statusQuestion...)
		l.unasked = 0
		l.unanswered++
	}
	if _, err := l.out.Write(output); err != nil {
		return err
	}
	if l.unanswered == maxUnanswered && l.doesAnswer.Load() {
		select {
		case <-l.answers:
		case <-time.After(answerTimeLimit): // An answer is lost if the console is suspended as it comes.
		}
		l.unanswered--
	}
	return nil
}

// answered is told of each answer, from another goroutine.
func (l *link) answered() {
	l.doesAnswer.Store(true)
	select {
	case l.answers <- struct{}{}:
	default:
	}
}
