package importer

import (
	"hash/crc32"
	"io"
	"slices"
	"sort"

	"golang.org/x/text/unicode/norm"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

// chooseResidency leaves to be fetched on demand what has no setting, if it would be too much to preload.
func chooseResidency(entries []*entry, images map[tilemap.Image]*entry) {
	if residentAtBoot(entries, images) <= cart.LargePack {
		return
	}
	for _, each := range entries {
		if each.preload == nil {
			each.onDemand = true
			for _, image := range each.images() {
				images[image].onDemand = true
			}
		}
	}
}

func (e *entry) isPreloaded() bool {
	if e.preload == nil {
		return !e.onDemand
	}
	return *e.preload
}

func residentAtBoot(entries []*entry, images map[tilemap.Image]*entry) (bytes int64) {
	resident := map[*entry]bool{}
	for _, each := range entries {
		if each.isPreloaded() {
			resident[each] = true
			for _, image := range each.images() {
				resident[images[image]] = true
			}
		}
	}
	for each := range resident {
		bytes += each.product.Size
	}
	return bytes
}

func (r *run) writePack(result *Result, entries []*entry, images map[tilemap.Image]*entry) error {
	if len(entries) == 0 {
		return nil
	}
	if total := residentAtBoot(entries, images); total > pack.MaxResident {
		return textfile.Errorf(SettingsFile, `the assets with "preload": true take %d MiB, over the limit of %d MiB; leave it out for some`,
			total>>20, pack.MaxResident>>20)
	}
	ids := map[*entry]int64{}
	for index, each := range entries {
		ids[each] = int64(index + 1)
	}
	index, joined := make([]pack.Entry, len(entries)), joinedPayloads{cache: r.cache, parts: make([]*product, 1, 1+len(entries))}
	for at, each := range entries {
		made := each.product
		var needs []int64
		file := norm.NFC.String(each.recipe.Path)
		if made.Kind == pack.Map {
			for _, image := range made.Images {
				needs = append(needs, ids[images[image]])
			}
			made = &product{Kind: pack.Map, Payload: tilemap.Link(made.Payload, needs)}
			made.measure()
			file = "" // so that a map gives the same pack in whichever format it is saved
			// A map that is fetched on demand leaves each image until it is drawn.
			if slices.Sort(needs); each.onDemand {
				needs = nil
			}
		}
		index[at] = pack.Entry{
			Name: each.name, File: file, Kind: made.Kind, Preload: each.isPreloaded(), Needs: needs,
			Size: made.Size, Checksum: made.Checksum,
		}
		joined.parts = append(joined.parts, made)
	}
	head, err := pack.Head(index)
	if err != nil {
		return err
	}
	joined.parts[0] = &product{Payload: head, Size: int64(len(head))}
	size := int64(0)
	for _, part := range joined.parts {
		size += part.Size
		joined.ends = append(joined.ends, size)
	}
	if size > cart.LargePack {
		result.LargePack = io.NewSectionReader(joined, 0, size)
		return nil
	}
	result.Pack, err = joined.readAll(size)
	return err
}

// joinedPayloads reads as a pack, though most of it may be in the cache's files.
type joinedPayloads struct {
	cache *cache
	parts []*product
	ends  []int64
}

func (j joinedPayloads) ReadAt(out []byte, offset int64) (count int, err error) {
	index := sort.Search(len(j.ends), func(i int) bool { return j.ends[i] > offset })
	for ; count < len(out) && index < len(j.parts) && err == nil; index++ {
		part, left := j.parts[index], j.ends[index]-offset-int64(count)
		window := out[count:][:min(int64(len(out)-count), left)]
		if count += len(window); part.Blob != "" {
			err = j.cache.read(part, window, part.Size-left)
		} else {
			copy(window, part.Payload[part.Size-left:])
		}
	}
	if err == nil && count < len(out) {
		err = io.EOF
	}
	return count, err
}

// readAll also checks what comes from the cache, and has what is damaged imported again.
func (j joinedPayloads) readAll(size int64) ([]byte, error) {
	whole := make([]byte, size)
	faults := make([]bool, len(j.parts))
	inParallel(len(j.parts), func(index int) {
		part := j.parts[index]
		window := whole[j.ends[index]-part.Size : j.ends[index]]
		if part.Blob == "" {
			copy(window, part.Payload)
		} else if j.cache.read(part, window, 0) != nil || crc32.ChecksumIEEE(window) != part.Checksum {
			faults[index] = true
			j.cache.forget(part)
		}
	})
	if slices.Contains(faults, true) {
		return nil, errStaleCache
	}
	return whole, nil
}
