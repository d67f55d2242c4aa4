package graph

import (
	"slices"
	"testing"
)

func TestCopyAgreesWithTheBuiltIn(t *testing.T) {
	sizes := []int{0, 1, 64 << 10, 64<<10 + 1, 200_000}
	for _, fromSize := range sizes {
		from := make([]int, fromSize)
		for i := range from {
			from[i] = i + 1
		}
		for _, toSize := range sizes {
			got, want := make([]int, toSize), make([]int, toSize)
			if Copy(got, from) != copy(want, from) || !slices.Equal(got, want) {
				t.Errorf("copying %d into %d differs", fromSize, toSize)
			}
		}
	}
}
