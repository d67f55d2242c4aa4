package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/google/go-dap"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/internal/pbs/debug"
)

// mainThread is the game's own. Every other is a task, numbered as it is.
const mainThread = 1

// mostVariables bounds one answer. An editor asks for a long array in pages.
const mostVariables = 1000

// A stop is a machine that stands still, and the numbers by which the editor knows its calls and values until it moves.
type stop struct {
	*runner
	trap   *fault.Fault
	calls  []debug.Call
	task   debug.Task
	depth  int
	frames []debug.Call
	// parents lists what has variables. Each gives so many of them from an index on.
	parents []func(start, count int) []debug.Variable
}

func newStop(at *runner) *stop {
	s := &stop{runner: at, calls: at.Calls()}
	s.task, s.depth = at.Running(s.calls)
	return s
}

func (s *stop) thread() int { return cmp.Or(int(s.task), mainThread) }

// threads may be asked of a nil stop, for a game that is running.
func (s *stop) threads() dap.ThreadsResponseBody {
	threads := []dap.Thread{{Id: mainThread, Name: "game"}}
	if s != nil {
		for _, task := range s.Tasks() {
			threads = append(threads, dap.Thread{Id: int(task), Name: "task " + s.taskName(task)})
		}
	}
	return dap.ThreadsResponseBody{Threads: threads}
}

func (s *stop) stackTrace(arguments dap.StackTraceArguments, folder string) dap.StackTraceResponseBody {
	var calls []debug.Call
	switch task := debug.Task(arguments.ThreadId); {
	case arguments.ThreadId == s.thread():
		calls = s.calls
	case arguments.ThreadId == mainThread:
		calls = s.calls[s.depth:]
	case slices.Contains(s.Tasks(), task):
		calls = s.Waiting(task)
	}
	body := dap.StackTraceResponseBody{StackFrames: []dap.StackFrame{}, TotalFrames: len(calls)}
	for _, call := range page(calls, arguments.StartFrame, cmp.Or(arguments.Levels, len(calls))) {
		s.frames = append(s.frames, call)
		body.StackFrames = append(body.StackFrames,
			dap.StackFrame{Id: len(s.frames), Name: call.Name(), Line: call.Line, Column: call.Column,
				Source: &dap.Source{Name: filepath.Base(call.File), Path: filepath.Join(folder, call.File)}})
	}
	return body
}

func page[T any](all []T, start, count int) []T {
	all = all[min(max(start, 0), len(all)):]
	return all[:min(max(count, 0), len(all))]
}

func numbered[T any](all []T, number int, what string) (*T, error) {
	if number < 1 || number > len(all) {
		return nil, fmt.Errorf("there is no %s %d at this stop", what, number)
	}
	return &all[number-1], nil
}

func (s *stop) parent(children func(start, count int) []debug.Variable) int {
	s.parents = append(s.parents, children)
	return len(s.parents)
}

func (s *stop) scopes(frame int) (body dap.ScopesResponseBody, err error) {
	call, err := numbered(s.frames, frame, "frame")
	if err != nil {
		return body, err
	}
	scope := func(name string, all []debug.Variable) dap.Scope {
		children := func(start, count int) []debug.Variable { return page(all, start, count) }
		return dap.Scope{Name: name, VariablesReference: s.parent(children)}
	}
	return dap.ScopesResponseBody{Scopes: []dap.Scope{scope("Locals", s.Locals(*call)), scope("Globals", s.GameGlobals())}}, nil
}

func (s *stop) describe(v debug.Variable) dap.Variable {
	described := dap.Variable{Name: v.Name, Value: v.String(), Type: v.Type(), IndexedVariables: v.Len()}
	if v.Len() > 0 || len(v.Fields(1)) > 0 {
		described.VariablesReference = s.parent(func(start, count int) []debug.Variable {
			children := page(v.Fields(start+count), start, count)
			for index := start; index < min(start+count, v.Len()); index++ {
				children = append(children, debug.Variable{Name: fmt.Sprintf("[%d]", index), Value: v.Element(index)})
			}
			return children
		})
	}
	return described
}

func (s *stop) variables(arguments dap.VariablesArguments) (dap.VariablesResponseBody, error) {
	body := dap.VariablesResponseBody{Variables: []dap.Variable{}}
	children, err := numbered(s.parents, arguments.VariablesReference, "variable")
	if err != nil {
		return body, err
	}
	for _, child := range (*children)(min(max(arguments.Start, 0), 1<<30),
		min(max(cmp.Or(arguments.Count, mostVariables), 0), mostVariables)) {
		if arguments.Filter != "named" || child.Name[0] != '[' {
			body.Variables = append(body.Variables, s.describe(child))
		}
	}
	return body, nil
}

func (s *stop) evaluate(arguments dap.EvaluateArguments) (body dap.EvaluateResponseBody, err error) {
	call, _ := numbered(s.frames, arguments.FrameId, "frame") // with none, there are the globals
	expression, err := debug.Parse(arguments.Expression)
	if err != nil {
		return body, err
	}
	value, err := s.Evaluate(expression, call)
	if err != nil {
		return body, err
	}
	v := s.describe(debug.Variable{Value: value})
	return dap.EvaluateResponseBody{Result: v.Value, Type: v.Type, VariablesReference: v.VariablesReference,
		IndexedVariables: v.IndexedVariables}, nil
}

func (s *stop) exception() (body dap.ExceptionInfoResponseBody, err error) {
	if s.trap == nil {
		return body, errors.New("the game is not stopped at a Trap")
	}
	return dap.ExceptionInfoResponseBody{ExceptionId: string(s.trap.Code), Description: s.trap.Message, BreakMode: "always"}, nil
}
