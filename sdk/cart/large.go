package cart

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
)

// LargePack is the size past which a pack stays on the disk, and a game's assets are fetched as it uses them.
const LargePack = 128 << 20

// Pack gives a reader of the pack, wherever it is held.
func (c *Cartridge) Pack() *io.SectionReader {
	if c.LargeAssets != nil {
		return io.NewSectionReader(c.LargeAssets, 0, c.LargeAssets.Size())
	}
	return inMemory(c.Assets)
}

func inMemory(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// readPack copies a large pack to a file of its own, so that what was verified can't change.
func (c *Cartridge) readPack(files container) error {
	contents, size, err := files.open(AssetsFile, MaxSize)
	if err != nil {
		return err
	}
	defer contents.Close()
	var spool *os.File
	if size > LargePack {
		spool, _ = os.CreateTemp("", "prometeu-pack-") // Where there is no disk, as in a browser, it goes in memory.
	}
	if spool == nil {
		c.Assets, err = readWhole(AssetsFile, contents, size)
		return err
	}
	held := &spooledFile{spool}
	// Windows can't remove a file that is open.
	if os.Remove(spool.Name()) != nil {
		runtime.AddCleanup(held, func(file *os.File) { _ = errors.Join(file.Close(), os.Remove(file.Name())) }, spool)
	}
	if _, err := io.Copy(spool, io.LimitReader(contents, size+1)); err != nil {
		return fmt.Errorf("can't unpack %s: %w", AssetsFile, err)
	}
	c.LargeAssets = io.NewSectionReader(held, 0, size)
	return nil
}

type spooledFile struct{ io.ReaderAt }
