package importer

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/prometeu-go/prometeu/sdk/cart"
	"github.com/prometeu-go/prometeu/sdk/cart/pack"
)

const (
	indexFile = "index"
	// A payload of this size gets a file of its own, named by its hash, and leaves memory.
	blobSize = 4 << 10
	// The cache of another project goes when it has not been used for this long.
	keptFor = 30 * 24 * time.Hour
)

var errStaleCache = errors.New("the cache of imported assets can't be read; build again")

// A cache keeps one project's products in a folder. Nothing depends on it: what is missing or damaged is imported again,
// and what can't be written stays in memory. Each file is replaced whole, so builds may share it. A nil cache keeps nothing.
type cache struct{ folder, version string }

// cacheIndex is of one executable, since any change to an importer may change a product.
type cacheIndex struct {
	Version  string
	Products map[recipe]*product
}

func openCache(folder string) *cache {
	executable, err := os.Executable()
	if folder == "" || err != nil {
		return nil
	}
	info, err := os.Stat(executable)
	if err != nil {
		return nil
	}
	return &cache{folder, fmt.Sprint(executable, info.Size(), info.ModTime().UnixNano())}
}

func (c *cache) load() map[recipe]*product {
	if c == nil {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(c.folder, indexFile))
	var index cacheIndex
	const hashSize = 16
	if err != nil || len(data) < hashSize || xxh3.Hash128(data[hashSize:]).Bytes() != [hashSize]byte(data) ||
		gob.NewDecoder(bytes.NewReader(data[hashSize:])).Decode(&index) != nil || index.Version != c.version {
		return nil
	}
	_ = os.Chtimes(c.folder, time.Time{}, time.Now())
	return index.Products
}

func (c *cache) write(name string, parts ...[]byte) error {
	return cart.ReplaceFile(filepath.Join(c.folder, name), 0o600, func(file io.Writer) (err error) {
		for _, part := range parts {
			if err == nil {
				_, err = file.Write(part)
			}
		}
		return err
	})
}

// save keeps the files of the previous products once more, since a game that is running may have been built from them.
func (c *cache) save(products, previous map[recipe]*product) {
	var index bytes.Buffer
	if c == nil || gob.NewEncoder(&index).Encode(cacheIndex{c.version, products}) != nil {
		return
	}
	if hash := xxh3.Hash128(index.Bytes()).Bytes(); c.write(indexFile, hash[:], index.Bytes()) != nil {
		return
	}
	kept := map[string]bool{indexFile: true}
	for _, each := range []map[recipe]*product{products, previous} {
		for _, made := range each {
			kept[made.Blob] = true
		}
	}
	// A file that is only a minute old may be another build's.
	removeOld(c.folder, time.Minute, kept)
	removeOld(filepath.Dir(c.folder), keptFor, nil)
}

func removeOld(folder string, age time.Duration, kept map[string]bool) {
	entries, _ := os.ReadDir(folder)
	for _, each := range entries {
		if kept[each.Name()] {
			continue
		}
		if info, err := each.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(folder, each.Name()))
		}
	}
}

// spill moves a large payload to a file. A map's stays, since it is linked anew in each build.
func (c *cache) spill(made *product) {
	if c == nil || made.Size < blobSize || made.Kind == pack.Map {
		return
	}
	if name := fmt.Sprintf("%x", xxh3.Hash128(made.Payload).Bytes()); c.write(name, made.Payload) == nil {
		made.Blob, made.Payload = name, nil
	}
}

// holds reports whether a product's payload is still there.
func (c *cache) holds(made *product) bool {
	if made.Blob == "" || c == nil {
		return made.Blob == ""
	}
	info, err := os.Stat(filepath.Join(c.folder, made.Blob))
	return err == nil && info.Size() == made.Size
}

func (c *cache) read(made *product, window []byte, offset int64) error {
	file, err := os.Open(filepath.Join(c.folder, made.Blob))
	if err == nil {
		defer file.Close()
		_, err = file.ReadAt(window, offset)
	}
	if err != nil {
		return fmt.Errorf("%w (%v)", errStaleCache, err)
	}
	return nil
}

func (c *cache) forget(made *product) { _ = os.Remove(filepath.Join(c.folder, made.Blob)) }
