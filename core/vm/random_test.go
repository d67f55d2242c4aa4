package vm

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "where the property tests start")
	rounds    = flag.Int("rounds", 1, "how many times longer the property tests run")
)

func TestRandomProgramsRunAsTheInterpreterSays(t *testing.T) {
	const frames = 2
	programs, finished, trapped := 200**rounds, 0, 0
	for round := range programs {
		seed, size := *firstSeed+uint64(round), 12
		if seed%20 == 0 {
			size = 150 // enough to be split
		}
		program := assemble(t, generateProgram(seed, size))
		if err := pbx.Verify(program); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		want, ok := interpret(program, frames)
		if !ok {
			continue
		}
		got := play(t, pbx.Encode(program), new(probe).config(), frames, seed%4 != 1)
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
		if finished++; want.code != "" {
			trapped++
		}
	}
	if finished < programs*3/4 || trapped < programs/50 || trapped > programs/2 {
		t.Errorf("of %d programs %d finished and %d Trapped: the generator tests too little", programs, finished, trapped)
	}
}
