package process

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

const (
	lineLimit = 1024
	// handshakeLimit leaves room for a certificate.
	handshakeLimit = 8 << 10
	tailLines      = 24
	// linesPerSecond is how much of a plugin's output reaches the log.
	linesPerSecond = 1000
)

// An output reads a plugin's standard output and error into the log, bounded.
// go-plugin would take any stray line for the handshake, so it is given only that line.
type output struct {
	handshake  *io.PipeReader
	shookHands atomic.Bool

	log     hclog.Logger
	pipes   []*os.File
	readers sync.WaitGroup
	// hint names the grant whose lack a warning is about, if any. Only the reader of errors uses it, until it has given one.
	hint func(warning string) string

	// lock guards the rest, which the two readers and the frame loop share.
	lock   sync.Mutex
	last   []string
	dying  bool // a Go panic is being printed, whose start matters more than its end
	second time.Time
	logged int
}

// newOutput gives the files to hand to the plugin, which the caller closes.
func newOutput(log hclog.Logger, hint func(warning string) string) (o *output, stdout, stderr *os.File, err error) {
	outReader, stdout, outErr := os.Pipe()
	errReader, stderr, errErr := os.Pipe()
	if err := errors.Join(outErr, errErr); err != nil {
		closeAll([]*os.File{outReader, errReader})
		return nil, stdout, stderr, err
	}
	handshake, toGoPlugin := io.Pipe()
	o = &output{handshake: handshake, log: log, hint: hint, pipes: []*os.File{outReader, errReader}}
	o.readers.Go(func() {
		defer toGoPlugin.Close()
		readLines(outReader, func(line string) {
			start := handshakeStart(line)
			if o.shookHands.Load() || start < 0 {
				o.write(hclog.Info, line)
				return
			}
			if start > 0 {
				o.write(hclog.Info, line[:start])
			}
			o.shookHands.Store(true)
			_, _ = io.WriteString(toGoPlugin, line[start:]+"\n") // fails only if go-plugin has given up
		})
	})
	o.readers.Go(func() { readLines(errReader, o.errorLine) })
	return o, stdout, stderr, nil
}

// handshakeStart finds "1|VERSION|NETWORK|ADDRESS|PROTOCOL", which may follow text without a newline.
func handshakeStart(line string) int {
	for _, network := range []string{"|unix|", "|tcp|"} {
		if end := strings.Index(line, network); end >= 0 {
			return strings.LastIndex(line[:end], "1|"+line[strings.LastIndex(line[:end], "|")+1:end])
		}
	}
	return -1
}

// readLines cuts each line to lineLimit bytes, unless it is a handshake.
func readLines(in io.Reader, each func(string)) {
	lines := bufio.NewReaderSize(in, handshakeLimit)
	for {
		start, cut, err := lines.ReadLine()
		if err != nil {
			return
		}
		line := string(start)
		if len(line) > lineLimit && (cut || handshakeStart(line) < 0) {
			line = line[:lineLimit] + "..."
		}
		each(line)
		for cut && err == nil {
			_, cut, err = lines.ReadLine()
		}
	}
}

// errorLine logs a line at the level that it names, as "[WARN] text". Other lines
// are a library's noise or a crash, which the Panic's report will show.
func (o *output) errorLine(line string) {
	level := hclog.Debug
	if name, text, found := strings.Cut(line, "]"); found && strings.HasPrefix(name, "[") {
		if named := hclog.LevelFromString(name[1:]); named != hclog.NoLevel && named != hclog.Off {
			level, line = named, strings.TrimSpace(text)
		}
	}
	o.write(level, line)
	if level >= hclog.Warn && o.hint != nil {
		if hint := o.hint(line); hint != "" {
			o.hint = nil
			o.write(hclog.Warn, hint)
		}
	}

	o.lock.Lock()
	defer o.lock.Unlock()
	if !o.dying && (strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")) {
		o.dying, o.last = true, o.last[max(0, len(o.last)-4):]
	}
	if len(o.last) == tailLines && !o.dying {
		o.last = slices.Delete(o.last, 0, 1)
	}
	if len(o.last) < tailLines && line != "" {
		o.last = append(o.last, wire.PrintableLine(line))
	}
}

func (o *output) write(level hclog.Level, line string) {
	if level < o.log.GetLevel() {
		return
	}
	o.lock.Lock()
	if time.Since(o.second) > time.Second {
		o.second, o.logged = time.Now(), 0
	}
	o.logged++
	logged := o.logged
	o.lock.Unlock()
	if logged < linesPerSecond {
		o.log.Log(level, wire.PrintableLine(line))
	} else if logged == linesPerSecond {
		o.log.Warn("the plugin prints too much; the rest of this second's lines are dropped")
	}
}

// close reads what the ended plugin left in its pipes. A child that escaped may still hold them, hence the deadline.
func (o *output) close() {
	_ = o.handshake.Close()
	for _, pipe := range o.pipes {
		_ = pipe.SetReadDeadline(time.Now().Add(deathGrace))
	}
	o.readers.Wait()
	closeAll(o.pipes)
}

func (o *output) tail() []string {
	o.lock.Lock()
	defer o.lock.Unlock()
	return slices.Clone(o.last)
}
