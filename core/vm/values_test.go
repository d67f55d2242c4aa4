package vm

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// builtinImports declares every built-in intrinsic.
func builtinImports() string {
	var text strings.Builder
	program := &pbx.Program{}
	for _, builtin := range pbx.Builtins {
		signature, _ := pbx.BuiltinSignature(builtin.Name)
		fmt.Fprintf(&text, "intrinsic $%s %s -> %s\n", builtin.Name, program.TypeNames(signature.Params), program.TypeNames(signature.Results))
	}
	return strings.ReplaceAll(text.String(), ",", "")
}

func TestIntrinsics(t *testing.T) {
	// In these, !name calls an intrinsic. Each leaves a str.
	const number, float, parsed = " !int.to_str", " !float.to_str", " !int.to_str local.set 1 bool.to_int !int.to_str str \":\" local.get 1 str.concat 3"
	const buffer = `str "abcdef" !str.to_bytes local.set 0 local.get 0 `
	const contents = " local.get 0 int 0 local.get 0 bytes.len !bytes.to_str"
	long := strings.Repeat("0123456789", 40)
	cases := map[string]string{
		"float 2.25 !float.sqrt" + float:                                                                      "1.5",
		"float -1.0 !float.sqrt !float.to_bits" + number:                                                      strconv.Itoa(pbx.CanonicalNaN),
		"int -1 !float.from_bits !float.to_bits" + number:                                                     strconv.Itoa(pbx.CanonicalNaN),
		"int 4611686018427387904 !float.from_bits" + float:                                                    "2.0",
		"float -1.5 !float.floor" + float:                                                                     "-2.0",
		"float -1.5 !float.ceil" + float:                                                                      "-1.0",
		"float -0.5 !float.trunc" + float:                                                                     "-0.0",
		"float -inf !float.abs" + float:                                                                       "inf",
		"float -7.5 float 2.0 !float.rem" + float:                                                             "-1.5",
		"float 1.0 float 0.0 !float.rem" + float:                                                              "nan",
		`str "ab" str "b" !str.compare` + number:                                                              "-1",
		`str "é" str "z" !str.compare` + number:                                                               "1",
		`str "banana" str "an" int 2 !str.find` + number:                                                      "3",
		`str "banana" str "x" int 0 !str.find` + number:                                                       "-1",
		`str "banana" str "" int 6 !str.find` + number:                                                        "6",
		`str "-42" !str.to_int` + parsed:                                                                      "1:-42",
		`str "1_0" !str.to_int` + parsed:                                                                      "0:0",
		`str "9223372036854775808" !str.to_int` + parsed:                                                      "0:0",
		`str "2.5e1" !str.to_float float.to_int` + parsed:                                                     "1:25",
		`str "nan" !str.to_float float.to_int` + parsed:                                                       "0:0",
		`str "0x1p4" !str.to_float float.to_int` + parsed:                                                     "0:0",
		`str "1e999" !str.to_float float.to_int` + parsed:                                                     "0:0",
		buffer + "int 1 local.get 0 int 0 int 4 !bytes.copy" + contents:                                       "aabcdf",
		buffer + `int 4 str "xyz" int 1 int 2 !bytes.copy_str` + contents:                                     "abcdyz",
		buffer + "int 1 int 4 int 298 !bytes.fill" + contents:                                                 "a***ef",
		`int 400 bytes.new dup local.set 0 int 0 str "` + long + `" int 0 int 400 !bytes.copy_str` + contents: long,
		// Equal strings have one hash, whichever way they were made, and whether or not it is cached.
		`str "nine char" !str.hash str "a nine char!" int 2 int 11 !str.slice dup !str.hash drop !str.hash int.sub` + number: "0",
		`str "123" !str.hash int 123 !int.to_str !str.hash int.sub` + number:                                                 "0",
	}
	for _, value := range []int64{0, 7, 10, 99_999_999, 100_000_000, -1, math.MinInt64} {
		cases[fmt.Sprint("int ", value, number)] = fmt.Sprint(value)
	}
	haystack := "aab" + strings.Repeat("ab\x01`", 45) + "abcdefghi"
	for _, needle := range []string{"a", "`", "i", "ia", "ab\x01", "abcdefgh", "abcdefghi", "x"} {
		for _, from := range []int{0, 1, 40, len(haystack) - 9, len(haystack) - 1, len(haystack)} {
			want := strings.Index(haystack[from:], needle)
			if want >= 0 {
				want += from
			}
			cases[fmt.Sprintf("str %q str %q int %d !str.find", haystack, needle, from)+number] = fmt.Sprint(want)
		}
	}
	for length := range 20 {
		cases[fmt.Sprintf(`str %q int 3 int %d !str.slice dup str.concat 2`, long, 3+length)] = strings.Repeat(long[3:3+length], 2)
	}
	for code, want := range cases {
		text := builtinImports() + eachFrame("bytes str", strings.ReplaceAll(code, " !", " call_intrinsic $")+" call_host $text")
		if got := playText(t, text); !slices.Equal(got.output, []string{"text(" + want + ")"}) {
			t.Errorf("%.200s\ngot %+v, want %s", code, got, want)
		}
	}
}

