package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/core/sandbox"
	"github.com/prometeu-go/prometeu/core/terminal"
	"github.com/prometeu-go/prometeu/sdk/wire"
	"github.com/prometeu-go/prometeu/sdk/wire/grpcstream"
	"github.com/prometeu-go/prometeu/sdk/wire/rings"
)

const (
	startDeadline    = 5 * time.Second
	firstInheritedFD = 3
)

// usesLoopback says that go-plugin connects over TCP, where any user of the machine could connect too, or listen in a plugin's place.
// Each end then proves itself by a certificate that is made for this launch, and passed in the environment and the handshake.
const usesLoopback = runtime.GOOS == "windows"

// Launch starts a plugin and connects to it; nothing has been sent yet. A plugin
// that ran and failed gives a *fault.Fault, and one that couldn't be run an ordinary error.
func Launch(ctx context.Context, plugin Plugin, site host.Site) (*Process, error) {
	return launch(&Process{Plugin: plugin, site: site, ctx: ctx})
}

func launch(p *Process) (*Process, error) {
	plugin, site := p.Plugin, p.site
	config := &goplugin.ClientConfig{
		HandshakeConfig:  grpcstream.Handshake,
		Plugins:          goplugin.PluginSet{grpcstream.PluginName: &grpcstream.Plugin{}},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		GRPCDialOptions:  []grpc.DialOption{grpcstream.OnlyExchange()},
		SkipHostEnv:      true,
		AutoMTLS:         usesLoopback,
		StartTimeout:     wire.Forever, // connect keeps the deadline, which a suspended core mustn't run down
	}
	configure := p.configureChild
	if plugin.Attach != "" {
		configure = p.configureAttached
	}
	err := configure(config)
	client := goplugin.NewClient(config)
	if err == nil {
		err = p.connect(client)
	}
	if err != nil && p.child == nil {
		p.end(0)
		return nil, fmt.Errorf("%s can't be started: %w", site.Culprit(plugin.Name), err)
	}
	if err != nil {
		return nil, p.abandon(err)
	}
	p.Client = wire.NewClient(p.stream, site.Contract)
	p.OnWait = p.ctx.Err
	if plugin.Attach != "" {
		p.Deadline = wire.Forever
	}
	return p, nil
}

func (p *Process) configureAttached(config *goplugin.ClientConfig) error {
	if usesLoopback {
		return errors.New("a plugin can't be attached on Windows, where its connection couldn't be authenticated")
	}
	pid, socket, _ := strings.Cut(p.Plugin.Attach, ":")
	var err error
	if p.pid, err = strconv.Atoi(pid); err != nil || socket == "" {
		return errors.New("an attached plugin is named attach:PID:SOCKET")
	}
	config.Reattach = &goplugin.ReattachConfig{Protocol: goplugin.ProtocolGRPC, ProtocolVersion: wire.Protocol,
		Addr: &net.UnixAddr{Net: "unix", Name: socket}, Pid: p.pid, Test: true}
	// Its death shows as a closed connection.
	done := make(chan struct{})
	p.done, p.cleanUp = done, append(p.cleanUp, func() { close(done) })
	return nil
}

func (p *Process) configureChild(config *goplugin.ClientConfig) error {
	dir, err := sandbox.TempDir()
	if err != nil {
		return err
	}
	p.cleanUp = append(p.cleanUp, func() { _ = sandbox.RemoveTempDir(dir) }) // the sandbox sweeps what is left at the end
	config.UnixSocketConfig = &goplugin.UnixSocketConfig{TempDir: dir}
	config.RunnerFunc = func(_ hclog.Logger, cmd *exec.Cmd, socketDir string) (runner.Runner, error) {
		return &childRunner{process: p, socketDir: socketDir}, p.startChild(socketDir, cmd.Env)
	}
	return nil
}

