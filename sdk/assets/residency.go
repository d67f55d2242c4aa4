package assets

import (
	"slices"

	"github.com/prometeu-go/prometeu/sdk/cart/pack"
)

// preloadStep is how many bytes make one reply of Preload long enough.
const preloadStep = 1 << 20

// residency counts the reasons for each asset to be resident: its own commit,
// and each committed map that draws from it. Both slices are indexed by id.
type residency struct {
	committed []bool
	holds     []int
	used      int64 // bytes
}

func newResidency(reader *pack.Reader) residency {
	return residency{committed: make([]bool, reader.Len()+1), holds: make([]int, reader.Len()+1)}
}

func (r *residency) isResident(id int64) bool { return r.holds[id] > 0 }

// Resident implements Calls.
func (s *Store) Resident(asset int64) (AssetStatus, bool) {
	if s.pack.Entry(asset) == nil {
		return StatusNotFound, false
	}
	return StatusOk, s.isResident(asset)
}

// Unload implements Calls.
func (s *Store) Unload(asset int64) AssetStatus {
	switch {
	case s.pack.Entry(asset) == nil:
		return StatusNotFound
	case !s.isResident(asset):
		return StatusBadState
	case !s.committed[asset]:
		return StatusOk
	}
	s.setCommitted(asset, false)
	for _, id := range s.absent(asset) {
		if domain := holderOf(s.pack.Entry(id)); domain != "" {
			s.effects.DropAsset(domain, id)
		}
	}
	return StatusOk
}

// Fetch implements Calls.
func (s *Store) Fetch(asset int64) AssetStatus {
	if s.pack.Entry(asset) == nil {
		return StatusNotFound
	}
	return s.admit(asset)
}

// Preload implements Calls.
func (s *Store) Preload() (AssetStatus, bool) {
	status := StatusOk
	for enough := s.used + preloadStep; s.preloaded < s.pack.Len() && s.used < enough && status == StatusOk; {
		s.preloaded++
		s.checkpoint = nil
		if s.pack.Entry(s.preloaded).Preload {
			status = s.admit(s.preloaded)
		}
	}
	return status, s.preloaded < s.pack.Len()
}

// admit makes an asset resident with all that it needs, or else changes nothing.
func (s *Store) admit(asset int64) AssetStatus {
	arriving := s.absent(asset)
	if !s.fits(arriving) {
		return StatusNoRoom
	}
	payloads := make([][]byte, len(arriving))
	for i, id := range arriving {
		var err error
		if entry := s.pack.Entry(id); holderOf(entry) != "" {
			payloads[i], err = s.pack.Payload(entry)
		} else {
			err = s.checker.awaitVerified(id)
		}
		if err != nil {
			return StatusCorrupt
		}
	}
	s.setCommitted(asset, true)
	for i, id := range arriving {
		if domain := holderOf(s.pack.Entry(id)); domain != "" {
			s.effects.PutAsset(domain, id, payloads[i])
		}
	}
	return StatusOk
}

func (s *Store) setCommitted(asset int64, committed bool) {
	if s.committed[asset] == committed {
		return
	}
	s.committed[asset], s.checkpoint = committed, nil
	change := -1
	if committed {
		change = 1
	}
	for _, id := range s.withNeeds(asset) {
		was := s.isResident(id)
		if s.holds[id] += change; s.isResident(id) != was {
			s.used += int64(change) * s.pack.Entry(id).Size
		}
	}
}

func (s *Store) withNeeds(asset int64) []int64 {
	return append([]int64{asset}, s.pack.Entry(asset).Needs...)
}

// absent lists which of an asset and its needs are not resident.
func (s *Store) absent(asset int64) []int64 {
	return slices.DeleteFunc(s.withNeeds(asset), s.isResident)
}

func (s *Store) fits(arriving []int64) bool {
	total := s.used
	for _, id := range arriving {
		total += s.pack.Entry(id).Size
	}
	return total <= pack.MaxResident
}

// holderOf names the domain that is handed an asset, if any is.
func holderOf(entry *pack.Entry) string {
	switch entry.Kind {
	case pack.Image:
		return "gfx"
	case pack.Sound:
		return "audio"
	}
	return ""
}
