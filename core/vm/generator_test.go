package vm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes random programs in the text form. They verify, use every kind of operation, and Trap now and then.
// Values come from a few locals and globals, so that the optimizer finds much to reuse and many ways to be wrong.
type generator struct {
	*rand.Rand
	code      strings.Builder
	line      int
	functions []generatedFunction
	current   generatedFunction
	locals    []string // the current function's types
	visible   []int    // the locals that have been set
	loops     []bool   // for each open block, whether a branch repeats it
	careless  int      // one access in this many goes unchecked
}

type generatedFunction struct {
	index           int
	params, results []string
}

const generatedDeclarations = `
type $Node record (int float bool str $Node? $ints $Actor?)
type $Pair record (int int)
type $ints array (int)
type $nodes array ($Node)
type $rows array (bool str int)
type $Actor interface (int) -> (int)
data $primes $ints { 2 3 5 7 11 13 }
intrinsic $float.sqrt (float) -> (float)
intrinsic $float.floor (float) -> (float)
intrinsic $float.abs (float) -> (float)
intrinsic $float.to_bits (float) -> (int)
intrinsic $float.from_bits (int) -> (float)
intrinsic $int.to_str (int) -> (str)
intrinsic $str.slice (str int int) -> (str)
intrinsic $str.to_bytes (str) -> (bytes)
intrinsic $bytes.to_str (bytes int int) -> (str)
impl $onNode $Actor $Node ($f1)
impl $onPair $Actor $Pair ($f2)
impl $plain $Actor void ($f3)
global $booted bool
global $steam int
`

var (
	generatedTypes = []string{"int", "float", "bool", "str", "bytes", "$Node", "$Pair", "$ints", "$nodes", "$rows", "$Actor", "int", "int", "$ints"}
	nodeSlots      = []string{"int", "float", "bool", "str", "$Node?", "$ints", "$Actor?"}
	elementSlots   = map[string][]string{"$ints": {"int"}, "$nodes": {"$Node"}, "$rows": {"bool", "str", "int"}}
	edgeInts       = []int64{math.MinInt64, math.MaxInt64, math.MaxInt64 - 2, math.MinInt64 + 3, 1 << 31, 1<<31 - 1, 1 << 32, -1 << 32, 255, 64, 1000, -7}
)

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// generateProgram's size is the number of statements in the function that each frame calls.
func generateProgram(seed uint64, size int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.careless = pick(g, 3, 10, 40, 4000) * size / 10
	g.code.WriteString(probeImports + generatedDeclarations)
	g.functions = []generatedFunction{{1, []string{"$Node", "int"}, []string{"int"}}, {2, []string{"$Pair", "int"}, []string{"int"}}, {3, []string{"int"}, []string{"int"}}}
	for index := 4; index < 8; index++ {
		g.functions = append(g.functions, generatedFunction{index, g.someTypes(pick(g, 3, 3, 20)), g.someTypes(pick(g, 2, 2, 20))})
	}
	g.emit("func $boot () -> () hidden { global.get $booted bool.not if")
	for index, t := range generatedTypes {
		g.literal(t, 0)
		g.emit("global.set $g%d", index)
	}
	g.emit("bool true global.set $booted end int 30 global.set $steam call $f8 FRAME_RET }")
	for index, t := range generatedTypes {
		fmt.Fprintf(&g.code, "global $g%d %s\n", index, t)
	}
	for _, function := range g.functions {
		g.function(function, pick(g, 0, 0, 1, 4))
	}
	g.function(generatedFunction{index: 8}, size)
	return g.code.String()
}

func (g *generator) someTypes(most int) (types []string) {
	for range g.IntN(most + 1) {
		types = append(types, pick(g, generatedTypes...))
	}
	return types
}

func (g *generator) emit(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	g.code.WriteString(text + "\n")
}

// emitOnLine gives an instruction a line of its own, so that a Trap's stack tells which one it was.
func (g *generator) emitOnLine(format string, args ...any) {
	g.line++
	g.emit("%s @%d", fmt.Sprintf(format, args...), g.line)
}

