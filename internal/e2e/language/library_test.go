package language

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestMathIsCloseToGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	special := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 2, 3, -3, 1e-300, 700, math.Inf(1), math.Inf(-1), math.NaN()}
	spread := func(scale float64) func() float64 { return func() float64 { return (2*random.Float64() - 1) * scale } }
	for _, function := range []struct {
		call   string
		want   func(x, y float64) float64
		x, y   func() float64
		places float64 // the error allowed, in units of the last place, Go's own included
	}{
		{"sin(x)", func(x, _ float64) float64 { return math.Sin(x) }, spread(1000), spread(0), 3},
		{"cos(x)", func(x, _ float64) float64 { return math.Cos(x) }, spread(1000), spread(0), 3},
		{"tan(x)", func(x, _ float64) float64 { return math.Tan(x) }, spread(10), spread(0), 5},
		{"atan2(x, y)", math.Atan2, spread(100), spread(100), 3},
		{"asin(x)", func(x, _ float64) float64 { return math.Asin(x) }, spread(0.9), spread(0), 5},
		{"exp(x)", func(x, _ float64) float64 { return math.Exp(x) }, spread(700), spread(0), 2},
		{"log(x)", func(x, _ float64) float64 { return math.Log(x) }, func() float64 { return math.Exp(spread(30)()) }, spread(0), 2},
		{"pow(x, y)", math.Pow, func() float64 { return random.Float64() * 20 }, spread(4), 6},
		{"round(x)", func(x, _ float64) float64 { return math.Round(x) }, spread(10), spread(0), 0},
	} {
		var inputs [][2]float64
		for _, x := range special {
			for _, y := range special {
				// Go's Pow multiplies its error by the exponent.
				if math.Abs(y) != 700 {
					inputs = append(inputs, [2]float64{x, y})
				}
			}
		}
		for range 2000 {
			inputs = append(inputs, [2]float64{function.x(), function.y()})
		}
		var rows strings.Builder
		for _, input := range inputs {
			fmt.Fprintf(&rows, "(%#x, %#x),", math.Float64bits(input[0]), math.Float64bits(input[1]))
		}
		printed := output(t, `import { Math } from @core:math;
			[Frame] fn frame() { for row in [`+rows.String()+`] {
				let (a, b) = row; let x = Math.from_bits(a); let y = Math.from_bits(b);
				Log.print(Math.`+function.call+` as str);
			} }`)
		for i, input := range inputs {
			got, err := strconv.ParseFloat(printed[i], 64)
			want := function.want(input[0], input[1])
			unit := math.Nextafter(math.Abs(want), math.Inf(1)) - math.Abs(want)
			if err != nil || !(got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= function.places*unit) {
				t.Errorf("%s with %v is %s, want %v", function.call, input, printed[i], want)
			}
		}
	}
}

func TestSortIsStableAtEveryLength(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var rows strings.Builder
	var want []string
	for _, length := range []int{0, 1, 2, 11, 12, 13, 24, 25, 26, 49, 100, 1000} {
		// The last three digits number the elements, and the order ignores them.
		numbers := make([]int, length)
		for i := range numbers {
			numbers[i] = random.IntN(length/3+1)*1000 + (length - 1 - i)
		}
		rows.WriteString(strings.ReplaceAll(fmt.Sprint(numbers), " ", ",") + ",")
		slices.SortStableFunc(numbers, func(a, b int) int { return cmp.Compare(a/1000, b/1000) })
		want = append(want, fmt.Sprint(numbers), fmt.Sprint(slices.Sorted(slices.Values(numbers))))
	}
	got := output(t, `
		fn before(a: int, b: int) -> bool { return a / 1000 < b / 1000; }
		fn show(numbers: [int]) {
			let pieces: [str] = [];
			for n in numbers { pieces.push(n as str); }
			Log.print("[" + pieces.join(" ") + "]");
		}
		[Frame] fn frame() { for numbers in [`+rows.String()+`] { numbers.sort(before); show(numbers); numbers.sort(); show(numbers); } }`)
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestMapsAgreeWithAModel(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var steps strings.Builder
	var order []int64
	var want []string
	values := map[int64]int{}
	for step := range 20_000 {
		// Phases of mostly adding and mostly removing make the table grow and shrink.
		key, removes := (random.Int64N(600)-100)<<(random.IntN(2)*32), random.IntN(10) < step/2500%2*9+1
		fmt.Fprintf(&steps, "(%d, %t),", key, removes)
		_, had := values[key]
		if removes {
			delete(values, key)
			order = slices.DeleteFunc(order, func(other int64) bool { return other == key })
		} else if values[key] = step; !had {
			order = append(order, key)
		}
		if step%250 == 0 {
			line := strconv.Itoa(len(order))
			for _, key := range order {
				line += fmt.Sprintf(" %d=%d", key, values[key])
			}
			want = append(want, line)
		}
	}
	for _, keyType := range []string{"int", "str"} {
		got := output(t, `
			declare const STEPS: [(key: int, removes: bool)] = [`+steps.String()+`];
			[Frame] fn frame() {
				let table: [`+keyType+`: int] = [:];
				for step from 0 until STEPS.len() {
					let key = STEPS[step].key as `+keyType+`;
					if STEPS[step].removes { assert(table.has(key) == table.remove(key), "remove"); } else { table[key] = step; }
					if step % 250 != 0 { continue; }
					let line = table.len() as str;
					for each in table.keys() { line += " \{each}=\{table[each]}"; }
					Log.print(line);
				}
			}`)
		if !slices.Equal(got, want) {
			t.Errorf("a map with %s keys differs from the model", keyType)
		}
	}
}

// The library does short text itself and leaves long text to the VM, so the lengths here straddle the change.
func TestTextAgreesWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	word := func(letters string, longest int) string {
		text := make([]byte, random.IntN(longest+1))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	var rows strings.Builder
	var want []string
	for range 1500 {
		text, part, digits := word("ab", 200), word("ab", 4), word("-+ 0", 1)+word("0123456789", 20)
		other, from, n := text[:random.IntN(len(text)+1)]+part, random.IntN(len(text)+1), random.Int64()>>random.IntN(64)-5
		fmt.Fprintf(&rows, "(%q, %q, %q, %q, %d, %d),", text, part, other, digits, from, n)
		found := strings.Index(text[from:], part)
		if found >= 0 {
			found += from
		}
		parsed, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			parsed = -1
		}
		want = append(want, fmt.Sprintln(found, text < other, text >= other, parsed, n,
			strings.Repeat(part, from%12), strings.Join(strings.Split(text, "a"+part), part+"|")))
	}
	got := output(t, `[Frame] fn frame() { for row in [`+rows.String()+`] {
		let (text, part, other, digits, from, n) = row;
		Log.print("\{text.find(part, from) else -1} \{text < other} \{text >= other} `+
		`\{digits.to_int() else -1} \{n} \{part.repeat(from % 12)} \{text.split("a" + part).join(part + "|")}\n");
	} }`)
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("row %d: got %q, want %q", i, got[i], want[i])
		}
	}
}
