package assets

import (
	"encoding/binary"
	"errors"
	"fmt"
)

const checkpointVersion = 1

var errBadCheckpoint = errors.New("the checkpoint is damaged, or is another pack's")

// Checkpoint implements plugin.State, in the format that the contract gives.
func (s *Store) Checkpoint() []byte {
	if s.checkpoint != nil {
		return s.checkpoint
	}
	words := []int64{checkpointVersion, s.pack.Len(), s.preloaded, s.issued, s.settled, s.forgotten,
		int64(len(s.open)), int64(len(s.canceled))}
	for _, each := range s.open {
		words = append(words, each.handle, each.asset)
	}
	words = append(words, s.canceled...)
	for _, word := range words {
		s.checkpoint = binary.LittleEndian.AppendUint64(s.checkpoint, uint64(word))
	}
	bits := make([]byte, (s.pack.Len()+7)/8)
	for index, committed := range s.committed[1:] {
		if committed {
			bits[index/8] |= 1 << (index % 8)
		}
	}
	s.checkpoint = append(s.checkpoint, bits...)
	return s.checkpoint
}

// Restore implements plugin.State. It sends no effects: the console already has
// the payloads of all that was resident.
func (s *Store) Restore(checkpoint []byte) error {
	var saved savedState
	if len(checkpoint) > 0 {
		if err := saved.decode(checkpoint, s.pack.Len()); err != nil {
			return err
		}
	}
	s.residency, s.loads, s.preloaded, s.checkpoint = newResidency(s.pack), saved.loads, saved.preloaded, nil
	for id := int64(1); id <= s.pack.Len() && saved.committed != nil; id++ {
		s.setCommitted(id, saved.committed[(id-1)/8]>>((id-1)%8)&1 != 0)
	}
	for _, each := range s.open {
		s.checker.begin(s.absent(each.asset))
	}
	return nil
}

type savedState struct {
	loads
	preloaded int64
	committed []byte
}

func (s *savedState) decode(data []byte, assetCount int64) error {
	valid := true
	word := func(least, most int64) int64 {
		if len(data) < 8 {
			valid = false
			return least
		}
		value := int64(binary.LittleEndian.Uint64(data))
		data = data[8:]
		if value < least || value > most {
			valid = false
			return least
		}
		return value
	}
	const anyNumber = 1 << 62
	if version := word(0, anyNumber); valid && version != checkpointVersion {
		return fmt.Errorf("the checkpoint has version %d, and this plugin reads version %d", version, checkpointVersion)
	}
	word(assetCount, assetCount)
	s.preloaded = word(0, assetCount)
	s.issued = word(0, anyNumber)
	s.settled, s.forgotten = word(0, s.issued), word(0, s.issued)
	s.open, s.canceled = make([]load, word(0, maxOpenLoads)), make([]int64, word(0, maxCanceled))
	handle := int64(0)
	for i := range s.open {
		handle = word(handle+1, s.issued)
		s.open[i] = load{handle, word(1, assetCount)}
	}
	handle = 0
	for i := range s.canceled {
		handle = word(handle+1, s.issued)
		s.canceled[i] = handle
	}
	if !valid || int64(len(data)) != (assetCount+7)/8 {
		return errBadCheckpoint
	}
	s.committed = data
	return nil
}
