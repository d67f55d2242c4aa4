package pbs

import (
	"fmt"
	"strings"
	"testing"
)

func inFrame(code string) string {
	return "[Frame] fn frame() { let n = 1; let yes = n > 0; " + code + " }"
}

func inTask(body string) string {
	return "import { Task } from @core:task;" + inFrame("Task.start(fn() {"+body+"});")
}

func nest(opening, middle, closing string, depth int) string {
	return strings.Repeat(opening, depth) + middle + strings.Repeat(closing, depth)
}

// series writes a format for each i from 0 to count, which it gives as %[1]d, and i+1 as %[2]d.
func series(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"%[3]s", i, i+1, "")
	}
	return text.String()
}

func TestPastALimit(t *testing.T) {
	const many = 100_000
	for name, text := range map[string]string{
		"file size":           strings.Repeat(" ", 8<<20+1),
		"parentheses":         inFrame("n = " + nest("(", "1", ")", many) + ";"),
		"blocks":              inFrame(nest("{", "", "}", 501)),
		"prefixes":            inFrame("yes = " + strings.Repeat("!", many) + "yes;"),
		"insertions":          inFrame("let s = " + nest(`"\{`, "1", `}"`, many) + ";"),
		"fallbacks":           inFrame("n = " + strings.Repeat("some(n) else ", many) + "0;"),
		"conditions":          inFrame(strings.Repeat("if ", many) + "yes { }"),
		"types":               "declare global g: " + strings.Repeat("optional ", many) + "int = none;" + inFrame(""),
		"a chain":             inFrame("n = n" + strings.Repeat(" + n", many) + ";"),
		"a chain of calls":    inFrame(`let s = ""` + strings.Repeat(".trim()", many) + ";"),
		"constants":           series("declare const C%d = C%d + 1;", 20_000) + "declare const C20000 = 0;" + inFrame(""),
		"doubling strings":    `declare const C0 = "ab";` + series("declare const C%[2]d = C%[1]d + C%[1]d;", 100) + inFrame(""),
		"a huge constant":     "declare const C = [0; 1_000_000_000_000];" + inFrame(""),
		"doubling tuples":     inFrame("let t0 = 1;" + series("let t%[2]d = (t%[1]d, t%[1]d);", 100)),
		"deepening arrays":    inFrame("let t0 = 1;" + series("let t%[2]d = [t%[1]d];", 1000)),
		"fields":              "declare struct S(" + series("f%[1]d: int,", many) + ");" + inFrame(""),
		"overloads":           series("declare struct S%[1]d(); fn f(s: S%[1]d) { }\n", 100) + inFrame(""),
		"errors":              inFrame(series("missing%[1]d();\n", many)),
		"branching instances": "fn f<T>(x: T) { f([x]); f(some(x)); }" + inFrame("f(1);"),
		"branching structs":   "declare struct S<T>(a: optional S<[T]>, b: optional S<optional T>); fn f(s: S<int>) { }" + inFrame(""),
		"captures":            inFrame(series("let v%[1]d = n;", 1100) + "let f = fn() {" + series("n += v%[1]d;", 1100) + "};"),
		"kept across a wait":  inTask(series("let v%[1]d = n;", 1100) + "Task.wait(1);" + series("n += v%[1]d;", 1100)),
		"stray characters":    strings.Repeat("$", 4<<20),
		"uses of a long text": `declare const C = "` + strings.Repeat("x", 1<<20) + `";` + inFrame(strings.Repeat("yes = C < C;", 10_000)),
		"long texts": `declare const C = "` + strings.Repeat("x", 1<<20) + `";` +
			inFrame(series(`let s%[1]d = C + "%[1]d";`, 65)),
		"kinds of map": series("declare enum E%[1]d(A); fn f%[1]d(m: [E%[1]d: int]) { m[E%[1]d.A] += 1; }\n", 6000) + inFrame(""),
		"open blocks": inFrame("yes = " + nest("yes || yes && yes == (some(yes) else yes || yes && !(", "yes", "))", 160) +
			"; yes = " + nest("yes || yes && yes == (yes || yes && ", "yes", ")", 490) + ";"),
		"values that wait": "fn f(" + series("p%[1]d: int,", 1000) + ") -> int { return 0; }" +
			inFrame("n = "+nest("f("+strings.Repeat("n,", 999), "n", ")", 70)+";"),
	} {
		t.Run(name, func(t *testing.T) {
			_, diagnostics := Compile(lone(text))
			if report := diagnostics.String(); !strings.Contains(report, "error[E_LIMIT]") || len(report) > 1<<20 {
				t.Errorf("%.1000s", report)
			}
		})
	}
}

func TestWithinTheLimits(t *testing.T) {
	const many = 20_000
	for name, text := range map[string]string{
		"parentheses":          inFrame("n = " + nest("(n + ", "1", ")", 490) + ";"),
		"loops":                inFrame(nest("while yes && n > 0 { if n > 1 || yes { ", "n += 1;", "} else if yes { break; } }", 245)),
		"a chain":              inFrame("n = n" + strings.Repeat(" + n", 9000) + "; yes = yes" + strings.Repeat(" && yes", 9000) + ";"),
		"else if":              inFrame(series("if n == %d { n = %d; } else ", many) + "{ }"),
		"switch":               inFrame("switch n {" + series("%d: { n = %d; }", many) + "default: { } }"),
		"insertions":           inFrame(`let s = "` + strings.Repeat(`\{n} `, many) + `";`),
		"variables":            inFrame("let v0 = 0;" + series("let v%[2]d = v%[1]d + 1;", many)),
		"globals":              series("declare global g%d: int = g%d;", many) + "declare global g20000: int = 0;" + inFrame(""),
		"cases":                "declare enum E(" + series("C%[1]d,", many) + ");" + inFrame("let s = E.C19999 as str;"),
		"shared subtypes":      inFrame("let t0 = 1;" + series("let t%[2]d = [(t%[1]d, t%[1]d)];", 200) + "t200.reverse();"),
		"copies of a table":    "declare const C = [0; 100_000];" + inFrame("let a = ["+strings.Repeat("C.copy(),", many)+"];"),
		"waits":                inTask(series("if n > %d { Task.wait(%d); }", many)),
		"conditions that wait": inTask("let f = fn() { Task.wait(1); n };" + series("if f() == %d { n = %d; } else ", 5000) + "{ }"),
		"closures":             inFrame(series("yes = [%[1]d].any(fn(x) { x > n });", many)),
		"nested closures":      inFrame("n = " + nest("[n].map(fn(x) { x + ", "n", "})[0]", 100) + ";"),
		"calling initializers": series("declare global g%[1]d = f%[1]d(); fn f%[1]d() -> int { return g%[2]d; }", many) +
			"declare global g20000 = 0;" + inFrame(""),
		"variable items": inFrame("let a = [" + strings.Repeat("n,", 100_000) + "];"),
	} {
		t.Run(name, func(t *testing.T) { mustCompile(t, lone(text)) })
	}
}

// A literal's constants are data, so however long it is, the VM has next to no code to compile.
func TestALongLiteralIsData(t *testing.T) {
	for _, element := range []string{"%[1]d", "-%[1]d.5", `"s%[1]d"`, "[%d, %d]", `new Spot(%d, ["%d"])`, "(%d, some(%d))", `"k%d": %d`} {
		program := mustCompile(t, lone("declare struct Spot(x: int, tags: [str]);"+inFrame("let a = ["+series(element+",", 10_000)+"];")))
		if size := len(program.PBX.Functions[1].Code); size > 100 {
			t.Errorf("10,000 of %s take %d instructions", element, size)
		}
	}
}
