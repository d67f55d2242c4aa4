package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/core/terminal"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Plugin is a program that serves a domain, as the user chose it.
type Plugin struct {
	sandbox.Program
	Settings map[string]string
	// Attach, as "PID:SOCKET", names a process that the user started. It is neither confined, timed nor killed.
	Attach string
}

// A Site is where a plugin serves.
type Site struct {
	Contract *contract.Contract
	// Path and Console go to the plugin in its wire.Setup. It is granted the path as the contract says.
	Path    string
	Console string
	Log     hclog.Logger

	isSolo bool
}

// A Process is a running plugin.
type Process struct {
	*wire.Client
	Plugin Plugin

	site  Site
	ctx   context.Context
	pid   int
	child *sandbox.Process // nil if attached
	done  <-chan struct{}
	// stream is the gRPC connection. Client.Conn is the rings instead, once the plugin accepts them.
	stream, rings wire.Conn
	terminal      *terminal.Relay
	output        *output
	// cleanUp holds what to do once the process is gone, last first.
	cleanUp []func()
	endOnce sync.Once
	// started tells Launch that there is a child to time, and killed that its time ran out.
	started func()
	killed  bool
	// given is what the process has been handed before it serves.
	given state
}

// Pid gives the plugin's process id.
func (p *Process) Pid() int { return p.pid }

// Confined reports whether the sandbox holds the plugin.
func (p *Process) Confined() bool { return p.child != nil && p.child.Confined() }

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

func (p *Process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Greet sends the site and the settings, and moves to the faster carrier if the plugin accepts it.
func (p *Process) Greet() error {
	setup := wire.Setup{Settings: p.Plugin.Settings, Path: p.site.Path, Console: p.site.Console, LogLevel: p.site.Log.GetLevel().String()}
	if p.rings != nil {
		setup.Rings = []int{firstInheritedFD, firstInheritedFD + 1}
	}
	err := p.Client.Greet(setup)
	if err == nil && p.Announcement.Rings {
		p.Conn = p.rings
	}
	return err
}

func (p *Process) activate() error {
	p.takeTerminal()
	_, err := p.Do(&wire.Request{Op: wire.OpActivate})
	return err
}

func (p *Process) takeTerminal() {
	if p.terminal != nil {
		p.terminal.Take()
	}
}

func (p *Process) leaveTerminal() {
	if p.terminal != nil {
		p.terminal.Leave()
	}
}

const (
	// closeGrace is how long a plugin has to finish after its connection closes.
	closeGrace = time.Second
	// deathGrace is how long one whose connection broke has to finish dying, so that its report says how.
	deathGrace = 250 * time.Millisecond
)

// Close hangs up, lets the plugin finish, and then ends its whole process tree.
func (p *Process) Close() {
	p.hangUp()
	p.end(closeGrace)
}

func (p *Process) hangUp() {
	for _, conn := range []wire.Conn{p.rings, p.stream} {
		if conn != nil {
			conn.Close()
		}
	}
}

// end kills and reaps whatever is left after the grace, and reports whether the plugin had ended by itself.
func (p *Process) end(grace time.Duration) (byItself bool) {
	p.endOnce.Do(func() {
		if p.child != nil {
			select {
			case <-p.done:
			case <-time.After(grace):
			}
			byItself = p.ended() && !p.killed
			p.child.Kill()
		}
		p.hangUp()
		for i := len(p.cleanUp) - 1; i >= 0; i-- {
			p.cleanUp[i]()
		}
	})
	return byItself
}

// Fail ends a process whose connection gave an error, and describes that as a Panic.
func (p *Process) Fail(cause error) *fault.Fault {
	f := fault.OfPlugin(cause)
	_, refused := errors.AsType[*wire.Refusal](cause)
	grace := time.Duration(0)
	if f.Code == fault.PluginCrashed && !refused {
		grace = deathGrace
	}
	f.Domain, f.Plugin, f.Ending = p.site.Contract.Domain, p.Plugin.Name, "ended by the console"
	if p.Confined() {
		f.Confined, f.Hint = true, sandbox.Hint(f.Domain)
	}
	byItself := p.end(grace)
	if byItself {
		f.Ending = p.child.Ending()
	}
	if p.output != nil {
		f.Stderr = p.output.tail()
	}
	subject := fmt.Sprintf("the %s plugin %s", f.Domain, f.Plugin)
	switch {
	case refused:
		f.Message = fmt.Sprintf("%s can't serve: %v", subject, cause)
	case f.Code == fault.PluginHung:
		f.Message = fmt.Sprintf("%s hung: %v", subject, cause)
	case f.Code != fault.PluginCrashed:
		f.Message = fmt.Sprintf("%s broke its contract: %v", subject, cause)
	case byItself:
		f.Message = fmt.Sprintf("%s ended: %s", subject, f.Ending)
	default:
		f.Message = fmt.Sprintf("%s was lost: %v", subject, cause)
	}
	return f
}

// abandon is Fail for a process that doesn't serve yet, whose wait may just have been cancelled.
func (p *Process) abandon(cause error) error {
	if err := p.ctx.Err(); err != nil {
		p.end(0)
		return err
	}
	return p.Fail(cause)
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // pipes and sockets, with nothing to flush
	}
}