// In a loop, an int goes straight into the text around it, and short texts are compared in line.
func TestInterpolationInALoop(t *testing.T) {
	numbers := []int64{math.MinInt64, math.MaxInt64}
	for power := int64(1); power <= 1e10; power *= 10 {
		numbers = append(numbers, power-1, power, 1-power, -power, 9_876_543_210%power, -1_234_567_890%power)
	}
	for _, around := range []string{"", ",", "8 bytes.", "exactly sixteen.", "one that takes three words", strings.Repeat("long", 10)} {
		var want []string
		for _, number := range numbers {
			want = append(want, fmt.Sprintf("text(%d%s%d%s)", number, around, number, around), "number(1)", "number(0)")
		}
		const number = "data.get $numbers local.get 0 array.get $ints call_intrinsic $int.to_str"
		got := playText(t, builtinImports()+"type $ints array (int)\ndata $numbers $ints { "+strings.Trim(fmt.Sprint(numbers), "[]")+" }"+
			eachFrame("int str", fmt.Sprintf(`data.get $numbers for_index 0 $ints
				str %[2]q str "" str.concat 2 local.set 1
				%[1]s str %[2]q %[1]s local.get 1 str.concat 4 call_host $text
				local.get 1 str %[2]q str.eq bool.to_int call_host $number
				local.get 1 str "a" str.concat 2 local.get 1 str "b" str.concat 2 str.eq bool.to_int call_host $number end`, number, around)))
		if !slices.Equal(got.output, want) {
			t.Errorf("around %q: got %+v, want %q", around, got, want)
		}
	}
}

func TestHashesSpread(t *testing.T) {
	const count, buckets = 4096, 256
	got := playText(t, builtinImports()+eachFrame("int", fmt.Sprintf(`int 0 int %d int 1 for 0
		str "enemy number " local.get 0 call_intrinsic $int.to_str str.concat 2 call_intrinsic $str.hash int %d int.and call_host $number end`, count, buckets-1)))
	filled := map[string]int{}
	for _, line := range got.output {
		if filled[line]++; filled[line] > 3*count/buckets {
			t.Fatalf("%s is crowded", line)
		}
	}
	if len(filled) != buckets {
		t.Errorf("%d buckets of %d are used", len(filled), buckets)
	}
}

// The translator divides by a constant in several ways, by what it knows of the dividend's range.
func TestDivisionByConstants(t *testing.T) {
	dividends := []int64{0, 1, -1, 6, -6, 7, -7, 999, -1000, 1<<31 - 2, 1<<31 - 1, 1 << 31, 2 - 1<<31, 1 - 1<<31, -1 << 31, math.MaxInt64, math.MinInt64}
	narrowings := []struct {
		code  string
		apply func(int64) int64
	}{
		{"", func(x int64) int64 { return x }},
		{"int 2147483647 int.and", func(x int64) int64 { return x & (1<<31 - 1) }},
		{"int 2147483648 int.rem", func(x int64) int64 { return x % (1 << 31) }},
		{"int 1 int.shr_u", func(x int64) int64 { return int64(uint64(x) >> 1) }},
	}
	var code strings.Builder
	var want []string
	for _, divisor := range []int64{1, 2, 3, 7, 10, 641, 1 << 30, 1<<30 + 1, 1<<31 - 1, 1 << 31, 1<<31 + 1, 1 << 62, math.MaxInt64, -1, -2, -7, math.MinInt64} {
		for _, narrowing := range narrowings {
			fmt.Fprintf(&code, `data.get $dividends for_index 0 $ints data.get $dividends local.get 0 array.get $ints %s
				dup int %d int.div call_host $number int %[2]d int.rem call_host $number end `, narrowing.code, divisor)
			for _, dividend := range dividends {
				x := narrowing.apply(dividend)
				want = append(want, fmt.Sprintf("number(%d)", x/divisor), fmt.Sprintf("number(%d)", x%divisor))
			}
		}
	}
	got := playText(t, "type $ints array (int) data $dividends $ints { "+strings.Trim(fmt.Sprint(dividends), "[]")+" }"+eachFrame("int", code.String()))
	if !slices.Equal(got.output, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestCountedLoopsNeverWrap(t *testing.T) {
	const highest, lowest = math.MaxInt64, math.MinInt64
	for _, test := range []struct {
		bounds [3]int64
		want   []int64
	}{
		{[3]int64{highest - 2, highest, 1}, []int64{highest - 2, highest - 1}},
		{[3]int64{highest - 3, highest, 2}, []int64{highest - 3, highest - 1}},
		{[3]int64{lowest, highest, highest}, []int64{lowest, -1, highest - 1}},
		{[3]int64{highest, lowest, lowest}, []int64{highest, -1}},
		{[3]int64{lowest + 1, lowest, -5}, []int64{lowest + 1}},
		{[3]int64{5, 0, -2}, []int64{5, 3, 1}},
		{[3]int64{5, 5, 1}, nil},
		{[3]int64{0, 5, -1}, nil},
	} {
		var want []string
		for _, value := range test.want {
			want = append(want, fmt.Sprintf("number(%d)", value))
		}
		for _, veil := range []string{"", " global.get $zero int.add"} {
			bounds := fmt.Sprintf("int %d%s int %d%[2]s int %[4]d%[2]s", test.bounds[0], veil, test.bounds[1], test.bounds[2])
			if got := playText(t, "global $zero int "+eachFrame("int", bounds+" for 0 local.get 0 call_host $number end")); !slices.Equal(got.output, want) {
				t.Errorf("%s: got %+v", bounds, got)
			}
		}
	}
}
