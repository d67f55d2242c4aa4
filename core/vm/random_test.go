package vm

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/core/vm/internal/heap"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "where the property tests start")
	rounds    = flag.Int("rounds", 1, "how many times longer the property tests run")
)

func TestRandomProgramsRunAsTheInterpreterSays(t *testing.T) {
	const frames = 2
	programs, finished, trapped := 300**rounds, 0, 0
	for round := range programs {
		seed, size := *firstSeed+uint64(round), 12
		if seed%20 == 0 {
			size = 150 // enough to be split
		}
		program := assemble(t, generateProgram(seed, size))
		if seed%3 == 2 {
			crowd(program, int(seed/3%4)*2)
		}
		if err := pbx.Verify(program); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		want, ok := interpret(program, frames)
		if !ok {
			continue
		}
		for _, stress := range [][]heap.Stress{{heap.AtOnce, heap.InSteps}, {heap.Relaxed}, {heap.AtOnce}, {heap.AtOnce}}[seed%4] {
			requireSame(t, seed, play(t, pbx.Encode(program), new(probe).config(), frames, stress), want)
		}
		if finished++; want.code != "" {
			trapped++
		}
	}
	t.Logf("%d finished, of which %d Trapped", finished, trapped)
	if finished < programs*3/4 || trapped < programs/20 || trapped > programs/2 {
		t.Errorf("of %d programs %d finished and %d Trapped: the generator tests too little", programs, finished, trapped)
	}
}

func requireSame(t *testing.T, seed uint64, got, want outcome) {
	t.Helper()
	if got.code != want.code || !slices.Equal(got.stack, want.stack) {
		t.Fatalf("seed %d ends with %q at %v (%s), want %q at %v", seed, got.code, got.stack, got.message, want.code, want.stack)
	}
	if !slices.Equal(got.output, want.output) {
		same := 0
		for same < min(len(got.output), len(want.output)) && got.output[same] == want.output[same] {
			same++
		}
		t.Fatalf("seed %d: after %d lines it prints %.200s, want %.200s", seed, same, fmt.Sprintf("%q", got.output[same:]), fmt.Sprintf("%q", want.output[same:]))
	}
}

// crowd gives each function so many live locals that it must spill. The more loops they are read in, the more of its own go.
func crowd(program *pbx.Program, loops int) {
	for index := range program.Functions {
		function := &program.Functions[index]
		reads := slices.Repeat([]pbx.Instruction{{Op: pbx.OpLoop}}, loops)
		for range 300 {
			reads = append(reads, pbx.Instruction{Op: pbx.OpLocalGet, A: int64(function.LocalCount())}, pbx.Instruction{Op: pbx.OpDrop})
			function.Locals = append(function.Locals, pbx.Int)
		}
		function.Code = slices.Concat(reads, slices.Repeat([]pbx.Instruction{{Op: pbx.OpEnd}}, loops), function.Code)
	}
}

// mutate changes one thing in a program. Most changes copy a neighbor, since those are the ones that may verify.
func mutate(program *pbx.Program, random *rand.Rand) {
	function := &program.Functions[random.IntN(len(program.Functions))]
	if len(function.Code) == 0 {
		return
	}
	at := random.IntN(len(function.Code))
	in, other := &function.Code[at], function.Code[random.IntN(len(function.Code))]
	switch random.IntN(9) {
	case 0:
		*in = other
	case 1:
		in.A = other.A
	case 2:
		in.A += random.Int64N(3) - 1
	case 3:
		in.A ^= 1 << random.IntN(64)
	case 4:
		in.B += random.Int32N(3) - 1
	case 5:
		in.Op += pbx.Op(random.IntN(5) - 2)
	case 6:
		function.Code = slices.Delete(function.Code, at, min(at+1+random.IntN(6), len(function.Code)))
	case 7:
		function.Code = slices.Insert(function.Code, at, other)
	default:
		function.Hidden = !function.Hidden
	}
}

// mutant keeps each change that leaves a program verifiable, and then damages its bytes now and then.
func mutant(t testing.TB, seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 2))
	encoded := pbx.Encode(assemble(t, generateProgram(seed, 8)))
	for range 60 {
		program, err := pbx.Decode(encoded)
		if err != nil {
			t.Fatal(err)
		}
		if mutate(program, random); pbx.Verify(program) == nil {
			encoded = pbx.Encode(program)
		}
	}
	for random.IntN(4) == 0 {
		encoded[random.IntN(len(encoded))] ^= 1 << random.IntN(8)
	}
	return encoded
}

// playAnything fails the test if a program gives a Panic.
func playAnything(t testing.TB, encoded []byte) fault.Code {
	config := (&probe{deaf: true}).config()
	config.Budget = 200_000
	got := play(t, encoded, config, 2, heap.AtOnce)
	if got.code != "" && got.code.Class() != fault.Trap {
		t.Fatalf("%s: %s", got.code, got.message)
	}
	return got.code
}

func TestNoMutantCausesAPanic(t *testing.T) {
	endings := map[fault.Code]int{}
	for round := range 150 * *rounds {
		seed := *firstSeed + uint64(round)
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { endings[playAnything(t, mutant(t, seed))]++ })
	}
	if endings[""] < 30 || endings[fault.BadBytecode] == 0 || endings[fault.OutOfBounds] == 0 {
		t.Errorf("the mutants test too little: %v", endings)
	}
}

func FuzzLoadAndRun(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(mutant(f, seed))
	}
	f.Fuzz(func(t *testing.T, encoded []byte) { playAnything(t, encoded) })
}
