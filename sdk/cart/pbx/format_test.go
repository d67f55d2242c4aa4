package pbx

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func sample(t testing.TB) *Program {
	t.Helper()
	text, err := os.ReadFile("testdata/sample.pbxs")
	if err != nil {
		t.Fatal(err)
	}
	return mustAssemble(t, string(text))
}

func mustAssemble(t testing.TB, text string) *Program {
	t.Helper()
	program, err := Assemble(text)
	if err != nil {
		t.Fatalf("%v, in\n%s", err, text)
	}
	return program
}

// checkRoundTrips holds for whatever Decode accepts, verifiable or not.
func checkRoundTrips(t testing.TB, program *Program) {
	t.Helper()
	if decoded, err := Decode(Encode(program)); err != nil || !reflect.DeepEqual(decoded, program) {
		t.Fatalf("the binary form reads back as %+v (%v), not %+v", decoded, err, program)
	}
	if text := Disassemble(program); !reflect.DeepEqual(mustAssemble(t, text), program) {
		t.Fatalf("this text reads back as another program than %+v:\n%s", program, text)
	}
}

func TestSampleMeansWhatItSays(t *testing.T) {
	program := sample(t)
	if err := Verify(program); err != nil {
		t.Fatal(err)
	}
	checkRoundTrips(t, program)
	wantData := []Data{
		{Declared(1), []int64{2, FloatBits(0.1), 1, 1, FloatBits(math.Inf(-1)), 0}},
		{Declared(2), []int64{0, NullValue}},
	}
	if !reflect.DeepEqual(program.Data, wantData) || !reflect.DeepEqual(program.Strings, []string{"listed", "listed", "é\n", "no"}) {
		t.Errorf("data %v, strings %q", program.Data, program.Strings)
	}
	if got, want := program.Functions[1].Code[1], (Instruction{OpForIndex, 7, 2, int32(Declared(2))}); got != want {
		t.Errorf("for_index is %+v, want %+v", got, want)
	}
	text := Disassemble(program)
	for _, want := range []string{`export "act" $act`, "func $entry () -> () hidden",
		`global $the_ball "the ball" $Ball`, "trap EXPLICIT @3"} {
		if !strings.Contains(text, want) {
			t.Errorf("the text lacks %q:\n%s", want, text)
		}
	}
}

