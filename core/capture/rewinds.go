package capture

import (
	"bytes"
	"encoding/binary"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// findUndone reads a replay through, and tells which of its frames, counted in the order of the file, a later rewind took back.
func findUndone(file []byte) (undone map[int]bool) {
	recording, err := wire.OpenRecording(bytes.NewReader(file))
	if err != nil {
		return nil
	}
	undone = map[int]bool{}
	var standing []int
	// Damage is met again by the frame that has it.
	for count := 0; ; {
		record, err := recording.Next()
		switch {
		case err != nil:
			return undone
		case record.Type == wire.RecordFrame:
			standing, count = append(standing, count), count+1
		case record.Type == wire.RecordState:
			standing = standing[:0]
		case record.Type == wire.RecordRewind:
			frames, _ := binary.Uvarint(record.Data)
			kept := len(standing) - int(min(frames, uint64(len(standing))))
			for _, frame := range standing[kept:] {
				undone[frame] = true
			}
			standing = standing[:kept]
		}
	}
}
