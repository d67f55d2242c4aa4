package aseprite

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"slices"

	"github.com/prometeu-go/prometeu/internal/importer/internal/raster"
	"github.com/prometeu-go/prometeu/sdk/gfx"
)

// maxWork bounds the pixels that are unpacked or blended, over all frames.
const maxWork = 1 << 29

var errTooMuchWork = fmt.Errorf("its cels are %w of %d pixels each and %d together", raster.ErrLimit, gfx.MaxImagePixels, maxWork)

func area(size image.Point) int { return size.X * size.Y }

func (f *file) checkWork() error {
	work, tiles := 0, 0
	for _, set := range f.tilesets {
		if tiles += min(set.count, maxWork) * area(set.size); tiles > gfx.MaxImagePixels {
			return errTooMuchWork
		}
	}
	for _, each := range f.frames {
		for _, c := range each.cels {
			if c.kind == tilemapCel {
				work += area(f.size)
			}
			for group := f.composedParent(c.layer); group != nil; group = f.composedParent(group) {
				work += area(f.size)
			}
			if work += area(c.place.Size()); work > maxWork || area(c.place.Size()) > gfx.MaxImagePixels {
				return errTooMuchWork
			}
		}
	}
	return nil
}

// composedParent gives the group around a layer, if groups are flattened by themselves and then blended as one.
func (f *file) composedParent(l *layer) *layer {
	if f.flags&groupsAreComposed == 0 {
		return nil
	}
	return l.parent
}

func (f *file) flatten(target *image.NRGBA, shown frame) error {
	members := map[*layer][]*layer{}
	for _, index := range slices.Sorted(maps.Keys(shown.cels)) {
		for l, isNew := f.layers[index], true; l != nil && isNew; l = f.composedParent(l) {
			parent := f.composedParent(l)
			isNew = members[parent] == nil
			members[parent] = append(members[parent], l)
		}
	}
	return f.drawGroup(target, shown, members, nil)
}

func (f *file) drawGroup(target *image.NRGBA, shown frame, members map[*layer][]*layer, group *layer) error {
	// A cel's z-index moves it by so many layers.
	z := func(l *layer) int { return cmp.Or(shown.cels[l.index], &cel{}).z }
	slices.SortStableFunc(members[group], func(a, b *layer) int { return cmp.Or(a.index+z(a)-b.index-z(b), z(a)-z(b)) })
	for _, l := range members[group] {
		if c := shown.cels[l.index]; c != nil && l.kind != groupLayer {
			if err := f.drawCel(target, c, shown.palette); err != nil {
				return err
			}
		} else if members[l] != nil {
			own := image.NewNRGBA(target.Rect)
			if err := f.drawGroup(own, shown, members, l); err != nil {
				return err
			}
			f.paint(target, own.Rect, l.mode, l.opacity, func(x, y int) pixel { return rgba(own.Pix[own.PixOffset(x, y):]) })
		}
	}
	return nil
}

func rgba(data []byte) pixel { return pixel{int(data[0]), int(data[1]), int(data[2]), int(data[3])} }

// paint blends a source, whose own corner is (0, 0), over a place in the target.
func (f *file) paint(target *image.NRGBA, place image.Rectangle, mode, opacity int, source func(x, y int) pixel) {
	if f.depth == 2 && mode >= hueMode && mode <= luminosityMode {
		mode = normalMode // as grey has no hue
	}
	part := place.Intersect(target.Rect)
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if over := source(x-place.Min.X, y-place.Min.Y); over[alpha] != 0 {
				at := target.Pix[target.PixOffset(x, y):]
				blended := blend(rgba(at), over, mode, opacity)
				at[0], at[1], at[2], at[3] = byte(blended[0]), byte(blended[1]), byte(blended[2]), byte(blended[3])
			}
		}
	}
}

func (f *file) drawCel(target *image.NRGBA, c *cel, palette *[256]pixel) (err error) {
	color := func(data []byte, index int) pixel {
		switch at := data[index*f.depth:]; {
		case f.depth == 4:
			return rgba(at)
		case f.depth == 2:
			return pixel{int(at[0]), int(at[0]), int(at[0]), int(at[1])}
		case int(at[0]) == f.clearInk && c.layer.flags&backgroundLayer == 0:
			return pixel{}
		default:
			return palette[at[0]]
		}
	}
	data, width, opacity := c.data, c.place.Dx(), multiply(c.opacity, c.layer.opacity)
	if c.kind == tilemapCel {
		return f.drawTilemap(target, c, opacity, color)
	}
	if size := area(c.place.Size()) * f.depth; c.kind == compressedCel {
		data, err = inflate(data, size)
	} else if len(data) < size {
		err = errTruncated
	}
	if err == nil {
		f.paint(target, c.place, c.layer.mode, opacity, func(x, y int) pixel { return color(data, y*width+x) })
	}
	return err
}

func (f *file) drawTilemap(target *image.NRGBA, c *cel, opacity int, color func(data []byte, index int) pixel) error {
	set := f.tilesets[c.layer.tileset]
	if set == nil {
		return errors.New("a tilemap's tileset is not in the file")
	}
	entries, err := inflate(c.data, 4*area(c.place.Size()))
	if err == nil && !set.isUnpacked {
		set.data, err = inflate(set.data, set.count*area(set.size)*f.depth)
		set.isUnpacked = true
	}
	if err != nil {
		return err
	}
	width, height := set.size.X, set.size.Y
	place := image.Rect(0, 0, c.place.Dx()*width, c.place.Dy()*height).Add(c.place.Min)
	f.paint(target, place, c.layer.mode, opacity, func(x, y int) pixel {
		entry := int(le.Uint32(entries[4*(y/height*c.place.Dx()+x/width):]))
		id, u, v := entry&c.idMask, x%width, y%height
		if entry&c.flipX != 0 {
			u = width - 1 - u
		}
		if entry&c.flipY != 0 {
			v = height - 1 - v
		}
		if entry&c.flipDiagonal != 0 {
			u, v = v, u
		}
		if id >= set.count || id == 0 && set.zeroIsEmpty || u >= width || v >= height {
			return pixel{}
		}
		return color(set.data, (id*height+v)*width+u)
	})
	return nil
}

func inflate(packed []byte, size int) ([]byte, error) {
	const bestRatio = 1032 // of deflate
	if size > bestRatio*len(packed) {
		return nil, errTruncated
	}
	source, err := zlib.NewReader(bytes.NewReader(packed))
	data := make([]byte, size)
	if err == nil {
		_, err = io.ReadFull(source, data)
	}
	if err != nil {
		return nil, fmt.Errorf("%w (%v)", errTruncated, err)
	}
	return data, nil
}
