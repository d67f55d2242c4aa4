// Package debug builds a game for the debugger, and reads such a game's memory as PBS.
//
// The build keeps all that a debugger needs in ordinary memory, so the VM's optimizer needn't know of it, and a Trap
// leaves it to be read. Each call of one of the game's own functions has a record on the heap with its variables, and those
// records form a chain. Each statement notes its site and counts a tick, and calls a probe only if its site is flagged or
// the ticks have reached an alarm.
//
// instrument.go makes that build, view.go finds calls and variables, value.go shows a value, and evaluate.go computes one.
package debug

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/emit"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Info is what a build for the debugger leaves. The zero value is ready for Compile.
type Info struct {
	// Sites has the places at which a call can be, by their numbers.
	Sites []Site

	names  []hir.Name
	tables emit.Tables
	// calls leads from the record of a call, and from the frame of a waiting one, to its function.
	calls                     map[*types.Type]*function
	site, tick, alarm, newest *hir.Global
	hit                       *hir.Function
	visited                   map[hir.Node]bool
}

// A Site is a statement or, unless it Stops, the start of a function or a wait.
type Site struct {
	File         string
	Line, Column int
	Stops        bool
	pos          source.Pos
}

type function struct {
	*hir.Function
	record    *hir.Local
	variables []*hir.Local
	// waiting is the frame that a function of a task resumes. Its last field is the site that it has come to.
	waiting *hir.Local
}

// The first fields of a call's record.
const (
	callerField = iota
	callerSiteField
)

// Compile is pbs.Compile for the debugger.
func (info *Info) Compile(input pbs.Input) (*pbs.Program, pbs.Diagnostics) {
	input.Debugger = &pbs.Debugger{Instrument: info.instrument, Tables: &info.tables}
	return pbs.Compile(input)
}

func (info *Info) instrument(program *hir.Program) {
	global := func(name string, t *types.Type) *hir.Global {
		return &hir.Global{Typed: hir.Of(t), Name: "<" + name + ">"}
	}
	var table types.Table
	*info = Info{
		names: program.Names, calls: map[*types.Type]*function{}, visited: map[hir.Node]bool{}, hit: &hir.Function{},
		site: global("site", types.Int), tick: global("tick", types.Int), alarm: global("alarm", types.Int),
		newest: global("call", table.Optional(types.Declare(types.KindContract, "<call>"))),
	}
	reached := reachable(program)
	for _, f := range reached {
		if !f.Hidden {
			info.wrap(f)
		}
	}
	for _, f := range reached {
		hir.Walk(f, func(node hir.Node) {
			if made, isOp := node.(*hir.Op); isOp && made.Op == pbx.OpRecordNew && info.calls[made.T] != nil &&
				len(made.Args) < len(made.T.Fields) {
				made.Args = append(made.Args, integer(0))
			}
		})
	}

	held, serial, number := global("flags", table.Optional(types.Bytes)), global("serial", types.Int), &hir.Local{Typed: hir.Of(types.Int)}
	flags, count := &hir.Payload{Typed: hir.Of(types.Bytes), Of: held}, integer(len(info.Sites))
	probe := func(name string, told hir.Expr) hir.Expr {
		return &hir.External{Typed: hir.Of(types.Int), Target: hir.Target{Name: name}, Args: []hir.Expr{flags, told}}
	}
	helper := func(name string, params []*hir.Local, body ...hir.Stmt) hir.Function {
		return hir.Function{Name: name, File: program.Frame.File, Hidden: true, Params: params, Result: types.Void, Body: body}
	}
	*info.hit = helper("<statement>", []*hir.Local{number},
		assign(info.site, number), assign(info.tick, operate(types.Int, pbx.OpIntAdd, info.tick, integer(1))),
		whenEither(operate(types.Bool, pbx.OpIntLe, info.alarm, info.tick),
			operate(types.Bool, pbx.OpIntNe, &hir.Element{Typed: hir.Of(types.Int), Of: flags, Index: number}, integer(0)),
			assign(info.alarm, probe(pbx.ProbeStatement, info.tick))))
	program.Prologue = new(helper("<frame>", nil,
		whenEither(operate(types.Bool, pbx.OpBoolNot, &hir.Tag{Typed: hir.Of(types.Bool), Of: held}),
			operate(types.Bool, pbx.OpIntNe, operate(types.Int, pbx.OpBytesLen, flags), count),
			assign(held, &hir.Wrap{Typed: held.Typed, Value: operate(types.Bytes, pbx.OpBytesNew, count)})),
		assign(serial, probe(pbx.ProbeFrame, serial)), assign(info.tick, integer(0)), assign(info.alarm, integer(0))))
}

