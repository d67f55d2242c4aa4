// Package aseprite flattens the frames of an Aseprite file, as the editor exports them.
//
// A file is frames, and a frame is chunks. Those of the first frame define the layers, tilesets, tags and slices, and each
// frame has a cel for some of the layers. This file reads them without unpacking a pixel, so the work can be refused
// beforehand. flatten.go lays the cels over each other, with the arithmetic of blend.go.
package aseprite

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/prometeu-go/prometeu/internal/importer/internal/raster"
	"github.com/prometeu-go/prometeu/internal/pbs/catalog"
)

const (
	headerSize, chunkHeaderSize = 128, 6
	fileMagic, frameMagic       = 0xA5E0, 0xF1FA
	maxChunks                   = 1 << 20

	// The header's flags.
	layersHaveOpacity, groupsAreComposed = 1, 2
	// A layer's flags.
	visibleLayer, backgroundLayer, referenceLayer = 1, 8, 64
	// The kinds of layer, and of cel.
	groupLayer, tilemapLayer                     = 1, 2
	rawCel, linkedCel, compressedCel, tilemapCel = 0, 1, 2, 3
)

var (
	le           = binary.LittleEndian
	errTruncated = errors.New("the Aseprite file is truncated or damaged")
)

type file struct {
	size                   image.Point
	flags, depth, clearInk int // depth is in bytes, and clearInk is the transparent index
	layers                 []*layer
	frames                 []frame
	tilesets               map[int]*tileset
	tags                   []tag
	slices                 []catalog.Slice
	hasNewPalette          bool
}

type layer struct {
	index, flags, kind, level int
	mode, opacity, tileset    int
	parent                    *layer
	shown                     bool
}

type frame struct {
	duration int
	palette  *[256]pixel
	cels     map[int]*cel // by layer
}

type cel struct {
	layer            *layer
	kind, opacity, z int
	place            image.Rectangle // a tilemap's size is in tiles
	data             []byte
	// These masks pick a tile's id and its flips out of an entry of a tilemap.
	idMask, flipX, flipY, flipDiagonal int
}

type tileset struct {
	count       int
	size        image.Point
	zeroIsEmpty bool
	data        []byte // compressed until it is first drawn
	isUnpacked  bool
}

type tag struct {
	name                string
	first, last, passes int
	direction           raster.Direction
}

// Detect reports whether a file starts as Aseprite's do.
func Detect(data []byte) bool { return len(data) >= headerSize && le.Uint16(data[4:]) == fileMagic }

// Size gives the size of the frames of a file that Detect accepts.
func Size(data []byte) (image.Point, error) {
	size := image.Pt(int(le.Uint16(data[8:])), int(le.Uint16(data[10:])))
	return size, raster.CheckSize(size)
}

// Decode flattens a file that Detect accepts.
func Decode(data []byte) (*raster.Sprites, error) {
	f, err := parse(data)
	if err != nil {
		return nil, err
	}
	if err := f.checkWork(); err != nil {
		return nil, err
	}
	durations := make([]int, len(f.frames))
	for index, each := range f.frames {
		durations[index] = each.duration
	}
	sprites, err := raster.NewSprites(f.size, durations)
	if err != nil {
		return nil, err
	}
	for _, each := range f.tags {
		if err := sprites.AddRun(each.name, each.first, each.last, each.direction, each.passes); err != nil {
			return nil, err
		}
	}
	sprites.Slices = f.slices
	for index, each := range f.frames {
		if err := f.flatten(sprites.Frame(index), each); err != nil {
			return nil, fmt.Errorf("frame %d: %w", index+1, err)
		}
	}
	return sprites, nil
}

// reader gives zeros past the end, and notes that it did.
type reader struct {
	data    []byte
	isShort bool
}

func (r *reader) take(size int) []byte {
	if size < 0 || size > len(r.data) {
		r.data, r.isShort = nil, true
		return make([]byte, 4)
	}
	taken := r.data[:size]
	r.data = r.data[size:]
	return taken
}

