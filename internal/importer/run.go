package importer

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/prometeu-go/prometeu/internal/importer/internal/tiled"
	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
	"github.com/prometeu-go/prometeu/sdk/textfile"
)

var errTooLarge = fmt.Errorf("the assets are over a cartridge's limit of %d MiB", cart.MaxSize>>20)

// cacheKey is all that a product depends on, besides the bytes of files.
type cacheKey struct {
	kind   pack.Kind
	path   string
	tile   image.Point
	cutOut tiled.Image // set for an image that only maps use
	// fontSize and characters are zero unless the settings give them.
	fontSize   int
	characters string
}

// product is an imported file.
type product struct {
	payload    []byte
	warnings   []string
	size, tile image.Point   // of an image
	images     []tiled.Image // of a map
	parts      []string      // of a map: its tilesets and templates

	// inputs are the files that went into it. They are compared by content,
	// because two saves can share a size and a time.
	inputs map[string]xxh3.Uint128
}

// run is one import of a project.
type run struct {
	files    fs.FS
	previous map[cacheKey]*product
	size     atomic.Int64

	// mutex guards the rest, since files are imported in parallel.
	mutex    sync.Mutex
	products map[cacheKey]*product
	touched  map[string]bool
	digests  map[string]xxh3.Uint128
	imported int
}

func newRun(files fs.FS, previous map[cacheKey]*product) *run {
	return &run{
		files: files, previous: previous,
		products: map[cacheKey]*product{}, touched: map[string]bool{}, digests: map[string]xxh3.Uint128{},
	}
}

// makeAll returns the products that could be made, and the faults of the rest,
// both in the order of the recipes.
func (r *run) makeAll(recipes []cacheKey) ([]*product, error) {
	faults := make([]error, len(recipes))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(recipes)) {
		workers.Go(func() {
			for index := next.Add(1) - 1; index < int64(len(recipes)) && r.size.Load() <= cart.MaxSize; index = next.Add(1) - 1 {
				faults[index] = r.make(recipes[index])
			}
		})
	}
	workers.Wait()
	if r.size.Load() > cart.MaxSize {
		return nil, errTooLarge
	}
	var products []*product
	for _, each := range recipes {
		if made := r.products[each]; made != nil {
			products = append(products, made)
		}
	}
	return products, errors.Join(faults...)
}

func (r *run) make(wanted cacheKey) (err error) {
	made := r.previous[wanted]
	reused := made != nil && r.isCurrent(made)
	if !reused {
		if made, err = r.importFile(wanted); err != nil {
			return err
		}
	}
	r.size.Add(int64(len(made.payload)))
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.products[wanted] = made
	if !reused {
		r.imported++
	}
	return nil
}

func (r *run) importFile(wanted cacheKey) (*product, error) {
	made := &product{inputs: map[string]xxh3.Uint128{}}
	source := &recorder{r, made}
	if wanted.kind == pack.Map {
		return made, importMap(made, source, wanted.path)
	}
	data, err := source.read(wanted.path)
	if err != nil {
		return nil, err
	}
	switch wanted.kind {
	case pack.Image:
		err = importImage(made, data, wanted)
	case fontKind:
		err = importFont(made, source, data, wanted)
	case pack.Sound:
		err = importSound(made, data)
	default:
		made.payload = data
	}
	if err != nil {
		return nil, textfile.Errorf(wanted.path, "%v", err)
	}
	return made, nil
}

func (r *run) isCurrent(made *product) bool {
	for path, before := range made.inputs {
		r.mutex.Lock()
		now, known := r.digests[path]
		r.mutex.Unlock()
		if !known {
			var err error
			if _, now, err = r.read(path); err != nil {
				return false
			}
		}
		if now != before {
			return false
		}
	}
	return true
}

func (r *run) read(path string) ([]byte, xxh3.Uint128, error) {
	data, err := readPlainFile(r.files, path)
	digest := xxh3.Hash128(data)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.touched[path] = true
	if err == nil {
		r.digests[path] = digest
	}
	return data, digest, err
}

// recorder reads files on behalf of one product, and notes them as its inputs.
type recorder struct {
	run  *run
	made *product
}

func (r *recorder) read(path string) ([]byte, error) {
	data, digest, err := r.run.read(path)
	r.made.inputs[path] = digest
	return data, err
}

// readPlainFile refuses what could block or never end, such as a pipe.
func readPlainFile(files fs.FS, path string) ([]byte, error) {
	info, err := fs.Stat(files, path)
	switch {
	case err != nil:
		return nil, describeFileError(path, err)
	case !info.Mode().IsRegular():
		return nil, textfile.Errorf(path, "not a plain file")
	case info.Size() > cart.MaxSize:
		return nil, describeFileError(path, errTooLarge)
	}
	data, err := fs.ReadFile(files, path)
	if err != nil {
		return nil, describeFileError(path, err)
	}
	return data, nil
}

func describeFileError(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return textfile.Errorf(path, "%v", err)
}
