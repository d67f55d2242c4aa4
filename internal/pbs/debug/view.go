package debug

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/library"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// Memory is a machine that stands still, as core/vm shows one.
type Memory interface {
	Globals(first, count int) []uint64
	TypeOf(object uint32) pbx.Type
	Record(record uint32) []uint64
	Length(array uint32) int
	Element(array uint32, index int) []uint64
	Text(blob uint32) []byte
}

// A View reads a game. What it gives is good until the game runs again.
type View struct {
	*Info
	Memory
}

// A Call is one that is in progress, or is waiting in a task.
type Call struct {
	Site
	function *function
	// Of a call that waits, only the frame is left.
	record, waiting uint32
}

// Name is that of the call's function.
func (c Call) Name() string { return c.function.Name }

// A Task is known by its place in memory, which it keeps for as long as the game runs forward.
type Task uint32

// A Variable is a value with a name: also a field, or an element.
type Variable struct {
	Name string
	Value
}

// SitesAt gives the first statement at or after a place: a site for each copy of it that the compiler made.
func (info *Info) SitesAt(file string, line, column int) (numbers []int) {
	var first *Site
	for number, site := range info.Sites {
		if !site.Stops || site.File != file || cmp.Or(site.Line-line, site.Column-column) < 0 {
			continue
		}
		if first == nil || site.pos < first.pos {
			first, numbers = &site, nil
		}
		if site.pos == first.pos {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (v View) global(global *hir.Global) Value {
	first, isEmitted := v.tables.Globals[global]
	if !isEmitted {
		return Value{v, global.T, make([]uint64, global.T.Slots), nil}
	}
	return Value{v, global.T, v.Globals(int(first), global.T.Slots), nil}
}

func (v View) record(address uint32) Value {
	return Value{v, v.tables.Types[v.TypeOf(address).Index()], []uint64{uint64(address)}, nil}
}

// SiteNumber is that of the statement that is about to run.
func (v View) SiteNumber() int { return int(v.global(v.site).slots[0]) }

// Ticks counts the statements that this frame has begun.
func (v View) Ticks() int64 { return int64(v.global(v.tick).slots[0]) }

// Calls gives the calls in progress, innermost first.
func (v View) Calls() (calls []Call) {
	for address, site := v.global(v.newest).address(), v.SiteNumber(); address != 0; {
		slots := v.Record(address)
		calls = append(calls, Call{Site: v.Sites[site], function: v.calls[v.record(address).t], record: address})
		address, site = uint32(slots[callerField]), int(slots[callerSiteField])
	}
	return calls
}

// Running gives the task that those calls are in, or 0, and how many of them are its own.
func (v View) Running(calls []Call) (task Task, depth int) {
	depth = slices.IndexFunc(calls, func(c Call) bool { return c.function.waiting != nil })
	if depth < 0 {
		return 0, len(calls)
	}
	for depth < len(calls) && calls[depth].function.waiting != nil {
		depth++
	}
	return Task(v.scheduler("running").address()), depth
}

func (v View) scheduler(name string) Value {
	for _, each := range v.names {
		if each.Text == name && strings.HasPrefix(each.File.Name, library.Tasks) {
			return v.global(each.Value.(*hir.Global))
		}
	}
	return Value{slots: []uint64{0}}
}

// Tasks lists those that have not ended, the oldest first.
func (v View) Tasks() (tasks []Task) {
	list := v.scheduler("tasks").address()
	for index := 0; list != 0 && index < v.Length(list); index++ {
		if task := uint32(v.Element(list, index)[0]); v.record(task).named("call").address() != 0 && !slices.Contains(tasks, Task(task)) {
			tasks = append(tasks, Task(task))
		}
	}
	return tasks
}

// Waiting gives the calls of one of Tasks, innermost first.
func (v View) Waiting(task Task) (calls []Call) {
	for address := v.record(uint32(task)).named("call").address(); address != 0; {
		frame := v.record(address)
		if f := v.calls[frame.t]; f != nil {
			calls = append(calls, Call{Site: v.Sites[frame.field(len(frame.t.Fields) - 1).slots[0]], function: f, waiting: address})
		}
		address = 0
		for index, field := range frame.t.Fields {
			if field.Name == "<callee>" {
				address = cmp.Or(address, frame.field(index).address())
			}
		}
	}
	slices.Reverse(calls)
	return calls
}

// read follows a variable to where the compiler put it. It finds nothing if that is gone, or not there yet.
func (v View) read(call Call, place hir.Expr) (value Value, isThere bool) {
	switch place := place.(type) {
	case *hir.Payload:
		value, isThere = v.read(call, place.Of)
		value.t = place.T
	case *hir.Field:
		if value, isThere = v.read(call, place.Of); isThere && value.address() != 0 {
			return value.field(place.Index), true
		}
		return value, false
	case *hir.Local:
		switch {
		case place == call.function.record:
			return Value{v, place.T, []uint64{uint64(call.record)}, nil}, true
		case place == call.function.waiting && call.waiting != 0:
			return v.record(call.waiting), true
		case place.Cell != nil:
			return v.read(call, field(place.Cell, 0))
		}
		return v.read(call, call.function.Homes[place])
	}
	return value, isThere
}

// Locals gives the variables that a call's statement can name, in the order of their declarations.
func (v View) Locals(call Call) (found []Variable) {
	byPlace := func(a, b *hir.Local) int { return cmp.Compare(a.Scope.Start, b.Scope.Start) }
	for _, local := range slices.SortedStableFunc(slices.Values(call.function.variables), byPlace) {
		if scope := local.Scope; scope.End != 0 && (call.pos < scope.Start || call.pos >= scope.End) {
			continue
		}
		if value, isThere := v.read(call, local); isThere {
			found = append(slices.DeleteFunc(found, func(hidden Variable) bool { return hidden.Name == local.Name }),
				Variable{local.Name, value})
		}
	}
	return found
}

// GameGlobals gives the globals of the game's own modules.
func (v View) GameGlobals() (found []Variable) {
	for _, name := range v.names {
		if global, isGlobal := name.Value.(*hir.Global); isGlobal && !strings.HasPrefix(name.File.Name, "@") {
			found = append(found, Variable{name.Text, v.global(global)})
		}
	}
	return found
}
