package language

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestRandomProgramsAgreeWithGo writes each program twice, as PBS text and as Go closures. Leaves are literals or
// variables at random, so constant folding and the VM are both held to Go's answer. Every other batch runs in a
// task, and waits in the middle of its expressions.
func TestRandomProgramsAgreeWithGo(t *testing.T) {
	const batches, programsEach = 12, 25
	for seed := range uint64(batches) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		source, calls := randomPrelude, ""
		var want []string
		for i := range programsEach {
			body := g.block(3, 8)
			source += fmt.Sprintf("fn program%d() {\n%s\n%s\n%s\n}\n", i, randomVariables, body.text, randomReport)
			calls += fmt.Sprintf("program%d();", i)
			w := &world{ints: [6]int64{1, -7, 1 << 40, 3, 5, 9}, floats: [2]float64{0.5, -3.25},
				list: [4]int64{4, 3, 2, 1}, table: map[int64]int64{}}
			body.run(w)
			want = append(want, w.String())
		}
		frames, start := 1, "[Frame] fn frame() {"+calls+"}"
		if seed%2 == 1 {
			frames, start = 10_000, "[Init] fn start() { waits = true; Task.start(fn() {"+calls+"}); }"
		}
		got := outputOver(t, frames, source+start)
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: PBS gave\n%s\nand Go\n%s\nfor\n%s", seed, strings.Join(got, "\n"), strings.Join(want, "\n"), source)
		}
	}
}

const (
	randomPrelude = `
import { Math } from @core:math;
import { Task } from @core:task;
declare struct Box(pub mut pair: (tag: str, n: int));
declare error Odd(Number);
declare global shared: int = 0;
declare global trail: int = 0;
declare global waits = false;
declare enum Held(One(n: int), Two(a: int, b: int), Neither);
declare contract Source { fn read() -> int; }
declare struct Cell<T>(pub value: T);
implements Source for Cell<int> { fn read() -> int { return late(this.value); } }
fn late<T>(value: T) -> T { if waits { Task.wait(1); } return value; }
fn traced(n: int) -> int { trail = trail * 31 + n; return late(n); }
fn mix(a: int = 3, b: int = 5) -> int { return a * 7 + b; }
fn hold(a: int, b: int) -> Held { return switch a & 3 { 0: Held.Neither, 1: Held.One(b), default: Held.Two(a, b) }; }
fn half(n: int) -> result<Odd> int { return if n & 1 == 0 { ok(n / 2) } else { err(Odd.Number) }; }
fn bits(x: float) -> int { return Math.to_bits(x); }
`
	randomVariables = `let a = 1; let b = -7; let c = 1 << 40; let box = new Box(("", 3)); let pair = (n: 5, flag: true); shared = 9;
let x = 0.5; let y = -3.25; let list = [4, 3, 2, 1]; let table: [int: int] = [:]; let text = ""; trail = 0;
let later: [fn() -> int] = [];`
	randomReport = `Log.print("\{a} \{b} \{c} \{box.pair.n} \{pair.n} \{shared} \{bits(x)} ` +
		`\{bits(y)} \{list[0]} \{list[1]} \{list[2]} \{list[3]} \{table.len()} \{trail} \{text}` +
		`\{later.map(fn(f) { f() + f() }).sum()}");`
)

var (
	intNames   = [...]string{"a", "b", "c", "box.pair.n", "pair.n", "shared"}
	floatNames = [...]string{"x", "y"}
)

// world is a program's variables.
type world struct {
	ints     [6]int64
	floats   [2]float64
	list     [4]int64
	table    map[int64]int64
	counters [8]int64
	trail    int64
	text     string
	later    []func() int64
}

func (w *world) String() string {
	numbers := w.ints[:]
	for _, x := range w.floats {
		if math.IsNaN(x) {
			x = math.Float64frombits(0x7FF8 << 48)
		}
		numbers = append(numbers, int64(math.Float64bits(x)))
	}
	numbers = append(append(numbers, w.list[:]...), int64(len(w.table)), w.trail)
	var total int64
	for _, f := range w.later {
		total += f() + f()
	}
	return fmt.Sprintf("%s %s%d", strings.Trim(fmt.Sprint(numbers), "[]"), w.text, total)
}