func (g *generator) function(function generatedFunction, statements int) {
	before := g.code.String()
	g.code.Reset()
	g.current, g.locals, g.visible = function, slices.Clone(function.params), nil
	for index := range function.params {
		g.visible = append(g.visible, index)
	}
	for range statements {
		g.statement(3)
	}
	if function.index == 8 {
		for _, local := range g.visible[:min(len(g.visible), 40)] {
			g.emit("local.get %d", local)
			g.show(g.locals[local])
		}
	}
	g.values(function.results, 2)
	body := g.code.String()
	g.code.Reset()
	g.emit("%sfunc $f%d (%s) -> (%s) file \"main.pbs\" locals (%s) {\n%s}", before, function.index, strings.Join(function.params, " "),
		strings.Join(function.results, " "), strings.Join(g.locals[len(function.params):], " "), body)
}

func (g *generator) newLocal(t string) int {
	g.locals = append(g.locals, t)
	return len(g.locals) - 1
}

// saved computes a value into a new local.
func (g *generator) saved(t string, depth int) int {
	g.value(t, depth)
	local := g.newLocal(t)
	g.emit("local.set %d", local)
	return local
}

func (g *generator) within(opening string, repeats bool, body func()) {
	visible := len(g.visible)
	g.emitOnLine("%s", opening)
	g.loops = append(g.loops, repeats)
	body()
	g.loops = g.loops[:len(g.loops)-1]
	g.emit("end")
	if g.IntN(g.careless) > 0 {
		g.visible = g.visible[:visible]
	}
}

func (g *generator) values(types []string, depth int) {
	for _, t := range types {
		g.value(t, depth)
	}
}

func (g *generator) visibleOf(t string) (locals []int) {
	for _, local := range g.visible {
		if g.locals[local] == t {
			locals = append(locals, local)
		}
	}
	return locals
}

func (g *generator) globalOf(t string) int {
	for {
		if index := g.IntN(len(generatedTypes)); generatedTypes[index] == t {
			return index
		}
	}
}

func (g *generator) value(t string, depth int) {
	if base, nullable := strings.CutSuffix(t, "?"); nullable && g.IntN(3) == 0 {
		g.emit("null %s", t)
		return
	} else {
		t = base
	}
	switch locals, choice := g.visibleOf(t), g.IntN(12); {
	case depth > 0 && choice == 0:
		result := g.newLocal(t)
		g.value("bool", depth-1)
		g.within("if", false, func() {
			g.value(t, depth-1)
			g.emit("local.set %d else", result)
			g.value(t, depth-1)
			g.emit("local.set %d", result)
		})
		g.emit("local.get %d", result)
	case depth > 0 && choice < 7:
		g.computed(t, depth-1)
	case len(locals) > 0 && g.IntN(3) > 0:
		g.emitOnLine("local.get %d", pick(g, locals...))
	case g.current.index > 0 && g.IntN(2) == 0:
		g.emit("global.get $g%d", g.globalOf(t))
	default:
		g.literal(t, depth-1)
	}
}

func (g *generator) literal(t string, depth int) {
	switch t {
	case "int":
		g.emit("int %d", pick(g, g.Int64N(4), g.Int64N(20)-5, g.Int64N(8), pick(g, edgeInts...)))
	case "float":
		g.emit("float %s", pick(g, "0.0", "-0.0", "0.5", "4.0", "-3.25", "0.1", "1e300", "-1e19", "inf", "nan"))
	case "bool":
		g.emit("bool %t", g.IntN(2) == 0)
	case "str":
		g.emit("str %q", pick(g, "", "a", "7", "eight ch", "nine char", "nine chaR", "a rather longer piece of text"))
	case "bytes":
		g.emit("int %d bytes.new", g.IntN(20))
	case "$Node":
		g.values(nodeSlots[:4], depth)
		g.emit("null $Node?")
		g.value("$ints", depth)
		g.emit("null $Actor? record.new $Node")
	case "$Pair":
		g.values([]string{"int", "int"}, depth)
		g.emit("record.new $Pair")
	case "$Actor":
		choice := g.IntN(3)
		g.values([][]string{{"$Node"}, {"$Pair"}, {}}[choice], depth)
		g.emit("bind %s", []string{"$onNode", "$onPair", "$plain"}[choice])
	default:
		count := pick(g, 0, 1, 3, 4)
		g.values(slices.Repeat(elementSlots[t], count), min(depth, 0))
		g.emit("array.new %s %d", t, count)
	}
}

