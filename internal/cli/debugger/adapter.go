// Package debugger is the debug adapter: it speaks the Debug Adapter Protocol to an editor, and plays the game in its own process.
//
// The game is built with probes (internal/pbs/debug), and stopping is a probe that doesn't return yet (game.go). All that
// the game is told is kept (history.go), so any earlier statement can be reached by running again from a keyframe, on a
// second machine (past.go). The live game and its plugins wait meanwhile, and never go back.
//
// The editor's requests are served on one goroutine, and the console has another. The first reads a machine only while
// the second waits for an order.
package debugger

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"sync"

	"github.com/google/go-dap"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/session"
	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/pbs/debug"
	"github.com/prometeu-go/prometeu/internal/pbs/framing"
)

// A Launch is what the editor asks to be played.
type Launch struct {
	Program     string   `json:"program"`
	Args        []string `json:"args"`
	StopOnEntry bool     `json:"stopOnEntry"`
}

// Hooks is what a Player must work into its run.
type Hooks struct {
	Compile func(pbs.Input) (*pbs.Program, pbs.Diagnostics)
	// Built is given the folder that the sources' names start from. It returns when the editor is ready for the game to start.
	Built  func(folder string)
	Attach func(*session.Session)
	// Print shows the editor what the run writes to "stdout" or "stderr".
	Print func(stream, text string)
}

// A Player plays a game to its end, and gives the exit code.
type Player func(context.Context, Launch, Hooks) (int, error)

type adapter struct {
	play Player
	// game and folder are set by a launch that succeeds. ended is closed when its Player has returned.
	game              *game
	folder            string
	ended, configured chan struct{}
	configure, cancel func()
	byFile            map[string]breakpoints

	// lock guards the output and stop, which is nil while the game runs.
	lock     sync.Mutex
	out      io.Writer
	sequence int
	stop     *stop
}

// Serve answers an editor until it disconnects, or its input ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, play Player) error {
	a := &adapter{play: play, out: out, byFile: map[string]breakpoints{}, configured: make(chan struct{})}
	ctx, a.cancel = context.WithCancel(ctx)
	a.configure = sync.OnceFunc(func() { close(a.configured) })
	defer a.end()
	for body := range framing.Messages(in) {
		var request dap.Request
		_ = json.Unmarshal(body, &request) // as much as can be read goes into the answer
		message, err := dap.DecodeProtocolMessage(body)
		var reply any
		var then func()
		if err == nil {
			reply, then, err = a.answer(ctx, message)
		}
		response := dap.Response{ProtocolMessage: dap.ProtocolMessage{Type: "response"}, RequestSeq: request.Seq, Command: request.Command}
		if response.Success = err == nil; err != nil {
			response.Message, reply = err.Error(), dap.ErrorResponseBody{Error: &dap.ErrorMessage{Id: 1, Format: err.Error()}}
		}
		a.send(&struct {
			dap.Response
			Body any `json:"body,omitempty"`
		}{response, reply})
		if then != nil {
			then()
		}
		if _, isLast := message.(*dap.DisconnectRequest); isLast {
			break
		}
	}
	return nil
}

func (a *adapter) end() {
	if a.cancel(); a.game != nil {
		<-a.ended
	}
}

func (a *adapter) send(message dap.Message) {
	a.lock.Lock()
	defer a.lock.Unlock()
	a.sequence++
	switch message := message.(type) {
	case dap.ResponseMessage:
		message.GetResponse().Seq = a.sequence
	case dap.EventMessage:
		message.GetEvent().Seq = a.sequence
	}
	_ = dap.WriteProtocolMessage(a.out, message) // an editor that is gone ends the input too
}

func event(name string) dap.Event {
	return dap.Event{ProtocolMessage: dap.ProtocolMessage{Type: "event"}, Event: name}
}

func (a *adapter) print(category, text string) {
	a.send(&dap.OutputEvent{Event: event("output"), Body: dap.OutputEventBody{Category: category, Output: text}})
}

// answer gives a response's body, and what is to follow the response.
func (a *adapter) answer(ctx context.Context, message dap.Message) (body any, then func(), err error) {
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("a bug in Prometeu: %v", bug)
		}
	}()
	switch request := message.(type) {
	case *dap.InitializeRequest:
		return dap.Capabilities{SupportsConfigurationDoneRequest: true, SupportsConditionalBreakpoints: true, SupportsStepBack: true,
			SupportsEvaluateForHovers: true, SupportsExceptionInfoRequest: true, SupportsTerminateRequest: true}, nil, nil
	case *dap.LaunchRequest:
		return nil, a.announce, a.launch(ctx, request.Arguments)
	case *dap.DisconnectRequest, *dap.TerminateRequest:
		a.end()
		return nil, nil, nil
	case *dap.SetExceptionBreakpointsRequest:
		return nil, nil, nil
	}
	if a.game == nil {
		return nil, nil, errors.New("no game has been launched")
	}
	a.lock.Lock()
	stop := a.stop
	a.lock.Unlock()
	switch request := message.(type) {
	case *dap.ConfigurationDoneRequest:
		return nil, a.configure, nil
	case *dap.SetBreakpointsRequest:
		return a.setBreakpoints(request.Arguments), nil, nil
	case *dap.PauseRequest:
		return nil, func() { a.game.pausing.Store(stop == nil) }, nil
	case *dap.ThreadsRequest:
		return stop.threads(), nil, nil
	}
	if stop == nil {
		return nil, nil, errors.New("the game is not stopped")
	}
	switch request := message.(type) {
	case *dap.ContinueRequest, *dap.NextRequest, *dap.StepInRequest, *dap.StepOutRequest, *dap.StepBackRequest, *dap.ReverseContinueRequest:
		a.setStop(nil)
		order := request.(dap.RequestMessage).GetRequest().Command
		return dap.ContinueResponseBody{AllThreadsContinued: true}, func() { a.game.orders <- order }, nil
	case *dap.StackTraceRequest:
		return stop.stackTrace(request.Arguments, a.folder), nil, nil
	case *dap.ScopesRequest:
		body, err = stop.scopes(request.Arguments.FrameId)
	case *dap.VariablesRequest:
		body, err = stop.variables(request.Arguments)
	case *dap.EvaluateRequest:
		body, err = stop.evaluate(request.Arguments)
	case *dap.ExceptionInfoRequest:
		body, err = stop.exception()
	default:
		err = errors.New("this request is not supported")
	}
	return body, nil, err
}