func (p *Process) startChild(dir string, env []string) error {
	launch := sandbox.Launch{Program: p.Plugin.Program, Dir: dir, Env: env}
	defer func() { closeAll(append(launch.Files, launch.Stdout, launch.Stderr)) }()
	if access := p.site.Contract.Path; access != "" && p.site.Path != "" {
		launch.Grants = append(slices.Clone(launch.Grants), sandbox.Grant{Kind: sandbox.Kind(access), Value: p.site.Path})
	}
	var err error
	if p.rings, launch.Files, err = rings.New(); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if launch.Has(sandbox.Terminal) && (terminal.Present() || p.isSolo) {
		pipes, err := p.terminalPipes()
		if err != nil {
			return err
		}
		first := firstInheritedFD + len(launch.Files)
		launch.Env = append(launch.Env, fmt.Sprintf("PROMETEU_TERMINAL=%d,%d", first, first+1))
		launch.Files = append(launch.Files, pipes...)
	}
	launched := make(chan struct{})
	defer close(launched)
	hint := func(warning string) string {
		if <-launched; p.child == nil {
			return ""
		}
		return p.child.Hint(p.grantName(), warning)
	}
	if p.output, launch.Stdout, launch.Stderr, err = newOutput(p.site.Log.Named(p.grantName()), hint); err != nil {
		return err
	}
	p.cleanUp = append(p.cleanUp, p.output.close)
	if p.child, err = sandbox.Start(launch); err != nil {
		return err
	}
	p.pid, p.done = p.child.Pid(), p.child.Done()
	return nil
}

// terminalPipes gives a plugin's input and output. With no terminal, as when one is checked in CI, they lead nowhere.
func (p *Process) terminalPipes() (pipes []*os.File, err error) {
	if !terminal.Present() {
		in, inErr := os.Open(os.DevNull)
		out, outErr := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
		return []*os.File{in, out}, errors.Join(inErr, outErr)
	}
	if p.terminal, pipes, err = terminal.NewRelay(); err == nil {
		p.cleanUp = append(p.cleanUp, p.terminal.Close)
	}
	return pipes, err
}

// connect has go-plugin shake hands and open the stream. It can block for good,
// so it runs aside, and killing the plugin is what ends it.
func (p *Process) connect(client *goplugin.Client) error {
	result, running := make(chan error, 1), make(chan struct{})
	p.started = func() { close(running) }
	go func() { result <- p.openStream(client) }()
	select {
	case err := <-result:
		return err
	case <-running:
	}
	const slice = 100 * time.Millisecond
	ticker := time.NewTicker(slice) // it drops ticks while this process is suspended
	defer ticker.Stop()
	cause := fmt.Errorf("%w in %s, while starting", wire.ErrSilent, startDeadline)
	for waited := time.Duration(0); waited < startDeadline; waited += slice {
		select {
		case err := <-result:
			return err
		case <-p.ctx.Done():
			waited, cause = startDeadline, p.ctx.Err()
		case <-ticker.C:
		}
	}
	p.child.Kill()
	p.killed = true
	<-result
	return cause
}

func (p *Process) openStream(client *goplugin.Client) error {
	protocol, err := client.Client()
	if err != nil {
		if p.child != nil && !p.output.shookHands.Load() {
			return errors.New("it gave no handshake; is it a Prometeu plugin?")
		}
		return errors.New(strings.SplitN(err.Error(), "\n", 2)[0])
	}
	// go-plugin's own Kill waits on the plugin without a limit, so only its connection is closed.
	connection := protocol.(*goplugin.GRPCClient).Conn
	p.cleanUp = append(p.cleanUp, func() { _ = connection.Close() })
	stream, err := protocol.Dispense(grpcstream.PluginName)
	if err == nil {
		p.stream = stream.(wire.Conn)
	}
	return err
}

// A childRunner shows go-plugin a process that the sandbox started, and of its output only the handshake.
type childRunner struct {
	process   *Process
	socketDir string
}

func (r *childRunner) Start(context.Context) error {
	r.process.started()
	return nil
}

func (r *childRunner) Wait(context.Context) error {
	<-r.process.done
	return nil
}

// Kill is left to Process.end, which first lets a dying plugin say why.
func (r *childRunner) Kill(context.Context) error      { return nil }
func (r *childRunner) Diagnose(context.Context) string { return "" }
func (r *childRunner) Stdout() io.ReadCloser           { return r.process.output.handshake }
func (r *childRunner) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (r *childRunner) Name() string                    { return r.process.Plugin.Name }
func (r *childRunner) ID() string                      { return strconv.Itoa(r.process.pid) }

// PluginToHost keeps a confined plugin from pointing the core at someone else's socket.
func (r *childRunner) PluginToHost(network, address string) (string, string, error) {
	if r.process.Confined() && (network != "unix" || !isSocketIn(r.socketDir, address)) {
		return "", "", &wire.BadReply{Problem: "an address that is no Unix socket in " + goplugin.EnvUnixSocketDir}
	}
	return network, address, nil
}

func (r *childRunner) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

func isSocketIn(dir, path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == os.ModeSocket && filepath.Dir(path) == dir
}