// code is one piece of a program in both languages.
type code[T int64 | float64 | bool | flow] struct {
	text string
	run  func(*world) T
}

// flow is how a statement ended.
type flow int

const (
	onward flow = iota
	broke
	continued
)

type generator struct {
	*rand.Rand
	loops int
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func applyInts(operator string, a, b int64) int64 {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	case "%":
		return a % b
	case "&":
		return a & b
	case "|":
		return a | b
	case "^":
		return a ^ b
	case "<<":
		return a << (b & 63)
	}
	return a >> (b & 63)
}

// operatorAndRight gives an operator and an operand that is safe for it.
func (g *generator) operatorAndRight(depth int) (string, code[int64]) {
	operator, right := pick(g, "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"), g.integer(depth)
	if operator == "/" || operator == "%" {
		return operator, code[int64]{"(" + right.text + " | 1)", func(w *world) int64 { return right.run(w) | 1 }}
	}
	return operator, right
}

func (g *generator) intLeaf() code[int64] {
	switch index := g.IntN(12); {
	case index < len(intNames):
		return code[int64]{intNames[index], func(w *world) int64 { return w.ints[index] }}
	case index < 8 && g.loops > 0:
		loop := g.IntN(g.loops)
		return code[int64]{fmt.Sprint("i", loop), func(w *world) int64 { return w.counters[loop] }}
	}
	n := pick(g, 0, 1, -1, 2, 8, 63, 64, math.MinInt64, math.MaxInt64, g.Int64N(200)-100, int64(g.Uint64()))
	return code[int64]{fmt.Sprintf("(%d)", n), func(*world) int64 { return n }}
}

func (g *generator) integer(depth int) code[int64] {
	if depth <= 0 {
		return g.intLeaf()
	}
	a := g.integer(depth - 1 - g.IntN(2))
	switch g.IntN(18) {
	case 7, 8, 9, 10:
		return g.newer(a, g.integer(depth-1))
	case 0:
		return code[int64]{"-(~" + a.text + ")", func(w *world) int64 { return -^a.run(w) }}
	case 1:
		return code[int64]{"traced(" + a.text + ")", func(w *world) int64 { n := a.run(w); w.trail = w.trail*31 + n; return n }}
	case 2:
		return code[int64]{"list[" + a.text + " & 3]", func(w *world) int64 { return w.list[a.run(w)&3] }}
	case 3:
		x := g.float(depth - 1)
		return code[int64]{"(" + x.text + " as int)", func(w *world) int64 { return saturate(x.run(w)) }}
	case 4:
		test, b := g.condition(depth-1), g.integer(depth-1)
		return code[int64]{fmt.Sprintf("(if %s { %s } else { %s })", test.text, a.text, b.text), func(w *world) int64 {
			if test.run(w) {
				return a.run(w)
			}
			return b.run(w)
		}}
	case 5:
		b := g.integer(depth - 1)
		return code[int64]{fmt.Sprintf("(table.get(%s & 7) else %s)", a.text, b.text), func(w *world) int64 {
			if n, found := w.table[a.run(w)&7]; found {
				return n
			}
			return b.run(w)
		}}
	case 6:
		b := g.integer(depth - 1)
		return code[int64]{fmt.Sprintf("(handle half(%s) { Odd.Number -> { ok(%s) } })", a.text, b.text), func(w *world) int64 {
			if n := a.run(w); n&1 == 0 {
				return n / 2
			}
			return b.run(w)
		}}
	}
	operator, b := g.operatorAndRight(depth - 1)
	return code[int64]{fmt.Sprintf("(%s %s %s)", a.text, operator, b.text), func(w *world) int64 {
		return applyInts(operator, a.run(w), b.run(w))
	}}
}