// announce asks for the breakpoints, which can be placed only once there is a program.
func (a *adapter) announce() {
	if a.game != nil {
		a.send(&dap.InitializedEvent{Event: event("initialized")})
	}
}

// launch returns when the game has been built.
func (a *adapter) launch(ctx context.Context, arguments json.RawMessage) error {
	var launch Launch
	if err := json.Unmarshal(arguments, &launch); err != nil {
		return fmt.Errorf("launch takes a program's path, and a list of args: %w", err)
	} else if launch.Program == "" {
		return errors.New(`launch needs "program": a project's folder, or a .pbs file`)
	} else if a.game != nil {
		return errors.New("a game has been launched already")
	}
	g := &game{ctx: ctx, editor: a, orders: make(chan string, 1), goal: goal{from: never}}
	if g.live.game, g.past.game = g, g; launch.StopOnEntry {
		g.goal = goal{isMet: func(*runner) bool { return true }}
	}
	g.breakpoints.Store(&breakpoints{})
	built, ended := make(chan string, 1), make(chan struct{})
	var failure error
	hooks := Hooks{Attach: g.attach, Print: a.print, Compile: func(input pbs.Input) (*pbs.Program, pbs.Diagnostics) {
		program, diagnostics := g.info.Compile(input)
		if program != nil {
			g.encoded = program.Encoded
		}
		return program, diagnostics
	}, Built: func(folder string) {
		built <- folder
		select {
		case <-a.configured:
		case <-ctx.Done():
		}
	}}
	go func() {
		defer close(ended)
		code, err := a.play(ctx, launch, hooks)
		if failure = err; g.session == nil && ctx.Err() == nil {
			return
		} else if err != nil && ctx.Err() == nil {
			a.print("stderr", err.Error()+"\n")
		}
		a.send(&dap.ExitedEvent{Event: event("exited"), Body: dap.ExitedEventBody{ExitCode: code}})
		a.send(&dap.TerminatedEvent{Event: event("terminated")})
	}()
	select {
	case a.folder = <-built:
		a.game, a.ended = g, ended
		return nil
	case <-ended:
		return cmp.Or(failure, errors.New("the game could not be started; the output says why"))
	}
}

func (a *adapter) setStop(next *stop) {
	a.lock.Lock()
	defer a.lock.Unlock()
	a.stop = next
}

// stopped is called on the console's goroutine, which then waits for an order.
func (a *adapter) stopped(at *runner, reason string, trap *fault.Fault) {
	next := newStop(at)
	body := dap.StoppedEventBody{Reason: reason, ThreadId: next.thread(), AllThreadsStopped: true}
	if reason == "exception" {
		next.trap, body.Text = trap, string(trap.Code)+": "+trap.Message
	} else if at != &at.live {
		body.Description = fmt.Sprintf("In the past, %d frames back", at.live.now.frame-at.now.frame)
	}
	a.setStop(next)
	a.send(&dap.StoppedEvent{Event: event("stopped"), Body: body})
}

func (a *adapter) setBreakpoints(arguments dap.SetBreakpointsArguments) (body dap.SetBreakpointsResponseBody) {
	resolve := func(path string) string {
		resolved, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return path
		}
		return filepath.Join(resolved, filepath.Base(path))
	}
	name, _ := filepath.Rel(filepath.Dir(resolve(filepath.Join(a.folder, "src"))), resolve(arguments.Source.Path)) // "" has no sites
	name = filepath.ToSlash(name)
	a.byFile[name], body.Breakpoints = breakpoints{}, []dap.Breakpoint{}
	for _, wanted := range arguments.Breakpoints {
		var condition *debug.Expression
		var err error
		sites := a.game.info.SitesAt(name, wanted.Line, wanted.Column)
		if len(sites) == 0 {
			err = errors.New("the game has no statement here that can run")
		} else if wanted.Condition != "" {
			condition, err = debug.Parse(wanted.Condition)
		}
		if err != nil {
			body.Breakpoints = append(body.Breakpoints, dap.Breakpoint{Line: wanted.Line, Message: err.Error()})
			continue
		}
		for _, site := range sites {
			a.byFile[name][site] = condition
		}
		body.Breakpoints = append(body.Breakpoints, dap.Breakpoint{Verified: true, Line: a.game.info.Sites[sites[0]].Line})
	}
	all := breakpoints{}
	for _, set := range a.byFile {
		maps.Copy(all, set)
	}
	a.game.breakpoints.Store(&all)
	return body
}