func (r *reader) byte() int    { return int(r.take(1)[0]) }
func (r *reader) word() int    { return int(le.Uint16(r.take(2))) }
func (r *reader) short() int   { return int(int16(r.word())) }
func (r *reader) dword() int   { return int(le.Uint32(r.take(4))) }
func (r *reader) long() int    { return int(int32(r.dword())) }
func (r *reader) text() string { return string(r.take(r.word())) }

func parse(data []byte) (*file, error) {
	size, err := Size(data)
	if err != nil {
		return nil, err
	}
	bits := int(le.Uint16(data[12:]))
	if bits != 8 && bits != 16 && bits != 32 {
		return nil, fmt.Errorf("its colour depth, %d, is not one of Aseprite's", bits)
	}
	f := &file{size: size, depth: bits / 8, flags: int(le.Uint32(data[14:])), clearInk: int(data[28]), tilesets: map[int]*tileset{}}
	rest, palette, chunks := &reader{data: data[headerSize:]}, &[256]pixel{}, 0
	for range le.Uint16(data[6:]) {
		r := &reader{data: rest.take(rest.dword() - 4)}
		magic, oldCount, duration, _, count := r.word(), r.word(), r.word(), r.word(), r.dword()
		if magic != frameMagic || rest.isShort {
			return nil, errTruncated
		}
		count = cmp.Or(count, oldCount)
		if chunks += count; chunks > maxChunks {
			return nil, fmt.Errorf("its chunks are %w of %d", raster.ErrLimit, maxChunks)
		}
		duration = cmp.Or(duration, int(le.Uint16(data[18:])), raster.DefaultDuration)
		f.frames = append(f.frames, frame{duration: duration, palette: palette, cels: map[int]*cel{}})
		for range count {
			size, kind := r.dword(), r.word()
			chunk := &reader{data: r.take(size - chunkHeaderSize)}
			if r.isShort {
				return nil, errTruncated
			}
			if err := f.readChunk(kind, chunk); err != nil {
				return nil, err
			} else if chunk.isShort {
				return nil, errTruncated
			}
		}
		palette = f.frames[len(f.frames)-1].palette
	}
	return f, nil
}

func (f *file) readChunk(kind int, r *reader) error {
	switch kind {
	case 0x0004:
		f.readOldPalette(r, 255)
	case 0x0011:
		f.readOldPalette(r, 63)
	case 0x2004:
		return f.readLayer(r)
	case 0x2005:
		return f.readCel(r)
	case 0x2018:
		f.readTags(r)
	case 0x2019:
		f.readPalette(r)
	case 0x2022:
		f.readSlice(r)
	case 0x2023:
		f.readTileset(r)
	}
	return nil
}

// changePalette gives this frame and the later ones a palette of their own.
func (f *file) changePalette() *[256]pixel {
	current := &f.frames[len(f.frames)-1]
	current.palette = new(*current.palette)
	return current.palette
}

func (f *file) readPalette(r *reader) {
	const hasName = 1
	palette := f.changePalette()
	f.hasNewPalette = true
	_, first, last, _ := r.dword(), r.dword(), r.dword(), r.take(8)
	for index := first; index <= min(last, len(palette)-1) && !r.isShort; index++ {
		flags := r.word()
		if palette[index] = (pixel{r.byte(), r.byte(), r.byte(), r.byte()}); flags&hasName != 0 {
			r.text()
		}
	}
}

func (f *file) readOldPalette(r *reader, brightest int) {
	if f.hasNewPalette {
		return
	}
	palette, index := f.changePalette(), 0
	level := func() int { return min(r.byte(), brightest) * 255 / brightest }
	for packets := r.word(); packets > 0 && !r.isShort; packets-- {
		index += r.byte()
		for range cmp.Or(r.byte(), 256) {
			if color := (pixel{level(), level(), level(), 255}); index < len(palette) {
				palette[index] = color
			}
			index++
		}
	}
}

