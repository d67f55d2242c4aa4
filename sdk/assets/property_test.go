package assets_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/assets"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/plugin"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

func randomCall(random *rand.Rand, frame int64) (string, []int64) {
	number := func(around int64) int64 {
		if random.IntN(10) == 0 {
			return []int64{-1, 0, math.MinInt64, math.MaxInt64, 1 << 32}[random.IntN(5)]
		}
		return around + random.Int64N(10)
	}
	switch name := []string{"load", "load", "status", "commit", "commit", "cancel", "unload", "resident",
		"size", "read", "preload"}[random.IntN(11)]; name {
	case "preload":
		return name, nil
	case "read":
		return name, []int64{number(0), number(0), random.Int64N(20)}
	case "status", "commit", "cancel":
		return name, []int64{number(frame - 6)}
	default:
		return name, []int64{number(0)}
	}
}

// One console keeps its plugin, and the other replaces it after every frame.
func TestAnyCallsGiveTheSameAnswersAcrossSwaps(t *testing.T) {
	path := writeFile(t, samplePack(t))
	seen := map[string]bool{}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		steady, swapped := start(t, path), start(t, path)
		for frame := range int64(40) {
			for range random.IntN(12) {
				name, args := randomCall(random, frame)
				want := steady.call(name, args...)
				swapped.expect(want, name, args...)
				var status string
				fmt.Sscan(want, &status)
				seen[status] = true
			}
			steady.tick()
			swapped.tick()
			for _, id := range []int64{broken, hero, jump, rock} {
				steady.expect(map[bool]string{false: "Ok 0", true: "Ok 1"}[steady.held[id]], "resident", id)
			}
			if !bytes.Equal(steady.checkpoint, swapped.checkpoint) {
				t.Fatalf("seed %d: the checkpoints differ after frame %d", seed, frame)
			}
			successor := start(t, path)
			successor.checkpoint, successor.held = swapped.checkpoint, swapped.held
			if _, err := successor.client.Do(&wire.Request{Op: wire.OpRestore, Data: swapped.checkpoint}); err != nil {
				t.Fatal(err)
			}
			swapped.close()
			swapped = successor
		}
		steady.close()
		swapped.close()
	}
	for status := assets.StatusOk; status < assets.StatusNoRoom; status++ {
		if !seen[status.String()] {
			t.Errorf("no call gave %s, so the test reaches too little", status)
		}
	}
}

func TestADamagedCheckpointIsRefusedOrHarmless(t *testing.T) {
	data := samplePack(t)
	reader, err := pack.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	store := assets.NewStore(&plugin.Session{}, reader)
	defer store.Close()
	store.Preload()
	for _, id := range []int64{cave, jump, town} {
		store.Load(id)
	}
	store.Cancel(2)
	good := bytes.Clone(store.Checkpoint())
	for length := 1; length < len(good); length++ {
		if store.Restore(good[:length]) == nil {
			t.Errorf("restored from the first %d bytes", length)
		}
	}
	for bit := range 8 * len(good) {
		damaged := bytes.Clone(good)
		damaged[bit/8] ^= 1 << (bit % 8)
		if store.Restore(damaged) != nil {
			continue
		}
		if !bytes.Equal(store.Checkpoint(), damaged) {
			t.Errorf("bit %d: accepted a checkpoint that it doesn't give back", bit)
		}
		store.Tick(0)
		for number := range int64(10) {
			store.Commit(number)
			store.Unload(number)
			store.Preload()
		}
	}
}