// indexed makes an array or a blob and an index, and runs use with both on the stack if the index is in range.
func (g *generator) indexed(t string, depth int, use func()) {
	object, index := g.saved(t, depth), g.newLocal("int")
	length := fmt.Sprintf("local.get %d array.len %s", object, t)
	if t[0] != '$' {
		length = fmt.Sprintf("local.get %d %s.len", object, t)
	}
	g.value("int", depth)
	g.emit("%s local.set %d", pick(g, "", "int 3 int.and", "int 3 int.rem"), index)
	if g.IntN(g.careless) == 0 {
		g.emit("bool true")
	} else {
		g.emit("local.get %d %s int.lt", index, length)
	}
	g.within("if", false, func() {
		if g.IntN(g.careless) > 0 {
			g.emit("local.get %d int 0 int.lt br_if 0", index)
		}
		g.emit("local.get %d local.get %d", object, index)
		use()
	})
}

// orElse leaves what try stores in the local that it is given, or else some other value.
func (g *generator) orElse(t string, try func(result int)) {
	result := g.saved(t, 0)
	try(result)
	g.emit("local.get %d", result)
}

func (g *generator) element(t, container, operation string, depth int) {
	g.orElse(t, func(result int) {
		g.indexed(container, depth, func() {
			g.emitOnLine("%s", operation)
			g.emit("local.set %d", result)
		})
	})
}

func (g *generator) computed(t string, depth int) {
	recipes := map[string][]string{
		"int": {"int int:int.add", "int int:int.sub", "int int:int.mul", "int int:int.and", "int int:int.or", "int int:int.xor",
			"int int:int.shl", "int int:int.shr", "int int:int.shr_u", "int:int.neg", "int:int.not", "int:int 1 int.add", "int:int 0x7FFFFFFF int.and",
			"float:float.to_int", "float:call_intrinsic $float.to_bits", "bool:bool.to_int", "str:str.len", "$ints:array.len $ints",
			"$Node:record.get $Node 0", "$Pair:record.get $Pair 0", "$Pair:record.get $Pair 1", "divide", "divide", "element", "element", "element", "method"},
		"float": {"float float:float.add", "float float:float.sub", "float float:float.mul", "float float:float.div", "float:float.neg", "int:int.to_float",
			"float:call_intrinsic $float.sqrt", "float:call_intrinsic $float.floor", "float:call_intrinsic $float.abs", "int:call_intrinsic $float.from_bits", "$Node:record.get $Node 1"},
		"bool": {"int int:int.eq", "int int:int.ne", "int int:int.lt", "int int:int.le", "int int:int.gt", "int int:int.ge", "bool:bool.not", "bool bool:bool.eq",
			"float float:float.eq", "float float:float.ne", "float float:float.lt", "float float:float.le", "float float:float.gt", "float float:float.ge",
			"str str:str.eq", "$Node $Node?:same", "$Actor $Actor:same", "$Node:record.get $Node 4 is_null", "$Node:record.get $Node 2"},
		"str": {"str str:str.concat 2", "str str str:str.concat 3", "int:call_intrinsic $int.to_str", "$Node:record.get $Node 3",
			"str:call_host $twice drop drop", "element"},
		"bytes":  {"str:call_intrinsic $str.to_bytes"},
		"$Node":  {"int float bool str $Node? $ints $Actor?:record.new $Node", "element", "link"},
		"$Actor": {"link"},
		"$Pair":  {"int int:record.new $Pair"},
		"$ints":  {"$Node:record.get $Node 5", "$ints:array.clone $ints", "int:int 7 int.and int 9 array.filled $ints", ":data.get $primes array.clone $ints"},
		"$nodes": {"$nodes:array.clone $nodes"},
		"$rows":  {"int:int 3 int.and bool true int 5 call_intrinsic $int.to_str int 1 array.filled $rows"},
	}[t]
	recipe := pick(g, recipes...)
	if operands, operation, isPlain := strings.Cut(recipe, ":"); isPlain {
		g.values(strings.Fields(operands), depth)
		g.emit("%s", operation)
	} else {
		g.special(recipe, t, depth)
	}
}

