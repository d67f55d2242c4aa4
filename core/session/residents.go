package session

import (
	"fmt"

	"github.com/prometeu-go/prometeu/core/host"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// residents counts the assets that the core keeps for its domains, so that a plugin can't fill its memory.
type residents struct {
	sizes map[residentKey]int
	total int
	// handed adds up this frame's arrivals. The journal keeps them until the frame ends, even those unloaded since.
	handed int
}

type residentKey struct {
	domain *host.Domain
	id     int64
}

const mostResidents = 1 << 20

// A residencyDraft is what would be resident after some effects, none of which has been applied.
type residencyDraft struct {
	base    *residents
	changed map[residentKey]int
	total   int
}

func (r *residents) draft() residencyDraft { return residencyDraft{base: r, total: r.total} }

func (d *residencyDraft) set(key residentKey, size int) {
	before, wasChanged := d.changed[key]
	if !wasChanged {
		before = d.base.sizes[key]
	}
	if d.changed == nil {
		d.changed = map[residentKey]int{}
	}
	d.changed[key], d.total = size, d.total-before+size
}

// assetKey reads the domain and the id, with which both asset effects start.
func (s *Session) assetKey(args []wire.Value) residentKey {
	return residentKey{s.Host.Domain(args[0].Str()), args[1].Int}
}

func (s *Session) checkPutAsset(draft *residencyDraft, args []wire.Value) string {
	return s.checkResize(draft, args, len(args[2].Bytes))
}

func (s *Session) checkDropAsset(draft *residencyDraft, args []wire.Value) string {
	return s.checkResize(draft, args, 0)
}

func (s *Session) checkResize(draft *residencyDraft, args []wire.Value, size int) string {
	key := s.assetKey(args)
	if key.domain == nil || !key.domain.Contract.HoldsAssets {
		return fmt.Sprintf("an asset for the domain %.64q, which takes none", args[0].Str())
	}
	if draft.set(key, size); draft.total > pack.MaxResident || len(draft.base.sizes) > mostResidents {
		return fmt.Sprintf("more than the %d MiB of assets that may be resident", pack.MaxResident>>20)
	}
	return ""
}

func (s *Session) putAsset(_ *host.Domain, args []wire.Value) {
	key, data, resident := s.assetKey(args), wire.Keep(args[2].Bytes), &s.game.resident
	resident.total += len(data) - resident.sizes[key]
	resident.handed += len(data)
	resident.sizes[key] = len(data)
	key.domain.PutAsset(key.id, data)
}

func (s *Session) dropAsset(_ *host.Domain, args []wire.Value) {
	key, resident := s.assetKey(args), &s.game.resident
	resident.total -= resident.sizes[key]
	delete(resident.sizes, key)
	key.domain.DropAsset(key.id)
}

// set counts all of a domain's assets anew.
func (r *residents) set(d *host.Domain, assets map[int64][]byte) {
	for key, size := range r.sizes {
		if key.domain == d {
			r.total -= size
			delete(r.sizes, key)
		}
	}
	for id, data := range assets {
		r.sizes[residentKey{d, id}], r.total = len(data), r.total+len(data)
	}
}
