// Package process runs a plugin as a confined go-plugin process, which is how the command runs every domain.
//
// The sandbox starts the program, go-plugin shakes hands and opens the gRPC stream, and the greeting moves the
// traffic to shared memory if the plugin accepts that. The process is trusted with nothing: its output is bounded,
// its replies are checked and timed, and ending it never depends on its help.
package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/core/terminal"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Plugin is a program that serves a domain, as the user chose it.
type Plugin struct {
	sandbox.Program
	Settings map[string]string
	// Attach, as "PID:SOCKET", names a process that the user started. It is neither confined, timed nor killed.
	Attach string
}

// Identity implements host.Plugin.
func (p Plugin) Identity() host.Identity {
	identity := host.Identity{Name: p.Name, Path: p.Path, Builtin: p.Builtin}
	for _, grant := range p.Grants {
		identity.Grants = append(identity.Grants, grant.String())
	}
	return identity
}

// Start implements host.Plugin.
func (p Plugin) Start(ctx context.Context, site host.Site) (host.Endpoint, error) {
	process, err := Launch(ctx, p, site)
	if err != nil {
		return nil, err
	}
	if err := process.Greet(); err != nil {
		return nil, process.abandon(err)
	}
	return process, nil
}

// A Process is a running plugin. It is a host.Endpoint.
type Process struct {
	*wire.Client
	Plugin Plugin

	site  host.Site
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
	// isSolo says that a tool started it, outside any game.
	isSolo bool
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
	setup := p.site.Setup(p.Plugin.Settings)
	if p.rings != nil {
		setup.Rings = []int{firstInheritedFD, firstInheritedFD + 1}
	}
	err := p.Client.Greet(setup)
	if err == nil && p.Announcement.Rings {
		p.Conn = p.rings
	}
	return err
}

// Info implements host.Endpoint.
func (p *Process) Info() host.Info {
	return host.Info{Served: p.Served, ContractVersion: p.Announcement.ContractVersion, Approximate: p.Announcement.Approximate,
		Pid: p.pid, Confined: p.Confined(), Untimed: p.Deadline == wire.Forever}
}

// Send implements host.Endpoint.
func (p *Process) Send(request *wire.Request) {
	if !p.Announcement.Origins {
		request = wire.WithoutOrigins(request)
	}
	p.Client.Send(request)
}

// Listen implements host.Endpoint.
func (p *Process) Listen(onEvent func(wire.Effect), onWait func() error) {
	p.OnEvent, p.OnWait = onEvent, onWait
}

// SetActive lends the terminal to a plugin that was granted it, or takes it back.
func (p *Process) SetActive(active bool) {
	switch {
	case p.terminal == nil:
	case active:
		p.terminal.Take()
	default:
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
	f := fault.OfPlugin(cause, p.site.Culprit(p.Plugin.Name))
	_, refused := errors.AsType[*wire.Refusal](cause)
	mayBeDying := f.Code == fault.PluginCrashed && !refused && !errors.Is(cause, context.Canceled)
	grace := time.Duration(0)
	if mayBeDying {
		grace = deathGrace
	}
	f.Confined = p.Confined()
	f.Ending = "ended by the console"
	if p.end(grace) {
		if f.Ending = p.child.Ending(); mayBeDying {
			f.Message = fmt.Sprintf("%s ended: %s", p.site.Culprit(p.Plugin.Name), f.Ending)
		}
	}
	if p.output != nil {
		f.Stderr = p.output.tail()
	}
	switch {
	case f.Confined && refused:
		f.Hint = p.child.Hint(p.grantName(), append(slices.Clone(f.Stderr), cause.Error())...)
	case f.Confined && !p.child.WasKilled():
		f.Hint = p.child.Hint(p.grantName(), f.Stderr...)
	}
	return f
}

// grantName is what --allow calls the plugin. A filter gets none of its domain's grants, only its own.
func (p *Process) grantName() string {
	if p.site.Role == host.Filter {
		return p.site.Name() + "." + p.Plugin.Name
	}
	return p.site.Name()
}

func (p *Process) abandon(cause error) error { return host.Abandon(p.ctx, p, cause) }

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // pipes and sockets, with nothing to flush
	}
}
