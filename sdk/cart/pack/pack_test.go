package pack

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"strings"
	"testing"
)

var sample = []Asset{
	{Name: "big", Kind: Data, Payload: make([]byte, 1<<20)},
	{Name: "level", Kind: Map, Preload: true, Needs: []int64{4}, Payload: []byte("cells")},
	{Name: "空", Kind: Data},
	{Name: "~art/tiles.png", Kind: Image, Payload: []byte("pixels")},
}

type countingReader struct {
	io.ReaderAt
	count int
}

func (c *countingReader) ReadAt(buffer []byte, offset int64) (int, error) {
	c.count += len(buffer)
	return c.ReaderAt.ReadAt(buffer, offset)
}

func mustWrite(t testing.TB, assets []Asset) []byte {
	data, err := Write(assets)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAnAssetIsReadWithoutTheOthers(t *testing.T) {
	data := mustWrite(t, sample)
	source := &countingReader{ReaderAt: bytes.NewReader(data)}
	reader, err := Open(source, int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for index, want := range sample[1:] {
		id := reader.Find(want.Name)
		if id != int64(index+2) {
			t.Fatalf("%s has the id %d", want.Name, id)
		}
		if payload, err := reader.Payload(reader.Entry(id)); err != nil || !bytes.Equal(payload, want.Payload) {
			t.Errorf("%s: got %q, %v", want.Name, payload, err)
		}
	}
	if source.count > 1000 {
		t.Errorf("read %d bytes for three small assets", source.count)
	}
	if reader.Find("nothing") != 0 || reader.Entry(0) != nil || reader.Entry(5) != nil {
		t.Error("found an asset that isn't there")
	}
}

func TestADamagedPayloadSpoilsOnlyItself(t *testing.T) {
	data := mustWrite(t, sample)
	data[len(data)-1]++
	reader, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := reader.Payload(reader.Entry(4)); !errors.Is(err, ErrCorrupt) {
		t.Errorf("Payload gave %v", err)
	}
	if err := reader.Verify(reader.Entry(4)); !errors.Is(err, ErrCorrupt) {
		t.Errorf("Verify gave %v", err)
	}
	if err := reader.Verify(reader.Entry(2)); err != nil {
		t.Errorf("a sound payload gave %v", err)
	}
}

func withIndex(index string) []byte {
	data := []byte(magic)
	for _, word := range []uint32{Version, uint32(len(index)), crc32.ChecksumIEEE([]byte(index))} {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return append(data, index...)
}

func TestOpenRefusesABadIndex(t *testing.T) {
	whole := mustWrite(t, sample)
	for want, data := range map[string][]byte{
		"not an asset pack":       []byte("PK\x03\x04 and some more bytes"),
		"version 2":               append([]byte("PMPA\x02"), whole[5:]...),
		"cut short":               whole[:len(whole)-1],
		"is cut short":            withIndex(`[{"name":"a","kind":"data","size":-1}]`),
		"checksum":                bytes.Replace(whole, []byte("level"), []byte("lever"), 1),
		"damaged":                 withIndex(`[{"name":1}]`),
		"out of order":            withIndex(`[{"name":"b","kind":"data"},{"name":"a","kind":"data"}]`),
		"unknown kind":            withIndex(`[{"name":"a","kind":"video"}]`),
		"can't need asset 1":      withIndex(`[{"name":"a","kind":"map","needs":[1]}]`),
		"can't need asset 2":      withIndex(`[{"name":"a","kind":"map","needs":[2]}]`),
		"over the limit of 65536": withIndex("[" + strings.Repeat("{},", MaxAssets) + "{}]"),
	} {
		if _, err := Open(bytes.NewReader(data), int64(len(data))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatOneReplyHandsOverIsBounded(t *testing.T) {
	half := Entry{Kind: Image, Size: MaxHandedOver / 2}
	entries := []Entry{half, half, {Kind: Image, Size: 1}, {Kind: Data, Size: 2 * MaxHandedOver}, {Kind: Map, Needs: []int64{1, 2}}}
	for index := range entries {
		entries[index].Name = string(rune('a' + index))
	}
	if err := checkEntries(entries); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	entries[4].Needs = []int64{1, 2, 3}
	if err := checkEntries(entries); err == nil || !strings.Contains(err.Error(), "over the limit of 128 MiB") {
		t.Errorf("a byte past the limit: %v", err)
	}
}
