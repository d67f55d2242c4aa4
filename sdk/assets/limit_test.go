package assets_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// sparsePack holds two assets of zeros that fill the limit together, and one byte more.
func sparsePack(t *testing.T) string {
	const half = pack.MaxResident / 2
	zeros, checksum := make([]byte, 1<<20), uint32(0)
	for range half / len(zeros) {
		checksum = crc32.Update(checksum, crc32.IEEETable, zeros)
	}
	index := fmt.Appendf(nil, `[{"name":"a","kind":"data","preload":true,"size":%d,"crc32":%d},
		{"name":"b","kind":"data","preload":true,"size":%[1]d,"crc32":%[2]d},
		{"name":"c","kind":"data","preload":true,"size":1,"crc32":%d}]`, half, checksum, crc32.ChecksumIEEE(zeros[:1]))
	data := []byte("PMPA")
	for _, word := range []uint32{pack.Version, uint32(len(index)), crc32.ChecksumIEEE(index)} {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	path := writeFile(t, append(data, index...))
	if err := os.Truncate(path, int64(len(data)+len(index)+2*half+1)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestResidentAssetsHaveALimit(t *testing.T) {
	c := start(t, sparsePack(t))
	defer c.close()
	c.client.Deadline *= 10
	c.expect("Ok 1", "preload")
	c.expect("Ok 1", "preload")
	c.expect("NoRoom 0", "preload")
	c.expect("Ok 1", "load", 3)
	c.tick()
	c.expect("NoRoom", "status", 1)
	c.expect("NoRoom", "commit", 1)
	c.expect("Ok", "unload", 1)
	c.expect("Ready", "status", 1)
	c.expect("Ok", "commit", 1)

	reply, err := c.client.Query(nil, "read", wire.Int(2), wire.Int(0), wire.Int(pack.MaxResident/2))
	if err != nil {
		t.Fatal(err)
	}
	if count, eof := len(reply.Results[1].Bytes), reply.Results[2].Bool(); count != pack.MaxHandedOver || eof {
		t.Errorf("a read past the limit gave %d bytes, and eof %v", count, eof)
	}
}