// newer passes two ints through closures, generics, payloads, named arguments or tuples.
func (g *generator) newer(a, b code[int64]) code[int64] {
	form := func(format string, combine func(x, y int64) int64) code[int64] {
		return code[int64]{fmt.Sprintf(format, a.text, b.text), func(w *world) int64 { return combine(a.run(w), b.run(w)) }}
	}
	return pick(g,
		form("(fn(n: int) { n - %[2]s })(%[1]s)", func(x, y int64) int64 { return x - y }),
		form("[%s].map(fn(n) { return n ^ %s; })[0]", func(x, y int64) int64 { return x ^ y }),
		form("mix(b: %s, a: %s)", func(x, y int64) int64 { return y*7 + x }),
		form("(mix(%s) + mix(b: %s))", func(x, y int64) int64 { return x*7 + 5 + 21 + y }),
		form("((new Cell(%s) as Source).read() + late(%s))", func(x, y int64) int64 { return x + y }),
		form("(if late((%s & 1, 2)) == (%s & 1, 2) { 1 } else { 0 })", func(x, y int64) int64 { return ^(x ^ y) & 1 }),
		form("(switch hold(%s, %s) { Held.One(n): late(n), Held.Two(p, q): p - q, Held.Neither: 4 })", func(x, y int64) int64 {
			return [...]int64{4, y, x - y, x - y}[x&3]
		}),
	)
}

func saturate(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= 1<<63:
		return math.MaxInt64
	}
	return int64(max(x, math.MinInt64))
}

func (g *generator) float(depth int) code[float64] {
	switch choice := g.IntN(8); {
	case depth <= 0 && choice < 4:
		return code[float64]{floatNames[choice%2], func(w *world) float64 { return w.floats[choice%2] }}
	case depth <= 0:
		x := pick(g, 0, 1, 0.1, 1e300, 5e-324, g.NormFloat64()*100)
		return code[float64]{"(" + floatLiteral(x) + ")", func(*world) float64 { return x }}
	case choice == 0:
		n := g.integer(depth - 1)
		return code[float64]{"(" + n.text + " as float)", func(w *world) float64 { return float64(n.run(w)) }}
	}
	a, b, operator := g.float(depth-1), g.float(depth-2), g.IntN(5)
	return code[float64]{fmt.Sprintf("(%s %c %s)", a.text, "+-*/%"[operator], b.text), func(w *world) float64 {
		x, y := a.run(w), b.run(w)
		return [...]float64{x + y, x - y, x * y, x / y, math.Mod(x, y)}[operator]
	}}
}

func floatLiteral(x float64) string { return strconv.FormatFloat(x, 'e', -1, 64) }

func comparison[T int64 | float64](g *generator, a, b code[T]) code[bool] {
	operator := g.IntN(6)
	return code[bool]{fmt.Sprintf("(%s %s %s)", a.text, [...]string{"==", "!=", "<", "<=", ">", ">="}[operator], b.text),
		func(w *world) bool {
			x, y := a.run(w), b.run(w)
			return [...]bool{x == y, x != y, x < y, x <= y, x > y, x >= y}[operator]
		}}
}

func (g *generator) condition(depth int) code[bool] {
	switch choice := g.IntN(7); {
	case choice == 0:
		return comparison(g, g.float(depth-1), g.float(depth-1))
	case choice < 3 || depth <= 0:
		return comparison(g, g.integer(depth), g.integer(depth-1))
	}
	a, b := g.condition(depth-1), g.condition(depth-1)
	return pick(g,
		code[bool]{"!" + a.text, func(w *world) bool { return !a.run(w) }},
		code[bool]{"(" + a.text + " && " + b.text + ")", func(w *world) bool { return a.run(w) && b.run(w) }},
		code[bool]{"(" + a.text + " || " + b.text + ")", func(w *world) bool { return a.run(w) || b.run(w) }},
		code[bool]{"(" + a.text + " != " + b.text + ")", func(w *world) bool { return a.run(w) != b.run(w) }},
	)
}

func (g *generator) block(depth, length int) code[flow] {
	var text string
	stmts := make([]code[flow], length)
	for i := range stmts {
		if depth > 0 && g.IntN(2) == 0 {
			stmts[i] = g.compound(depth)
		} else {
			stmts[i] = g.simple()
		}
		text += stmts[i].text + "\n"
	}
	return code[flow]{"{\n" + text + "}", func(w *world) flow {
		for _, stmt := range stmts {
			if ended := stmt.run(w); ended != onward {
				return ended
			}
		}
		return onward
	}}
}