func (f *file) readLayer(r *reader) error {
	const maxLevel = 100
	l := &layer{index: len(f.layers), flags: r.word(), kind: r.word(), level: r.word()}
	r.take(4)
	l.mode, l.opacity = r.word(), r.byte()
	r.take(3)
	if r.text(); l.kind == tilemapLayer {
		l.tileset = r.dword()
	}
	if f.flags&layersHaveOpacity == 0 || l.flags&backgroundLayer != 0 {
		l.opacity = 255
	}
	if l.level > maxLevel {
		return fmt.Errorf("its groups nest %w of %d", raster.ErrLimit, maxLevel)
	}
	if l.index > 0 {
		for l.parent = f.layers[l.index-1]; l.parent != nil && l.parent.level >= l.level; {
			l.parent = l.parent.parent
		}
	}
	l.shown = l.flags&(visibleLayer|referenceLayer) == visibleLayer && (l.parent == nil || l.parent.shown)
	f.layers = append(f.layers, l)
	return nil
}

func (f *file) readCel(r *reader) error {
	index, corner := r.word(), image.Pt(r.short(), r.short())
	c := &cel{opacity: r.byte(), kind: r.word(), z: r.short()}
	if r.take(5); index >= len(f.layers) {
		return errTruncated
	}
	if c.layer = f.layers[index]; !c.layer.shown {
		return nil
	}
	switch c.kind {
	case linkedCel:
		// Linked cels share all but their place in the order.
		source, z := r.word(), c.z
		if source >= len(f.frames) || f.frames[source].cels[index] == nil {
			return nil
		}
		*c = *f.frames[source].cels[index]
		c.z = z
	case rawCel, compressedCel, tilemapCel:
		c.place = image.Rect(0, 0, r.word(), r.word()).Add(corner)
		if c.kind == tilemapCel {
			if bits := r.word(); bits != 32 {
				return fmt.Errorf("a tilemap has %d bits a tile, where Aseprite writes 32", bits)
			}
			c.idMask, c.flipX, c.flipY, c.flipDiagonal = r.dword(), r.dword(), r.dword(), r.dword()
			r.take(10)
		}
		c.data = r.data
	default:
		return fmt.Errorf("it has a cel of the unknown kind %d; export it as a sheet", c.kind)
	}
	f.frames[len(f.frames)-1].cels[index] = c
	return nil
}

func (f *file) readTags(r *reader) {
	count := r.word()
	for r.take(8); count > 0 && !r.isShort; count-- {
		added := tag{first: r.word(), last: r.word(), direction: raster.Direction(r.byte()), passes: r.word()}
		r.take(10)
		added.name = r.text()
		f.tags = append(f.tags, added)
	}
}

func (f *file) readSlice(r *reader) {
	const hasCenter, hasPivot = 1, 2
	count, flags, _, name := r.dword(), r.dword(), r.dword(), r.text()
	start := len(f.slices)
	for ; count > 0 && !r.isShort; count-- {
		key := catalog.Slice{Name: name, Sprite: r.dword(), X: r.long(), Y: r.long(), Width: r.dword(), Height: r.dword()}
		if flags&hasCenter != 0 {
			key.CenterX, key.CenterY, key.CenterWidth, key.CenterHeight = r.long(), r.long(), r.dword(), r.dword()
		}
		if flags&hasPivot != 0 {
			key.PivotX, key.PivotY = r.long(), r.long()
		}
		f.slices = append(f.slices, key)
	}
	slices.SortStableFunc(f.slices[start:], func(a, b catalog.Slice) int { return cmp.Compare(a.Sprite, b.Sprite) })
}

func (f *file) readTileset(r *reader) {
	const isLinked, hasTiles, zeroIsEmpty = 1, 2, 4
	id, flags := r.dword(), r.dword()
	set := &tileset{count: r.dword(), size: image.Pt(r.word(), r.word()), zeroIsEmpty: flags&zeroIsEmpty != 0}
	r.take(16)
	if r.text(); flags&isLinked != 0 {
		r.take(8)
	}
	if flags&hasTiles != 0 {
		set.data = r.take(r.dword())
		f.tilesets[id] = set
	}
}
