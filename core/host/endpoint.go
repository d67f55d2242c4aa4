package host

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// A Plugin is a way to serve a domain. It can be started any number of times, and each start is an Endpoint.
type Plugin interface {
	Identity() Identity
	// Start gives an endpoint that has been greeted, and sent nothing else. Any goroutine may call it.
	// A plugin that ran and failed gives a *fault.Fault, and one that couldn't be run an ordinary error.
	Start(ctx context.Context, site Site) (Endpoint, error)
}

// An Identity is a plugin as the user chose it.
type Identity struct {
	Name string
	// Path is its program, if it has one.
	Path    string
	Builtin bool
	Grants  []string
}

// A Site is where a plugin serves.
type Site struct {
	Contract *contract.Contract
	Role     Role
	// Path and Console go to the plugin in its wire.Setup. It is granted the path as the contract says.
	Path    string
	Console string
	// Content is the file that the domain works on, for one that runs in the console's own process.
	Content *io.SectionReader
	Log     hclog.Logger
}

// A Role says what a plugin does in its domain. The zero Role is that of the plugin that was chosen for it.
type Role string

// The roles of a domain's further plugins.
const (
	// A Filter turns each finished frame into another.
	Filter Role = "filter"
	// A Mirror shows or plays the finished frames too.
	Mirror Role = "mirror"
	// A Renderer serves the game's calls in place of the chosen plugin, which is then sent finished frames.
	Renderer Role = "renderer"
)

// Name gives the domain that a plugin serves in. A filter's contract has a name of its own.
func (s Site) Name() string {
	if s.Role == Filter {
		return strings.TrimSuffix(s.Contract.Domain, contract.FilterSuffix)
	}
	return s.Contract.Domain
}

// Culprit names a plugin that serves here, for a message.
func (s Site) Culprit(plugin string) fault.Culprit {
	return fault.Culprit{Domain: s.Name(), Plugin: plugin, Role: string(s.Role)}
}

// Setup gives the greeting for a plugin with these settings.
func (s Site) Setup(settings map[string]string) wire.Setup {
	return wire.Setup{Settings: settings, Path: s.Path, Console: s.Console, LogLevel: s.Log.GetLevel().String()}
}

// An Endpoint is one running instance of a plugin: a confined process, or code in this one.
// It answers requests in order, and is for one goroutine at a time.
//
// Every reply that it gives has been checked against the contract, and is valid until the next
// call. After any error it is good only for Fail.
type Endpoint interface {
	Info() Info

	// Send queues a request, and never waits. The request stays unchanged until it is answered.
	Send(request *wire.Request)
	// Poll delivers the events that have come, and gives the reply to the oldest unanswered request if that
	// comes within the wait. The request is nil when there is none.
	Poll(oldest *wire.Request, wait time.Duration) (*wire.Reply, error)
	// Await is Poll until the contract's deadline, after which it gives wire.ErrSilent.
	Await(oldest *wire.Request) (*wire.Reply, error)
	// Listen sets who is given events, and who is called every few milliseconds of an Await, to end it with an error.
	Listen(onEvent func(wire.Effect), onWait func() error)

	// SetActive is told before the plugin is asked to take its device, and after it has let it go.
	// An endpoint that lends the plugin something of the console's, such as the terminal, does so here.
	SetActive(active bool)

	// Done is closed when the endpoint has ended.
	Done() <-chan struct{}
	// Close lets the plugin finish, and ends it.
	Close()
	// Fail ends it at once, and describes an error that it gave as a Panic.
	Fail(cause error) *fault.Fault
}

// Info is what is known of an endpoint since its greeting.
type Info struct {
	// Served tells, for each call of the contract, whether the plugin announced it.
	Served          []bool
	ContractVersion int
	Approximate     bool
	// Pid is 0 within the console's own process.
	Pid      int
	Confined bool
	// Untimed says that it has no deadline, as under a debugger.
	Untimed bool
}

func hasEnded(e Endpoint) bool {
	select {
	case <-e.Done():
		return true
	default:
		return false
	}
}

// Abandon is Fail for an endpoint that doesn't serve yet, whose wait may just have been cancelled.
func Abandon(ctx context.Context, e Endpoint, cause error) error {
	f := e.Fail(cause)
	if err := ctx.Err(); err != nil {
		return err
	}
	return f
}