func reachable(program *hir.Program) []*hir.Function {
	var found []*hir.Function
	seen := map[*hir.Function]bool{}
	reach := func(functions ...*hir.Function) {
		for _, f := range functions {
			if !seen[f] {
				seen[f], found = true, append(found, f)
			}
		}
	}
	if reach(append(slices.Clip(program.Boot), program.Frame)...); program.Tasks != nil {
		reach(program.Tasks.Resume)
	}
	for i := 0; i < len(found); i++ {
		hir.Walk(found[i], func(node hir.Node) {
			switch node := node.(type) {
			case *hir.Call:
				reach(node.Function)
			case *hir.Bind:
				reach(node.Functions...)
			}
		})
	}
	return found
}

// wrap moves a function's code into another, and leaves in its place what links the call's record and unlinks it.
func (info *Info) wrap(outer *hir.Function) {
	t := types.Declare(types.KindStruct, fmt.Sprintf("<call %d>", len(info.calls)))
	t.Fields = []types.Field{callerField: {Name: "<caller>", Type: info.newest.T}, callerSiteField: {Name: "<site>", Type: types.Int}}
	f := &function{Function: new(*outer), record: &hir.Local{Typed: hir.Of(t)}}
	info.calls[t], f.Exported, f.Params, f.Homes = f, false, []*hir.Local{f.record}, map[*hir.Local]hir.Expr{}
	if outer.Homes != nil {
		f.waiting, f.Homes = outer.Params[0], outer.Homes
		info.calls[f.waiting.T], f.waiting.T.Fields = f, append(f.waiting.T.Fields, types.Field{Name: "<site>", Type: types.Int})
		f.house(f.waiting)
	}
	call, entry := &hir.Call{Typed: hir.Of(f.Result), Function: f.Function, Args: []hir.Expr{f.record}}, []hir.Stmt{}
	for _, param := range outer.Params {
		passed := &hir.Local{Typed: param.Typed}
		f.Params, call.Args, entry = append(f.Params, passed), append(call.Args, param), append(entry, assign(param, passed))
	}
	f.Body = append(entry, info.probed(f, f.Body)...)
	info.probeWithin(f)

	fields := []hir.Expr{info.newest, info.site}
	for _, field := range t.Fields[len(fields):] {
		fields = append(fields, &hir.Wrap{Typed: hir.Of(field.Type)})
	}
	run, result := hir.Stmt(&hir.Evaluate{Value: call}), hir.Expr(nil)
	if f.Result != types.Void {
		result = &hir.Local{Typed: call.Typed}
		run = assign(result, call)
	}
	outer.Hidden, outer.Homes, outer.Body = true, nil, []hir.Stmt{
		assign(f.record, operate(t, pbx.OpRecordNew, fields...)),
		assign(info.newest, &hir.Wrap{Typed: info.newest.Typed, Value: &hir.Bind{Typed: hir.Of(info.newest.T.Element), Context: f.record}}),
		assign(info.site, info.addSite(f, f.At.Start, false)), run,
	}
	if f.waiting != nil {
		outer.Body = append(outer.Body, assign(field(f.waiting, len(f.waiting.T.Fields)-1), info.site))
	}
	outer.Body = append(outer.Body, assign(info.newest, field(f.record, callerField)), assign(info.site, field(f.record, callerSiteField)),
		&hir.Return{Value: result})
}

