package assets

import (
	"slices"

	"github.com/prometeu-go/prometeu/sdk/cart/pack"
)

// Renumber turns the checkpoint of a pack with some number of assets into one for another build's. In that nothing is resident
// yet, and it gives the assets that were committed. renumber gives an asset's new id, or 0 if it is gone, which forgets its loads.
func Renumber(checkpoint []byte, count int64, next *pack.Reader, renumber func(int64) int64) (renumbered []byte, committed []int64, err error) {
	if len(checkpoint) == 0 {
		return nil, nil, nil
	}
	var saved savedState
	if err := saved.decode(checkpoint, max(count, 0)); err != nil {
		return nil, nil, err
	}
	for id := int64(1); id <= count; id++ {
		if saved.committed[(id-1)/8]>>((id-1)%8)&1 != 0 && renumber(id) != 0 {
			committed = append(committed, renumber(id))
		}
	}
	for i := range saved.open {
		saved.open[i].asset = renumber(saved.open[i].asset)
	}
	saved.open = slices.DeleteFunc(saved.open, func(each load) bool { return each.asset == 0 })
	store := Store{pack: next, residency: newResidency(next), loads: saved.loads}
	return store.Checkpoint(), committed, nil
}
