package prometeu_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu"
	"github.com/prometeu-go/prometeu/core/state"
)

// The checksum is made right again, so that the damage reaches the values and the checkpoints.
func TestNoDamagedStateCausesAPanic(t *testing.T) {
	cartridge, err := prometeu.Build("examples/showcase")
	if err != nil {
		t.Fatal(err)
	}
	open := func() *prometeu.Console {
		console, err := prometeu.OpenCartridge(cartridge, prometeu.Options{Budget: 50_000_000})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { console.Close() })
		return console
	}
	console, random := open(), rand.New(rand.NewPCG(1, 1))
	for range 300 {
		_ = console.Step()
	}
	good, err := console.SaveState()
	if err != nil {
		t.Fatal(err)
	}
	loaded := 0
	for round := range 600 {
		saved, _ := state.Decode(slices.Clone(good))
		// The values end with the objects, and start with the header.
		part := [][]byte{saved.Values, saved.Values[len(saved.Values)-900:], saved.Domains["audio"].Checkpoint, saved.Domains["assets"].Checkpoint}[round%4]
		part[random.IntN(len(part))] = []byte{0, 1, 2, 5, 30, 127, 255}[random.IntN(7)]
		if console.LoadState(saved.Encode()) == nil {
			loaded++
		}
		err := errors.Join(console.Step(), console.Step())
		if _, isTrap := errors.AsType[*prometeu.Trap](err); isTrap {
			console = open()
		} else if err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
	}
	if loaded < 100 || loaded > 550 {
		t.Errorf("%d of the damaged states were loaded", loaded)
	}
}
