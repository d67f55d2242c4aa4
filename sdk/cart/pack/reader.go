package pack

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
)

var (
	// ErrCorrupt is returned for a payload that doesn't match its checksum.
	ErrCorrupt = errors.New("the asset doesn't match its checksum")

	errIndexTooLarge = errors.New("the index of assets is over the limit of 16 MiB")
	errCutShort      = errors.New("the pack is cut short")
)

// Reader gives access to a pack's assets, from any goroutine. The zero Reader
// is a pack with no assets.
type Reader struct {
	source  io.ReaderAt
	entries []Entry
}

// Open reads and checks the index of a pack of the given size. No bytes at all
// are a pack with no assets.
func Open(source io.ReaderAt, size int64) (*Reader, error) {
	if size == 0 {
		return &Reader{}, nil
	}
	var header [headerSize]byte
	if _, err := source.ReadAt(header[:], 0); err != nil || string(header[:4]) != magic {
		return nil, errors.New("not an asset pack")
	}
	if version := binary.LittleEndian.Uint32(header[4:]); version != Version {
		return nil, fmt.Errorf("the pack has version %d, and this console reads version %d", version, Version)
	}
	indexSize := int64(binary.LittleEndian.Uint32(header[8:]))
	if indexSize > maxIndexSize {
		return nil, errIndexTooLarge
	}
	index := make([]byte, indexSize)
	if _, err := source.ReadAt(index, headerSize); err != nil {
		return nil, errCutShort
	}
	if crc32.ChecksumIEEE(index) != binary.LittleEndian.Uint32(header[12:]) {
		return nil, errors.New("the index doesn't match its checksum")
	}
	// Counting first allocates nothing, however many entries a crafted index has.
	var counted []struct{}
	if err := json.Unmarshal(index, &counted); err != nil {
		return nil, fmt.Errorf("the index is damaged: %w", err)
	}
	if len(counted) > MaxAssets {
		return nil, tooManyAssets(len(counted))
	}
	reader := &Reader{source: source, entries: make([]Entry, 0, len(counted))}
	if err := json.Unmarshal(index, &reader.entries); err != nil {
		return nil, fmt.Errorf("the index is damaged: %w", err)
	}
	offset := headerSize + indexSize
	for i := range reader.entries {
		entry := &reader.entries[i]
		if entry.Size < 0 || entry.Size > size-offset {
			return nil, errCutShort
		}
		entry.offset = offset
		offset += entry.Size
	}
	if err := checkEntries(reader.entries); err != nil {
		return nil, err
	}
	return reader, nil
}

// Len returns the number of assets, which is also the highest id.
func (r *Reader) Len() int64 { return int64(len(r.entries)) }

// Entry returns an asset's entry, or nil if the pack has no such id.
func (r *Reader) Entry(id int64) *Entry {
	if id < 1 || id > r.Len() {
		return nil
	}
	return &r.entries[id-1]
}

// Find returns the id of the asset with this name, or 0. The name may end with its file's extension, as coin_png does.
func (r *Reader) Find(name string) int64 {
	if id := r.findExactly(name); id != 0 {
		return id
	}
	stem, extension, _ := strings.CutLast(name, "_")
	id := r.findExactly(stem)
	if id == 0 {
		return 0
	}
	// A map's entry names no file.
	isMapOfAnyForm := r.Entry(id).Kind == Map && slices.Contains([]string{"tmx", "tmj", "json", "world", "ldtk"}, extension)
	if isMapOfAnyForm || strings.HasSuffix(strings.ToLower(r.Entry(id).File), "."+extension) {
		return id
	}
	return 0
}

func (r *Reader) findExactly(name string) int64 {
	index, found := slices.BinarySearchFunc(r.entries, name, func(entry Entry, name string) int {
		return CompareNames(entry.Name, name)
	})
	if !found {
		return 0
	}
	return int64(index) + 1
}

// Section returns a view of an entry's payload, unchecked.
func (r *Reader) Section(entry *Entry) *io.SectionReader {
	return io.NewSectionReader(r.source, entry.offset, entry.Size)
}

// Payload reads an entry's payload and checks it.
func (r *Reader) Payload(entry *Entry) ([]byte, error) {
	payload := make([]byte, entry.Size)
	if _, err := io.ReadFull(r.Section(entry), payload); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(payload) != entry.Checksum {
		return nil, ErrCorrupt
	}
	return payload, nil
}

// Verify checks an entry's payload without holding it in memory.
func (r *Reader) Verify(entry *Entry) error {
	checksum := crc32.NewIEEE()
	if _, err := io.Copy(checksum, r.Section(entry)); err != nil {
		return err
	}
	if checksum.Sum32() != entry.Checksum {
		return ErrCorrupt
	}
	return nil
}