func effect(text string, run func(*world)) code[flow] {
	return code[flow]{text, func(w *world) flow { run(w); return onward }}
}

func (g *generator) simple() code[flow] {
	target, key, x, test := g.IntN(len(intNames)), g.integer(1), g.float(3), g.condition(2)
	operator, n := g.operatorAndRight(3)
	choices := []code[flow]{
		effect(intNames[target]+" = "+n.text+";", func(w *world) { w.ints[target] = n.run(w) }),
		effect(intNames[target]+" "+operator+"= "+n.text+";", func(w *world) {
			w.ints[target] = applyInts(operator, w.ints[target], n.run(w))
		}),
		effect(floatNames[target%2]+" = "+x.text+";", func(w *world) { w.floats[target%2] = x.run(w) }),
		effect(fmt.Sprintf("list[%s & 3] %s= %s;", key.text, operator, n.text), func(w *world) {
			element := &w.list[key.run(w)&3]
			*element = applyInts(operator, *element, n.run(w))
		}),
		effect(fmt.Sprintf("table[%s & 7] = %s;", key.text, n.text), func(w *world) { index := key.run(w) & 7; w.table[index] = n.run(w) }),
		effect(fmt.Sprintf("table.remove(%s & 7);", key.text), func(w *world) { delete(w.table, key.run(w)&7) }),
		effect(fmt.Sprintf(`text += "\{%s}\{%s};";`, key.text, test.text), func(w *world) {
			w.text += fmt.Sprintf("%d%t;", key.run(w), test.run(w))
		}),
		effect(fmt.Sprintf("{ let own = %s; later.push(fn() { own += a; own }); own *= late(3); }", key.text), func(w *world) {
			own := key.run(w) * 3
			w.later = append(w.later, func() int64 { own += w.ints[0]; return own })
		}),
		effect(fmt.Sprintf("(fn() { %s = %s; })();", intNames[target], n.text), func(w *world) { w.ints[target] = n.run(w) }),
	}
	if g.loops > 0 {
		choices = append(choices, pick(g, code[flow]{"break;", func(*world) flow {
			return broke
		}}, code[flow]{"continue;", func(*world) flow { return continued }}))
	}
	return pick(g, choices...)
}

func (g *generator) compound(depth int) code[flow] {
	if g.IntN(3) == 0 {
		return g.loop(depth)
	}
	first, second, subject := g.condition(2), g.condition(1), g.integer(2)
	arms := []code[flow]{g.block(depth-1, 2), g.block(depth-1, 1), g.block(depth-1, g.IntN(2))}
	if g.IntN(3) == 0 {
		text := fmt.Sprintf("switch %s & 3 { 0, 2: %s default: %s 3: %s }", subject.text, arms[0].text, arms[1].text, arms[2].text)
		return code[flow]{text, func(w *world) flow { return arms[[...]int{0, 1, 0, 2}[subject.run(w)&3]].run(w) }}
	}
	text := fmt.Sprintf("if %s %s else if %s %s else %s", first.text, arms[0].text, second.text, arms[1].text, arms[2].text)
	return code[flow]{text, func(w *world) flow {
		switch {
		case first.run(w):
			return arms[0].run(w)
		case second.run(w):
			return arms[1].run(w)
		}
		return arms[2].run(w)
	}}
}

func (g *generator) loop(depth int) code[flow] {
	from, until, step, counter := g.integer(1), g.integer(1), pick[int64](g, 1, 1, 2, -1, -3), g.loops
	g.loops++
	body := g.block(depth-1, 3)
	g.loops--
	if g.IntN(3) == 0 {
		return effect(fmt.Sprintf("for i%d in list %s", counter, body.text), func(w *world) {
			for index := range w.list {
				if w.counters[counter] = w.list[index]; body.run(w) == broke {
					return
				}
			}
		})
	}
	return effect(fmt.Sprintf("for i%d from %s %% 5 until %s %% 5 step %d %s", counter, from.text, until.text, step, body.text),
		func(w *world) {
			for i, end := from.run(w)%5, until.run(w)%5; step > 0 && i < end || step < 0 && i > end; i += step {
				if w.counters[counter] = i; body.run(w) == broke {
					return
				}
			}
		})
}
