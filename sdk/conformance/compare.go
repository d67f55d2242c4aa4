package conformance

import (
	"bytes"
	"fmt"
	"math"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// compare holds a reply against the expected one, and gives nil if they agree.
// Both keep the contract. Checkpoints aren't compared: one is right if a plugin
// that is restored from it goes on rightly.
func compare(c *contract.Contract, request *wire.Request, expected, got *wire.Reply, tolerant bool) *Failure {
	differently := func(problem string) *Failure {
		return &Failure{Problem: problem, Expected: resultsText(c, request, expected), Got: resultsText(c, request, got)}
	}
	if (expected.Refusal == "") != (got.Refusal == "") {
		return differently("it must refuse what it can't do, and nothing else")
	}
	for i, want := range expected.Results {
		have := got.Results[i]
		if sameValue(want, have) {
			continue
		}
		if compareCapture := captureComparer(c, request, want, have); compareCapture != nil {
			if failure := compareCapture(want.Bytes, have.Bytes, tolerant); failure != nil {
				return failure
			}
			continue
		}
		call := &c.Calls[request.Call]
		return differently(fmt.Sprintf("the result %s of %s differs%s", call.Results[i].Name, call.Name, whereBytesDiffer(want, have)))
	}
	return compareEffects(c, expected.Effects, got.Effects)
}

// captureComparer gives the way to compare two results that are whole captures, or nil.
func captureComparer(c *contract.Contract, request *wire.Request, want, have wire.Value) func(expected,
	got []byte, tolerant bool) *Failure {
	switch {
	case !isTick(c, request) || len(want.Bytes) != len(have.Bytes):
		return nil
	case c.Domain == "gfx" && len(want.Bytes) == pixelCaptureSize:
		return comparePixels
	case c.Domain == "audio" && len(want.Bytes) == sampleCaptureSize:
		return compareSamples
	}
	return nil
}

func compareEffects(c *contract.Contract, expected, got []wire.Effect) *Failure {
	textAt := func(effects []wire.Effect, i int) string {
		if i >= len(effects) {
			return "no more effects"
		}
		return effectText(c, effects[i])
	}
	for i := range max(len(expected), len(got)) {
		if i >= len(expected) || i >= len(got) || !sameEffect(expected[i], got[i]) {
			return &Failure{Problem: fmt.Sprintf("effect %d of the reply differs", i+1), Expected: textAt(expected, i), Got: textAt(got, i)}
		}
	}
	return nil
}

func sameEffect(a, b wire.Effect) bool {
	if a.Name != b.Name {
		return false
	}
	for i := range a.Args {
		if !sameValue(a.Args[i], b.Args[i]) {
			return false
		}
	}
	return true
}

func sameValue(a, b wire.Value) bool {
	if a.Kind == wire.KindFloat && math.IsNaN(a.Float()) {
		return math.IsNaN(b.Float())
	}
	return a.Int == b.Int && bytes.Equal(a.Bytes, b.Bytes)
}

// whereBytesDiffer helps with values whose shortened texts may look alike.
func whereBytesDiffer(a, b wire.Value) string {
	if a.Kind < wire.KindStr {
		return ""
	}
	offset := 0
	for offset < min(len(a.Bytes), len(b.Bytes)) && a.Bytes[offset] == b.Bytes[offset] {
		offset++
	}
	return fmt.Sprintf(", from byte %d on", offset)
}
