package screen

import (
	"slices"
	"testing"

	"github.com/prometeu-go/prometeu/core/fault"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

func TestProblemLeavesTheCrashScreensKeysVisible(t *testing.T) {
	const keys = (gfx.Height - footer) * gfx.Width
	crash := Crash(fault.New(fault.DivZero, "division by zero"), false)
	if *WithProblem(crash, "") != *crash {
		t.Error("no problem changed the screen")
	}
	if shown := WithProblem(crash, "main.pbs:1:1: error"); *shown == *crash || !slices.Equal(shown[keys:], crash[keys:]) {
		t.Error("the problem is missing, or covers the keys")
	}
}