func (g *generator) special(recipe, t string, depth int) {
	switch {
	case recipe == "divide":
		g.value("int", depth)
		if g.IntN(2) == 0 {
			g.emit("int %d", pick[int64](g, 1, 2, 3, 7, 8, 10, 1000, 1<<31-1, 1<<31, 1<<40+1, -1, -4, math.MinInt64, math.MaxInt64))
		} else if g.value("int", depth); g.IntN(g.careless) > 0 {
			g.emit("int 1 int.or")
		}
		g.emitOnLine("%s", pick(g, "int.div", "int.rem"))
	case recipe == "method":
		g.orElse("int", func(result int) {
			g.steamed(func() {
				g.values([]string{"$Actor", "int"}, depth)
				g.emitOnLine("call_method $Actor 0")
				g.emit("local.set %d", result)
			})
		})
	case recipe == "link":
		g.orElse(t, func(result int) {
			link := g.newLocal(t + "?")
			g.value("$Node", depth)
			g.emit("record.get $Node %d local.set %d local.get %[2]d is_null bool.not", slices.Index(nodeSlots, t+"?"), link)
			g.within("if", false, func() { g.emit("local.get %d unwrap local.set %d", link, result) })
		})
	case t == "$Node":
		g.element(t, "$nodes", "array.get $nodes", depth)
	case t == "str":
		choice := pick(g, [2]string{"$rows", "array.get_slot $rows 1"}, [2]string{"str", "dup int 1 int.add call_intrinsic $str.slice"},
			[2]string{"bytes", "dup int 1 int.add call_intrinsic $bytes.to_str"})
		g.element(t, choice[0], choice[1], depth)
	default:
		choice := pick(g, [2]string{"$ints", "array.get $ints"}, [2]string{"$ints", "array.get $ints"}, [2]string{"$ints", "array.remove $ints"},
			[2]string{"$rows", "array.get_slot $rows 2"}, [2]string{"str", "str.get"}, [2]string{"bytes", "bytes.get"})
		g.element(t, choice[0], choice[1], depth)
	}
}

// steamed runs something only so many times in a frame, which ends every recursion and open loop.
func (g *generator) steamed(body func()) {
	g.emit("global.get $steam int 0 int.gt")
	g.within("if", false, func() {
		g.emit("global.get $steam int 1 int.sub global.set $steam")
		body()
	})
}

// show prints the value on the stack, or some part of it.
func (g *generator) show(t string) {
	switch t {
	case "int":
	case "str":
		g.emit("call_host $text")
		return
	case "$nodes", "$rows", "$ints":
		g.emit("array.len %s", t)
	case "$Node", "$Pair":
		g.emit("record.get %s 0", t)
	default:
		g.emit("%s", map[string]string{"float": "call_intrinsic $float.to_bits", "bool": "bool.to_int", "bytes": "bytes.len", "$Actor": "is_null bool.to_int"}[t])
	}
	g.emit("call_host $number")
}

func (g *generator) statements(depth int) {
	for range 1 + g.IntN(4) {
		g.statement(depth)
	}
}

func (g *generator) statement(depth int) {
	t := pick(g, generatedTypes...)
	switch choice := g.IntN(16); {
	case choice < 4 && depth > 0:
		g.compound(depth - 1)
	case choice < 6:
		g.visible = append(g.visible, g.saved(t, 2))
	case choice < 8 && len(g.visible) > 0:
		local := pick(g, g.visible...)
		g.value(g.locals[local], 2)
		g.emit("local.set %d", local)
	case choice < 9:
		g.value(t, 2)
		g.emit("global.set $g%d", g.globalOf(t))
	case choice < 12:
		g.mutation()
	case choice < 13:
		g.steamed(func() { g.call(pick(g, g.functions...)) })
	case choice < 14 && len(g.loops) > 0:
		g.branch()
	default:
		t = pick(g, t, "int", "str")
		g.value(t, 3)
		g.show(t)
	}
}

func (g *generator) call(callee generatedFunction) {
	g.values(callee.params, 1)
	g.emitOnLine("call $f%d", callee.index)
	for _, result := range slices.Backward(callee.results) {
		g.show(result)
	}
}

