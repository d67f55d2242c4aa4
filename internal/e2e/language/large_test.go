package language

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// numbered repeats a piece of text, with each number below count in place of #.
func numbered(count int, piece string) string {
	var text strings.Builder
	for number := range count {
		text.WriteString(strings.ReplaceAll(piece, "#", fmt.Sprint(number)) + "\n")
	}
	return text.String()
}

// Each of these has thousands of variables that thousands of branches change, and leaves their number in n.
func TestWhatCompilesBoots(t *testing.T) {
	const size = 2000
	each := func(piece string) string { return numbered(size, piece) }
	ints, sum, loop := each("let v# = 0;"), each("n += v#;"), fmt.Sprintf("for i from 0 until %d {", size)
	for name, code := range map[string]string{
		"continue": ints + loop + each("if i == # { v# += 1; continue; }") + "}" + sum,
		"break":    ints + loop + each("v# = 1; if i > # { break; }") + "}" + sum,
		"else if":  ints + loop + each("if i == # { v# += 1; } else") + "{ } }" + sum,
		"switch":   ints + loop + "switch i {" + each("#: { v# += 1; }") + "default: { } } }" + sum,
		"strings":  each(`let v# = "";`) + loop + each(`if i == # { v# = "\{i % 10}"; continue; }`) + "}" + each("n += v#.len();"),
		"floats":   each("let v# = 0.5;") + loop + each("if i == # { v# += 0.5; continue; }") + "}" + each("n += v# as int;"),
	} {
		got := output(t, "[Frame] fn frame() { let n = 0;"+code+`Log.print("\{n}"); }`)
		if !slices.Equal(got, []string{fmt.Sprint(size)}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
