package assets

import (
	"cmp"
	"slices"
)

const (
	maxOpenLoads = 4096
	maxCanceled  = 4096
)

// loads knows the stage of every handle in bounded memory: one that is neither
// open nor canceled was committed, so the usual ending costs nothing to remember.
type loads struct {
	issued    int64   // the last handle given out
	settled   int64   // the last handle given out before this frame
	forgotten int64   // the highest canceled handle that has left the list
	open      []load  // by ascending handle
	canceled  []int64 // ascending
}

type load struct{ handle, asset int64 }

// stage gives a handle's place among the open loads, or else -1 and how it ended.
func (l *loads) stage(handle int64) (int, AssetStatus) {
	if place, open := slices.BinarySearchFunc(l.open, handle, func(each load, handle int64) int {
		return cmp.Compare(each.handle, handle)
	}); open {
		return place, StatusLoading
	}
	if _, canceled := slices.BinarySearch(l.canceled, handle); canceled {
		return -1, StatusCanceled
	}
	if handle <= l.forgotten || handle > l.issued {
		return -1, StatusBadHandle
	}
	return -1, StatusCommitted
}

// Load implements Calls.
func (s *Store) Load(asset int64) (AssetStatus, int64) {
	if s.pack.Entry(asset) == nil {
		return StatusNotFound, 0
	}
	if len(s.open) == maxOpenLoads {
		return StatusNoRoom, 0
	}
	s.issued++
	s.open, s.checkpoint = append(s.open, load{s.issued, asset}), nil
	s.checker.begin(s.absent(asset))
	return StatusOk, s.issued
}

// Status implements Calls.
func (s *Store) Status(handle int64) AssetStatus {
	place, status := s.stage(handle)
	if place < 0 || handle > s.settled {
		return status
	}
	arriving := s.absent(s.open[place].asset)
	if !s.fits(arriving) {
		return StatusNoRoom
	}
	if slices.ContainsFunc(arriving, func(id int64) bool { return s.checker.awaitVerified(id) != nil }) {
		return StatusCorrupt
	}
	return StatusReady
}

// Commit implements Calls.
func (s *Store) Commit(handle int64) AssetStatus {
	switch status := s.Status(handle); status {
	case StatusReady:
	case StatusLoading, StatusCommitted, StatusCanceled:
		return StatusBadState
	default:
		return status
	}
	place, _ := s.stage(handle)
	status := s.admit(s.open[place].asset)
	if status == StatusOk {
		s.open, s.checkpoint = slices.Delete(s.open, place, place+1), nil
	}
	return status
}

// Cancel implements Calls.
func (s *Store) Cancel(handle int64) AssetStatus {
	place, status := s.stage(handle)
	if status == StatusBadHandle {
		return status
	} else if place < 0 {
		return StatusBadState
	}
	s.open, s.checkpoint = slices.Delete(s.open, place, place+1), nil
	place, _ = slices.BinarySearch(s.canceled, handle)
	if s.canceled = slices.Insert(s.canceled, place, handle); len(s.canceled) > maxCanceled {
		s.forgotten = max(s.forgotten, s.canceled[0])
		s.canceled = s.canceled[1:]
	}
	return StatusOk
}

// Tick implements Calls.
func (s *Store) Tick(int64) {
	if s.settled != s.issued {
		s.settled, s.checkpoint = s.issued, nil
	}
}
