package importer

import (
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"io/fs"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tilemap"
	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

var errTooLarge = fmt.Errorf("the assets are over a cartridge's limit of %d MiB", cart.MaxSize>>20)

// recipe is all that a product depends on, besides the bytes of files.
type recipe struct {
	Kind   pack.Kind
	Path   string
	Tile   image.Point
	CutOut tilemap.Image // set for an image that only maps use
	// FontSize and Characters are zero unless the settings give them.
	FontSize   int
	Characters string
}

// product is an imported file. The cache stores its fields.
type product struct {
	Kind pack.Kind
	// The payload is here, or else in the cache's file that Blob names.
	Payload  []byte
	Blob     string
	Size     int64
	Checksum uint32

	Description catalog.Asset // less its names
	Warnings    []string
	Images      []tilemap.Image // of a map
	Parts       []string        // of a map: its tilesets, templates and levels
	Pages       []string        // of a sheet: its pictures
	// Inputs are the files that went into it. A path that ends with a slash stands for the names in a folder.
	Inputs map[string]input
}

func (p *product) measure() {
	p.Size, p.Checksum = int64(len(p.Payload)), crc32.ChecksumIEEE(p.Payload)
}

// input is a file as it was read, or zero if it couldn't be. Two saves can share a size and a time, so it is the
// digest that counts, and a stamp that is not zero only spares reading it again.
type input struct {
	Digest xxh3.Uint128
	Stamp  stamp
}

type stamp [4]int64

// run is one import of a project.
type run struct {
	files    fs.FS
	cache    *cache
	previous map[recipe]*product
	size     atomic.Int64

	// mutex guards the rest, since files are imported in parallel.
	mutex                 sync.Mutex
	products              map[recipe]*product
	touched               map[string]bool
	inputs                map[string]input
	progress              func(done, total int)
	imported, done, total int
	isChanged             bool // from what the cache has
}

func newRun(files fs.FS, total int, progress func(done, total int)) *run {
	if progress != nil {
		progress(0, total)
	}
	return &run{
		files: files, total: total, progress: progress,
		products: map[recipe]*product{}, touched: map[string]bool{}, inputs: map[string]input{},
	}
}

func inParallel(count int, work func(index int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) {
		workers.Go(func() {
			for index := int(next.Add(1) - 1); index < count; index = int(next.Add(1) - 1) {
				work(index)
			}
		})
	}
	workers.Wait()
}

// makeAll gives each entry its product or its fault.
func (r *run) makeAll(entries []*entry) error {
	inParallel(len(entries), func(index int) {
		if each := entries[index]; each.fault == nil && r.size.Load() <= cart.MaxSize {
			each.product, each.fault = r.make(each.recipe)
		}
	})
	if r.size.Load() > cart.MaxSize {
		return errTooLarge
	}
	return nil
}

func (r *run) make(wanted recipe) (made *product, err error) {
	made = r.previous[wanted]
	reused := made != nil && r.cache.holds(made) && r.isCurrent(made)
	if !reused {
		made, err = r.importFile(wanted)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.done++; r.progress != nil {
		r.progress(min(r.done, r.total), r.total)
	}
	if err != nil {
		return nil, err
	}
	r.size.Add(made.Size)
	if r.products[wanted] = made; !reused {
		r.imported, r.isChanged = r.imported+1, true
	}
	return made, nil
}

func (r *run) importFile(wanted recipe) (*product, error) {
	made := &product{Inputs: map[string]input{}}
	err := convert(&source{run: r, made: made}, wanted)
	if made.measure(); err == nil && made.Kind != pack.Data && made.Size > pack.MaxHandedOver {
		err = fmt.Errorf("it takes %d MiB, over the limit of %d MiB for one sound or map", made.Size>>20, pack.MaxHandedOver>>20)
	}
	if placed, ok := err.(*textfile.Error); ok && placed.File == wanted.Path {
		return nil, err
	} else if err != nil {
		return nil, textfile.Errorf(wanted.Path, "%v", err)
	}
	r.cache.spill(made)
	return made, nil
}

func (r *run) isCurrent(made *product) bool {
	for path, before := range made.Inputs {
		r.mutex.Lock()
		now, known := r.inputs[path]
		r.touched[strings.TrimSuffix(path, "/")] = true
		r.mutex.Unlock()
		if !known && before.Stamp != (stamp{}) {
			if info, err := fs.Stat(r.files, path); err == nil && stampOf(info) == before.Stamp {
				continue
			}
		}
		if !known {
			_, now, _ = r.read(path) // What can't be read is the zero input.
		}
		if now.Digest != before.Digest {
			return false
		}
		if now != before {
			r.mutex.Lock()
			made.Inputs[path], r.isChanged = now, true
			r.mutex.Unlock()
		}
	}
	return true
}

func (r *run) read(path string) (data []byte, found input, err error) {
	folder, isFolder := strings.CutSuffix(path, "/")
	if isFolder {
		data, err = readNames(r.files, folder)
	} else {
		data, found.Stamp, err = readPlainFile(r.files, path)
	}
	if err == nil {
		found.Digest = xxh3.Hash128(data)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.touched[folder], r.inputs[path] = true, found
	return data, found, err
}

// readNames joins the names in a folder with slashes.
func readNames(files fs.FS, folder string) ([]byte, error) {
	children, err := fs.ReadDir(files, folder)
	var names []string
	for _, child := range children {
		if !textfile.IsLitter(child.Name()) {
			names = append(names, child.Name())
		}
	}
	return []byte(strings.Join(names, "/")), err
}

// readPlainFile refuses what could block or never end, such as a pipe.
func readPlainFile(files fs.FS, path string) ([]byte, stamp, error) {
	info, err := fs.Stat(files, path)
	switch {
	case err != nil:
		return nil, stamp{}, describeFileError(path, err)
	case !info.Mode().IsRegular():
		return nil, stamp{}, textfile.Errorf(path, "not a plain file")
	case info.Size() > cart.MaxSize:
		return nil, stamp{}, describeFileError(path, errTooLarge)
	}
	before := stampOf(info)
	data, err := fs.ReadFile(files, path)
	if err != nil {
		return nil, stamp{}, describeFileError(path, err)
	}
	return data, before, nil
}

func describeFileError(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return textfile.Errorf(path, "%v", err)
}
