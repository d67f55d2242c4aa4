package gfx

import "golang.org/x/sys/cpu"

// The vector kernels work on whole strips of vectorPixels columns, and write back
// unchanged what lies beyond the area. So the surface must be a Canvas's, and the image
// a payload's or newImage's: all of them have that much room to spare.

func fill(target *surface, where area, color Color) {
	if !cpu.X86.HasAVX2 {
		fillWords(target, where, color)
		return
	}
	fillAVX2(&target.pixels[target.first(where)], where.x.length(), where.y.length(), target.width, color)
}

func stamp(target *surface, where area, from source) {
	if !cpu.X86.HasAVX2 {
		stampWords(target, where, from)
		return
	}
	stampAVX2(&target.pixels[target.first(where)], where.x.length(), where.y.length(), target.width,
		&from.Pixels[from.first], &from.Alpha[from.first], from.rowStep, from.mirrored)
}

// The steps of mixAVX2 that a call needs.
const (
	mixMirrored = 1 << iota
	mixHard
	mixTinted
	mixDithered
	mixOnCanvas
	mixAdd
	mixMultiply
)

// mixing is the rest of mixAVX2's arguments.
type mixing struct {
	pixels      *Color
	alpha       *uint8
	targetAlpha *uint8
	rowStep     int
	steps       int
	brush       *brush
	// dither has a mask of four pixels for each value, mod 4, of the rows left.
	dither [4]uint64
}

func mix(target *surface, where area, from source, with *brush) {
	if !cpu.X86.HasAVX2 {
		mixWords(target, where, from, with)
		return
	}
	first := target.first(where)
	if from.soft && !from.mirrored && target.alpha == nil && *with == plainBrush {
		mixPlainAVX2(&target.pixels[first], where.x.length(), where.y.length(), target.width,
			&from.Pixels[from.first], &from.Alpha[from.first], from.rowStep)
		return
	}
	m := mixing{pixels: &from.Pixels[from.first], alpha: &from.Alpha[from.first], rowStep: from.rowStep, brush: with}
	m.steps = [...]int{BlendNormal: 0, BlendAdd: mixAdd, BlendMultiply: mixMultiply}[with.mode]
	if from.mirrored {
		m.steps |= mixMirrored
	}
	if !from.soft {
		m.steps |= mixHard
	}
	if with.red&with.green&with.blue != 255 {
		m.steps |= mixTinted
	}
	if with.dither != noDither {
		m.steps |= mixDithered
		for left := range m.dither {
			m.dither[left] = with.ditherLanes(where.x.from, where.y.until-left) * 0xFFFF
		}
	}
	if target.alpha != nil && m.steps&mixMultiply == 0 {
		m.steps, m.targetAlpha = m.steps|mixOnCanvas, &target.alpha[first]
	}
	mixAVX2(&target.pixels[first], where.x.length(), where.y.length(), target.width, &m)
}

func fade(target *surface, where area, by fading) {
	if !cpu.X86.HasAVX2 {
		fadePortable(target, where, by)
		return
	}
	fadeAVX2(&target.pixels[target.first(where)], where.x.length(), where.y.length(), target.width, &by)
}

// stretch shuffles if the columns all lie within one vector, as they do when an image is enlarged.
func stretch(strip, img *Image, columns, rows []int32) {
	least, greatest := min(columns[0], columns[len(columns)-1]), max(columns[0], columns[len(columns)-1])
	if !cpu.X86.HasAVX2 || greatest-least >= vectorPixels {
		stretchWords(strip, img, columns, rows)
		return
	}
	var lanes [vectorPixels]uint8
	for x, column := range columns {
		lanes[x%vectorPixels] = uint8(column - least)
	}
	stretchAVX2(&strip.Pixels[0], &strip.Alpha[0], &img.Pixels[least], &img.Alpha[least], &lanes, &rows[0], len(rows))
}

// turning is the rest of turnAVX2's arguments.
type turning struct {
	u, v                  [groupPixels]int64
	uPerGroup, vPerGroup  int64
	uPerRow, vPerRow      int64
	width, height, stride int32
}

func turn(band, img *Image, corner int, where area, u, v tileAxis) {
	if !cpu.X86.HasAVX2 {
		turnPortable(band, img, corner, where, u, v)
		return
	}
	t := turning{uPerGroup: groupPixels * u.perColumn, vPerGroup: groupPixels * v.perColumn, uPerRow: u.perRow, vPerRow: v.perRow,
		width: int32(img.TileWidth), height: int32(img.TileHeight), stride: int32(img.Width)}
	across, down := u.inRow(where.y.from), v.inRow(where.y.from)
	for lane, x := range [groupPixels]int{0, 1, 4, 5, 2, 3, 6, 7} {
		t.u[lane], t.v[lane] = across.at(where.x.from+x), down.at(where.x.from+x)
	}
	turnAVX2(&band.Pixels[0], &band.Alpha[0], bandWidth(where)/groupPixels, where.y.length(), &img.Pixels[corner], &img.Alpha[corner], &t)
}

//go:noescape
func turnAVX2(bandPixels *Color, bandAlpha *uint8, groups, height int, pixels *Color, alpha *uint8, t *turning)

//go:noescape
func fillAVX2(target *Color, width, height, stride int, color Color)

//go:noescape
func stampAVX2(target *Color, width, height, stride int, pixels *Color, alpha *uint8, rowStep int, mirrored bool)

//go:noescape
func mixAVX2(target *Color, width, height, stride int, m *mixing)

//go:noescape
func mixPlainAVX2(target *Color, width, height, stride int, pixels *Color, alpha *uint8, rowStep int)

//go:noescape
func fadeAVX2(target *Color, width, height, stride int, by *fading)

//go:noescape
func stretchAVX2(stripPixels *Color, stripAlpha *uint8, pixels *Color, alpha *uint8, lanes *[vectorPixels]uint8, rows *int32, height int)