// The binary form is stored in cartridges, so a change here needs a new Version.
func TestBinaryFormIsStable(t *testing.T) {
	got := Encode(mustAssemble(t, `pbx 1 func $f () -> () file "a" { int -2 @5 array.get_slot int 1 str.concat 2 FRAME_RET }`))
	want := "PBX\x00\x02" + "\x00\x00\x00\x00\x00\x00\x00" + "\x02\x02f\x02a\x00\x00\x00\x00\x08" +
		"\x81\x0a\x03" + "\x4d\x02\x02" + "\x5c\x04" + "\x17" + "\x00"
	if string(got) != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEveryOperationHasItsOwnName(t *testing.T) {
	function := Function{Name: "all"}
	for op := OpInt; op < opCount; op++ {
		function.Code = append(function.Code, Instruction{Op: op})
	}
	checkRoundTrips(t, &Program{Functions: []Function{function}})
}

func TestTextAsEditorsSaveIt(t *testing.T) {
	want := sample(t)
	got := mustAssemble(t, "\uFEFF"+strings.ReplaceAll(Disassemble(want), "\n", "\r\n"))
	if !reflect.DeepEqual(got, want) {
		t.Error("a BOM and CRLF change the program")
	}
}

func TestSyntaxErrorsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     `line 1: expected "pbx", found the end of the text`,
		"pbx 3":                                "line 1: this is PBX version 3",
		"pbx 1\n\nfunction":                    `line 3: expected type, string,`,
		"pbx 1\nglobal $a int\nglobal $a int":  `line 3: "$a" is declared twice`,
		"pbx 1\nglobal $a $Missing":            `line 2: "$Missing" is not declared`,
		"pbx 1\nglobal $a integer":             `line 2: expected a type, found "integer"`,
		"pbx 1\nstring \"open\n":               "line 2: a string is not closed",
		"pbx 1\nfunc $f () -> () {\njump 1\n}": `line 3: expected an operation, found "jump"`,
		"pbx 1\nfunc $f () -> () {\nint 1.5 }": `line 3: expected a number of at most 64 bits, found "1.5"`,
		"pbx 1\nfunc $f () -> () {\nRET":       `expected "}", found the end of the text`,
	} {
		if _, err := Assemble(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestDecodeRefusesWhatIsNotAProgram(t *testing.T) {
	whole := Encode(sample(t))
	for length := range whole {
		if _, err := Decode(whole[:length]); err == nil {
			t.Fatalf("the first %d of %d bytes were accepted", length, len(whole))
		}
	}
	for want, encoded := range map[string][]byte{
		"does not start as PBX": []byte("MZ"),
		"PBX version 3":         []byte("PBX\x00\x06"),
		"runs past the end":     []byte("PBX\x00\x02\xfe\xff\xff\xff\x0f"),
		"after the last table":  append(bytes.Clone(whole), 0),
		"limit of 64 MiB":       make([]byte, MaxSize+1),
	} {
		if _, err := Decode(encoded); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func readAnything(t testing.TB, encoded []byte) (decoded, verified bool) {
	program, err := Decode(encoded)
	if err != nil {
		return false, false
	}
	checkRoundTrips(t, program)
	return true, Verify(program) == nil
}

func TestDamagedProgramsAreReadOrRefused(t *testing.T) {
	whole, random := Encode(sample(t)), rand.New(rand.NewPCG(1, 1))
	outcomes := map[[2]bool]int{}
	for range 5000 {
		damaged := bytes.Clone(whole)
		for range 1 + random.IntN(3) {
			damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
		}
		decoded, verified := readAnything(t, damaged)
		outcomes[[2]bool{decoded, verified}]++
	}
	if len(outcomes) != 3 {
		t.Errorf("the damage should be sometimes unreadable, sometimes unverifiable and sometimes harmless: %v", outcomes)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Encode(sample(f)))
	f.Fuzz(func(t *testing.T, encoded []byte) { readAnything(t, encoded) })
}

func FuzzAssemble(f *testing.F) {
	f.Add(Disassemble(sample(f)))
	f.Fuzz(func(t *testing.T, text string) {
		if program, err := Assemble(text); err == nil {
			_ = Verify(program)
			readAnything(t, Encode(program))
		}
	})
}

func TestFormatFloat(t *testing.T) {
	for want, value := range map[string]float64{
		"0.0": 0, "-0.0": math.Copysign(0, -1), "1.0": 1, "0.1": 0.1, "0.00001": 1e-5, "1.5e-7": 1.5e-7, "1e16": 1e16,
		"1000000000000000.0": 1e15, "-1e100": -1e100, "5e-324": 5e-324, "inf": math.Inf(1), "-inf": math.Inf(-1), "nan": math.NaN(),
	} {
		if got := FormatFloat(value); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	random := rand.New(rand.NewPCG(2, 2))
	for range 10_000 {
		value := math.Float64frombits(random.Uint64())
		if back, err := strconv.ParseFloat(FormatFloat(value), 64); err != nil || FloatBits(back) != FloatBits(value) {
			t.Fatalf("%s reads back as %v, not %v", FormatFloat(value), back, value)
		}
	}
}

func TestTheManualListsEveryOperationAndIntrinsic(t *testing.T) {
	page, err := os.ReadFile("../../../docs/bytecode.md")
	if err != nil {
		t.Fatal(err)
	}
	listed := map[string]Op{}
	for _, row := range regexp.MustCompile(`(?m)^\| (\d+)\S* \| ([^|]+)`).FindAllStringSubmatch(string(page), -1) {
		first, _ := strconv.Atoi(row[1])
		for offset, name := range strings.Fields(row[2]) {
			listed[strings.Trim(name, "`")] = Op(first + offset)
		}
	}
	for op := OpInt; op < opCount; op++ {
		if listed[op.String()] != op {
			t.Errorf("%s is listed with code %d, not %d", op, listed[op.String()], op)
		}
	}
	for _, builtin := range Builtins {
		if !bytes.Contains(page, []byte("`"+builtin.Name+"`")) {
			t.Errorf("%s is not listed", builtin.Name)
		}
	}
}