// probeWithin probes the inner lists of a function's statements, and moves its variables into its record.
func (info *Info) probeWithin(f *function) {
	seen := map[*hir.Local]bool{}
	hir.Walk(f.Function, func(node hir.Node) {
		if local, isLocal := node.(*hir.Local); isLocal {
			if !seen[local] && (local.Scope.Start != 0 || local.Name == "this") && f.house(cmp.Or(local.Cell, local)) {
				seen[local], f.variables = true, append(f.variables, local)
			}
			return
		} else if info.visited[node] {
			return
		}
		switch info.visited[node] = true; node := node.(type) {
		case *hir.Seq:
			node.Stmts = info.probed(f, node.Stmts)
		case *hir.If:
			for i, clause := range node.Clauses {
				node.Clauses[i].Body = info.probed(f, clause.Body)
			}
			node.Else = info.probed(f, node.Else)
		case *hir.Loop:
			if len(node.Body) == 0 { // Any endless loop can be paused.
				node.Body = []hir.Stmt{&hir.Line{At: node.At}}
			}
			if node.Body = info.probed(f, node.Body); node.Counter != nil && node.Counter.Name != "" {
				counter := &hir.Local{Typed: node.Counter.Typed}
				node.Body, node.Counter = slices.Insert(node.Body, 0, assign(node.Counter, counter)), counter
			}
		}
	})
}

// house gives a variable a field of the call's record, and tells whether there was room.
func (f *function) house(local *hir.Local) bool {
	t := f.record.T
	if f.Homes[local] == nil && types.CountSlots(t.Fields)+local.T.Slots <= pbx.MaxSlots {
		t.Fields = append(t.Fields, types.Field{Name: local.Name, Type: types.Loose(local.T)})
		f.Homes[local] = &hir.Payload{Typed: local.Typed, Of: field(f.record, len(t.Fields)-1)}
	}
	return f.Homes[local] != nil
}

func (info *Info) probed(f *function, stmts []hir.Stmt) (probed []hir.Stmt) {
	for _, stmt := range stmts {
		// A task that is resumed goes straight down to its wait.
		if set, isAssign := stmt.(*hir.Assign); isAssign && f.waiting != nil {
			if resumed, isDispatch := set.Value.(*hir.Dispatch); isDispatch && resumed.At != 0 {
				probed = append(probed, assign(info.site, info.addSite(f, resumed.At, false)))
			}
		}
		probed = append(probed, stmt)
		if line, isLine := stmt.(*hir.Line); isLine && line.At != 0 {
			hit := &hir.Call{Typed: hir.Of(types.Void), Function: info.hit, Args: []hir.Expr{info.addSite(f, line.At, true)}}
			probed = append(probed, &hir.Evaluate{Value: hit})
		}
	}
	return probed
}

func (info *Info) addSite(f *function, pos source.Pos, stops bool) hir.Expr {
	site := Site{File: f.File.Name, Stops: stops, pos: pos}
	site.Line, site.Column = f.File.Position(max(pos, f.File.Base))
	info.Sites = append(info.Sites, site)
	return integer(len(info.Sites) - 1)
}

func integer(value int) hir.Expr { return &hir.Const{Typed: hir.Of(types.Int), Bits: int64(value)} }

func operate(t *types.Type, op pbx.Op, args ...hir.Expr) hir.Expr {
	return &hir.Op{Typed: hir.Of(t), Op: op, Args: args}
}

func field(record hir.Expr, index int) hir.Expr {
	return &hir.Field{Typed: hir.Of(record.Type().Fields[index].Type), Of: record, Index: index}
}

func assign(place, value hir.Expr) hir.Stmt {
	return &hir.Assign{Place: place, Value: value, Changes: true}
}

func whenEither(first, second hir.Expr, then hir.Stmt) hir.Stmt {
	return &hir.If{Clauses: []hir.Clause{{Condition: &hir.Logic{Typed: hir.Of(types.Bool), Left: first, Right: second},
		Body: []hir.Stmt{then}}}}
}
