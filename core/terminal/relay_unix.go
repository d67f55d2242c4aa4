//go:build unix

package terminal

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/prometeu-go/prometeu/core/sandbox"
)

const supported = true

const (
	enterScreen = "\x1b[?1049h\x1b[?25l"
	// leaveScreen cancels a sequence that was cut short, and undoes what a plugin may have turned on:
	// synchronized output, key release reports, mouse and focus reports, no wrapping, and colours.
	leaveScreen = "\x18\x1b[?2026l\x1b[<u\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l"
	// A terminal that is asked for its status or its identity answers, in order, among the keys.
	statusAnswer, identityQuestion, identityAnswer = "\x1b[0n", "\x1b[c", "\x1b[?"
	// writeTimeout is how long a terminal or a plugin that takes no bytes is waited for.
	writeTimeout = 500 * time.Millisecond
	// answerTimeout is how long a terminal may take to draw what it was sent, and answer.
	answerTimeout = time.Second
)

// A Relay carries keys to one plugin and its picture to the terminal, from Take to Leave.
type Relay struct {
	keys, picture *os.File // the core's ends of the plugin's pipes
	// tty is read and written with deadlines. Setting modes would turn those off, so that has its own descriptor.
	tty, modes *os.File

	// These two are guarded by held's lock.
	stop    chan struct{} // nil unless taken
	restore func()        // nil unless the terminal is in the plugin's modes

	reading sync.WaitGroup
	// answers is set once the terminal has answered the plugin, and identified is told when it answers the core.
	answers    atomic.Bool
	identified chan struct{}
	// showing is locked around each write of the picture, and guards shown: whether the plugin's screen is up.
	showing sync.Mutex
	shown   bool
}

// NewRelay gives a relay and the plugin's two pipes, input then output, which the caller closes.
func NewRelay() (*Relay, []*os.File, error) {
	r := &Relay{identified: make(chan struct{}, 1)}
	var in, out *os.File
	var errs [4]error
	in, r.keys, errs[0] = os.Pipe()
	r.picture, out, errs[1] = os.Pipe()
	r.tty, errs[2] = os.OpenFile("/dev/tty", os.O_RDWR, 0)
	r.modes, errs[3] = os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err := errors.Join(errs[:]...); err != nil {
		r.Close()
		return nil, nil, errors.Join(err, in.Close(), out.Close())
	}
	go r.show()
	return r, []*os.File{in, out}, nil
}

// Take gives the plugin the screen and the keyboard.
func (r *Relay) Take() {
	held.Lock()
	defer held.Unlock()
	if r.stop != nil {
		return
	}
	r.stop = make(chan struct{})
	held.interrupt = r.interrupt
	r.enter()
	_ = r.tty.SetReadDeadline(time.Time{})
	r.reading.Go(r.read)
	go r.followSignals(r.stop)
}

// Leave puts the terminal back as it was.
func (r *Relay) Leave() {
	held.Lock()
	if r.stop != nil {
		close(r.stop)
		r.stop, held.interrupt = nil, nil
		r.exit()
		_ = r.tty.SetReadDeadline(time.Now())
		showHeld()
	}
	held.Unlock()
	r.reading.Wait()
}

// Close is Leave, for good.
func (r *Relay) Close() {
	r.Leave()
	for _, file := range []*os.File{r.keys, r.picture, r.tty, r.modes} {
		_ = file.Close()
	}
}

func (r *Relay) enter() {
	fd := int(r.modes.Fd())
	var before *term.State
	release, err := sandbox.GuardTerminal(r.modes, leaveScreen, func() (err error) {
		before, err = term.MakeRaw(fd)
		return err
	})
	if err != nil {
		return // the terminal has hung up, and the plugin draws into nothing
	}
	r.restore = func() {
		_ = term.Restore(fd, before)
		release()
	}
	r.switchScreen(enterScreen, true)
	r.sendSize()
}

