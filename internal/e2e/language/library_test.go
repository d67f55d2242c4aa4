package language

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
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

func TestDecimalsAgreeWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	var rows strings.Builder
	var want []string
	for range 3000 {
		x := pick(&generator{Rand: random}, float64(random.IntN(4000))/16, random.Float64()*math.Pow(10, float64(random.IntN(36)-18)))
		rows.WriteString(floatLiteral(x) + ",")
		want = append(want, fmt.Sprintf("%.0f %.1f %09.3f %.17f", x, x, x, x))
	}
	got := output(t, `[Frame] fn frame() { for x in [`+rows.String()+`] { Log.print("\{x:.0} \{x:.1} \{x:09.3} \{x:.17}"); } }`)
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("got %s, want %s", got[i], want[i])
		}
	}
}

func TestTheFontsLettersChangeCaseAsInGo(t *testing.T) {
	var letters string
	for _, heading := range regexp.MustCompile(`\b[0-9A-F]{4}\b`).FindAllString(readFile(t, "../../../sdk/gfx/font.txt"), -1) {
		if code, _ := strconv.ParseInt(heading, 16, 32); unicode.IsLetter(rune(code)) {
			letters += string(rune(code))
		}
	}
	got := output(t, `[Frame] fn frame() { Log.print("`+letters+`".upper()); Log.print("`+letters+`".lower()); }`)
	if want := []string{strings.ToUpper(letters), strings.ToLower(letters)}; len(letters) < 500 || !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// Go escapes other characters than the library does, so each reads what the other wrote.
func TestJSONAgreesWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	letters := []rune("a\"\\/\n\t\b\x01<é€😀\u2028")
	want := map[string][]float64{}
	for range 300 {
		key := make([]rune, random.IntN(8))
		for i := range key {
			key[i] = letters[random.IntN(len(letters))]
		}
		want[string(key)] = []float64{random.NormFloat64() * math.Pow(10, float64(random.IntN(600)-300)), float64(random.IntN(9))}
	}
	text, _ := json.MarshalIndent(want, "", "\t")
	literal := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(string(text))
	printed := output(t, `import { Json } from @core:json; [Frame] fn frame() {
		Log.print(Json.encode(handle Json.decode<[str: [float]]>("`+literal+`") { default -> { return; } })); }`)
	var got map[string][]float64
	if err := json.Unmarshal([]byte(strings.Join(printed, "")), &got); err != nil || !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("%v: %.2000s", err, printed)
	}
}

// The model relaxes every cell until nothing changes.
func TestPathsAreCheapest(t *testing.T) {
	const side, far = 8, 1 << 40
	random := rand.New(rand.NewPCG(15, 16))
	var rows strings.Builder
	var want []string
	for range 200 {
		costs, spent := make([]int, side*side), slices.Repeat([]int{far}, side*side)
		for i := range costs {
			costs[i] = random.IntN(6)
		}
		spent[0] = 0
		for step := range side * side * side * side * 4 {
			from, way := step/4%(side*side), [][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}[step%4]
			if x, y := from%side+way[0], from/side+way[1]; min(x, y) >= 0 && max(x, y) < side && costs[y*side+x] > 0 {
				spent[y*side+x] = min(spent[y*side+x], spent[from]+costs[y*side+x])
			}
		}
		rows.WriteString(strings.ReplaceAll(fmt.Sprint(costs), " ", ",") + ",")
		want = append(want, strconv.Itoa(spent[side*side-1]%far))
	}
	got := output(t, `import { Paths } from @core:paths; [Frame] fn frame() { for costs in [`+rows.String()+`] {
		let path = Paths.find(8, 8, (0, 0), (7, 7), fn(x, y) { costs[y * 8 + x] }) else [(0, 0)];
		Log.print("\{path.map(fn(cell) { costs[cell.y * 8 + cell.x] }).sum() - costs[0]}"); } }`)
	if !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}
