// Package tasks rewrites the functions that can wait, so that a waiting task is ordinary data and the VM knows nothing of it.
//
// Such a function keeps its plain form, for calls from outside any task, and gains two more. One begins a call: it
// makes a record, the call's frame, and binds it as a paused call. The other resumes a paused call, and tells whether it
// has finished. A frame holds the number of the wait that the call has reached, the variables that outlive a wait, and
// the paused call that it is waiting for. So a task is a chain of frames, and resuming it goes down that chain.
//
// A contract or a callback that may lead to a function that waits gains a method that begins the call.
//
// tasks.go finds what can wait, flatten.go makes each wait a statement, and resume.go adds the way back to it.
package tasks

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

type rewriter struct {
	*hir.Tasks
	report *diag.List

	// callers leads from a *hir.Function or a hir.Method to those that may call it, and waits holds all that can wait.
	callers map[hir.Node][]hir.Node
	waits   map[hir.Node]bool
	binds   []*hir.Bind

	// beginners gives, for a method that can wait, the index of the one that begins a call of it.
	beginners map[hir.Method]int
	begin     map[*hir.Function]*hir.Function
	paused    map[*types.Type]*types.Type // by the call's result
	queue     []*hir.Function             // those in begin, to be rewritten
	contains  map[hir.Node]bool           // whether a node has a wait in it
}

// Rewrite makes a program's tasks able to wait.
func Rewrite(program *hir.Program, report *diag.List) {
	if program.Tasks == nil {
		return
	}
	r := &rewriter{
		Tasks: program.Tasks, report: report, callers: map[hir.Node][]hir.Node{}, waits: map[hir.Node]bool{},
		beginners: map[hir.Method]int{}, begin: map[*hir.Function]*hir.Function{}, contains: map[hir.Node]bool{},
		paused: map[*types.Type]*types.Type{types.Void: program.Tasks.Paused},
	}
	roots := append(slices.Clip(program.Boot), program.Frame)
	r.refuseWaitsOutsideTasks(roots)
	r.findCalls(append(roots, r.Resume))
	body := r.Begin.Params[0]
	started := hir.MethodOf(body.T, 0)
	r.addBeginner(started)
	r.markWaiting()
	r.extendBinds()
	r.Begin.Body = []hir.Stmt{&hir.Return{Value: &hir.Dispatch{Typed: hir.Of(r.Paused), Method: r.beginners[started], Args: []hir.Expr{body}}}}
	for i := 0; i < len(r.queue); i++ {
		r.rewrite(r.queue[i])
	}
}

// findCalls notes who calls whom, in all that the roots reach.
func (r *rewriter) findCalls(functions []*hir.Function) {
	seen := map[*hir.Function]bool{}
	reach := func(callee *hir.Function, caller hir.Node) {
		if r.callers[callee] = append(r.callers[callee], caller); !seen[callee] {
			seen[callee], functions = true, append(functions, callee)
		}
	}
	for i := 0; i < len(functions); i++ {
		caller := functions[i]
		hir.Walk(caller, func(node hir.Node) {
			switch node := node.(type) {
			case *hir.Call:
				reach(node.Function, caller)
			case *hir.Dispatch:
				r.callers[called(node)] = append(r.callers[called(node)], caller)
			case *hir.Bind:
				r.binds = append(r.binds, node)
				for index, function := range node.Functions {
					reach(function, hir.MethodOf(node.T, index))
				}
			}
		})
	}
}

func called(call *hir.Dispatch) hir.Method { return hir.MethodOf(call.Args[0].Type(), call.Method) }

func (r *rewriter) markWaiting() {
	for found := []hir.Node{r.Wait}; len(found) > 0; found = found[1:] {
		if r.waits[found[0]] {
			continue
		}
		r.waits[found[0]] = true
		if method, isMethod := found[0].(hir.Method); isMethod {
			r.addBeginner(method)
		}
		found = append(found, r.callers[found[0]]...)
	}
}

func (r *rewriter) addBeginner(method hir.Method) {
	if _, has := r.beginners[method]; has {
		return
	}
	plain := method.Of.Methods[method.Index]
	r.beginners[method] = len(method.Of.Methods)
	method.Of.Methods = append(method.Of.Methods, types.Method{Name: plain.Name, Params: plain.Params, Result: r.pausedCall(plain.Result)})
}

// extendBinds gives each contract and callback the functions for its new methods.
func (r *rewriter) extendBinds() {
	for _, bind := range r.binds {
		plain := bind.Functions
		bind.Functions = make([]*hir.Function, len(hir.MethodOf(bind.T, 0).Of.Methods))
		copy(bind.Functions, plain)
		for index, function := range plain {
			if beginner, has := r.beginners[hir.MethodOf(bind.T, index)]; has {
				bind.Functions[beginner] = r.beginnerOf(function)
			}
		}
	}
}

// pausedCall returns the contract of a call in progress. Its one method gives whether the call has finished, and its result.
func (r *rewriter) pausedCall(result *types.Type) *types.Type {
	result = result.Unlabeled()
	if r.paused[result] == nil {
		outcome := &types.Type{Kind: types.KindTuple, Slots: 1 + result.Slots,
			Fields: []types.Field{{Type: types.Bool}, {Type: types.Loose(result)}}}
		r.paused[result] = types.Declare(types.KindContract, types.Instance(r.Paused.Name, []*types.Type{result}))
		r.paused[result].Methods = []types.Method{{Name: "resume", Result: outcome}}
	}
	return r.paused[result]
}

// beginnerOf returns the function that begins a call of f. Its body comes later.
func (r *rewriter) beginnerOf(f *hir.Function) *hir.Function {
	if r.begin[f] == nil {
		r.begin[f] = &hir.Function{Name: f.Name + ".<begin>", At: f.At, File: f.File, Hidden: true, Params: f.Params,
			Result: r.pausedCall(f.Result)}
		r.queue = append(r.queue, f)
	}
	return r.begin[f]
}

// isWait tells whether a node is a call that can wait.
func (r *rewriter) isWait(node hir.Node) bool {
	switch node := node.(type) {
	case *hir.Call:
		return r.waits[node.Function]
	case *hir.Dispatch:
		return r.waits[called(node)]
	}
	return false
}

func (r *rewriter) hasWait(node hir.Node) bool {
	has, known := r.contains[node]
	if !known && node != nil {
		_, isPause := node.(*pause)
		has = isPause || r.isWait(node)
		hir.Children(node, func(child hir.Node) { has = has || r.hasWait(child) })
		r.contains[node] = has
	}
	return has
}