func (g *generator) branch() {
	g.value("bool", 2)
	switch target := g.IntN(len(g.loops)); {
	case g.IntN(g.careless) == 0:
		g.within("if", false, func() {
			g.emit(`str "no"`)
			g.emitOnLine("trap EXPLICIT")
		})
	case g.IntN(6) == 0 && g.current.index < 8:
		g.within("if", false, func() {
			g.values(g.current.results, 1)
			g.emit("RET")
		})
	case g.IntN(2) == 0:
		g.emit("br_if %d", target)
	default:
		g.within("if", false, func() {
			g.statement(0)
			g.emit("br %d", target+1)
		})
	}
}

func (g *generator) compound(depth int) {
	body := func() { g.statements(depth) }
	counted := func(opening string, counter int, use func()) {
		g.within(opening, true, func() {
			use()
			g.visible = append(g.visible, counter)
			body()
		})
	}
	switch counter := g.newLocal("int"); g.IntN(6) {
	case 0:
		g.within("block", false, body)
	case 1, 2:
		g.value("bool", 2)
		g.within("if", false, func() {
			visible := len(g.visible)
			if body(); g.IntN(2) == 0 {
				g.visible = g.visible[:visible]
				g.emit("else")
				body()
			}
		})
	case 3:
		g.within("loop", true, func() {
			g.steamed(func() {
				body()
				g.emit("br 1")
			})
		})
	case 4:
		g.value("int", pick(g, 0, 1))
		g.emit("dup int %d int.add", g.IntN(9)-2)
		if g.IntN(3) == 0 {
			g.value("int", 0)
			g.emit("int 1 int.or")
		} else {
			g.emit("int %d", pick[int64](g, 1, 1, 1, 2, -1, -3, math.MaxInt64))
		}
		g.emit("local.set %d local.set %d local.set %d", g.newLocal("int"), g.newLocal("int"), g.newLocal("int"))
		step, until, from := len(g.locals)-3, len(g.locals)-2, len(g.locals)-1
		// Only where the sum above didn't wrap is the loop short.
		g.emit("local.get %d local.get %d int.xor int 0 int.ge local.get %[1]d int 20 int.add int 60 int.shr_u int 0 int.eq bool.eq", from, until)
		g.within("if", false, func() {
			g.emit("local.get %d local.get %d local.get %d", from, until, step)
			counted(fmt.Sprintf("for %d", counter), counter, func() {})
		})
	default:
		t := pick(g, "$ints", "$nodes")
		array, element := g.saved(t, 1), g.newLocal(elementSlots[t][0])
		g.emit("local.get %d", array)
		counted(fmt.Sprintf("for_index %d %s", counter, t), counter, func() {
			g.emit("local.get %d local.get %d array.get %s local.set %d", array, counter, t, element)
			g.emit("local.get %d int 12 int.gt br_if 0", counter)
			g.visible = append(g.visible, element)
		})
	}
}

func (g *generator) mutation() {
	t := pick(g, "$ints", "$ints", "$nodes", "$rows")
	element := elementSlots[t]
	switch g.IntN(10) {
	case 0, 1:
		slot := g.IntN(len(nodeSlots))
		g.values([]string{"$Node", nodeSlots[slot]}, 1)
		g.emit("record.set $Node %d", slot)
	case 2:
		g.values([]string{"$Pair", "int"}, 1)
		g.emit("record.set $Pair %d", g.IntN(2))
	case 3, 4:
		if g.IntN(g.careless) == 0 {
			t, element = "$ints", elementSlots["$ints"]
			g.emit("data.get $primes")
		} else {
			g.value(t, 1)
		}
		g.values(element, 1)
		g.emitOnLine("array.push %s", t)
	case 5:
		g.indexed("bytes", 1, func() {
			g.value("int", 1)
			g.emitOnLine("bytes.set")
		})
	case 6:
		g.indexed(t, 1, func() {
			g.emit("drop")
			g.emitOnLine("array.pop %s", t)
			for _, slot := range slices.Backward(element) {
				g.show(slot)
			}
		})
	case 7:
		g.indexed(t, 1, func() {
			if g.IntN(2) == 0 {
				g.emitOnLine("array.shrink %s", t)
				return
			}
			g.values(element, 0)
			g.emit("array.new %s 1 int 0 int 1", t)
			g.emitOnLine("array.copy %s", t)
		})
	default:
		g.indexed(t, 1, func() {
			g.values(element, 0)
			g.emitOnLine("%s %s", pick(g, "array.set", "array.set", "array.insert"), t)
		})
	}
}