func (r *Relay) exit() {
	if r.restore != nil {
		r.switchScreen(leaveScreen, false)
		r.awaitLastAnswer()
		r.restore()
		r.restore = nil
	}
}

// awaitLastAnswer keeps answers to the plugin, which may be on their way over a slow line, from reaching the shell.
func (r *Relay) awaitLastAnswer() {
	if !r.answers.Load() {
		return
	}
	r.switchScreen(identityQuestion, false)
	select {
	case <-r.identified:
	case <-time.After(answerTimeout):
	}
}

func (r *Relay) interrupt(meanwhile func()) {
	r.exit()
	meanwhile()
	r.enter()
}

func (r *Relay) switchScreen(sequence string, shown bool) {
	_ = r.tty.SetWriteDeadline(time.Now()) // a slow terminal may be in the middle of a picture
	r.showing.Lock()
	defer r.showing.Unlock()
	_ = r.tty.SetWriteDeadline(time.Now().Add(writeTimeout))
	_, _ = r.tty.WriteString(sequence)
	_ = r.tty.SetWriteDeadline(time.Time{})
	r.shown = shown
}

func (r *Relay) show() {
	chunk := make([]byte, 32<<10)
	for {
		size, err := r.picture.Read(chunk)
		if err != nil {
			return
		}
		r.showing.Lock()
		if r.shown {
			_, _ = r.tty.Write(chunk[:size])
		}
		r.showing.Unlock()
	}
}

// read passes keys on. The terminal is raw, so Ctrl-C and Ctrl-Z become signals here.
func (r *Relay) read() {
	const controlC, controlZ = 0x03, 0x1a
	keys := make([]byte, 1024)
	for {
		size, err := r.tty.Read(keys)
		switch {
		case err != nil:
			return
		case bytes.IndexByte(keys[:size], controlC) >= 0:
			_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		case bytes.IndexByte(keys[:size], controlZ) >= 0:
			go r.suspend() // It waits for an answer that this goroutine reads.
		case r.answers.Load() && bytes.Contains(keys[:size], []byte(identityAnswer)):
			select {
			case r.identified <- struct{}{}:
			default:
			}
		default:
			r.answers.CompareAndSwap(false, bytes.Contains(keys[:size], []byte(statusAnswer)))
			r.sendKeys(keys[:size])
		}
	}
}

func (r *Relay) suspend() {
	held.Lock()
	defer held.Unlock()
	if r.stop == nil {
		return
	}
	r.interrupt(func() {
		resumed := make(chan os.Signal, 1)
		signal.Notify(resumed, syscall.SIGCONT)
		defer signal.Stop(resumed)
		_ = syscall.Kill(0, syscall.SIGTSTP)
		select {
		case <-resumed:
		case <-time.After(writeTimeout): // without job control the signal is ignored
		}
	})
}

func (r *Relay) followSignals(stop <-chan struct{}) {
	resized, continued := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	for {
		select {
		case <-resized:
			r.sendSize()
		case <-continued:
			r.reclaim()
		case <-stop:
			return
		}
	}
}

// reclaim follows a stop that came from outside, during which the shell has set its own modes and written over the picture.
func (r *Relay) reclaim() {
	held.Lock()
	defer held.Unlock()
	if r.restore != nil {
		_, _ = term.MakeRaw(int(r.modes.Fd())) // fails only if the terminal has hung up
		r.sendSize()
	}
}

// sendSize tells the plugin the size as a terminal would report it, which also has it draw everything anew.
func (r *Relay) sendSize() {
	if columns, rows, err := term.GetSize(int(r.modes.Fd())); err == nil {
		r.sendKeys(fmt.Appendf(nil, "\x1b[8;%d;%dt", rows, columns))
	}
}

func (r *Relay) sendKeys(keys []byte) {
	_ = r.keys.SetWriteDeadline(time.Now().Add(writeTimeout))
	_, _ = r.keys.Write(keys) // a plugin that doesn't read loses them
}
