package mp3

import "encoding/binary"

// A bitReader reads highest bit first. Past the end it reads zeros.
type bitReader struct {
	data     []byte
	position int
}

func (r *bitReader) peek() uint32 {
	rest := r.data[min(r.position>>3, len(r.data)):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return uint32(binary.BigEndian.Uint64(rest) << (r.position & 7) >> 32)
}

func (r *bitReader) read(count int) int {
	value := r.peek() >> (32 - count)
	r.position += count
	return int(value)
}

func (r *bitReader) flag() bool { return r.read(1) == 1 }

// The ways to divide a granule into bands.
const (
	longLayout  = iota
	shortLayout // three short windows
	mixedLayout // long at the bottom, short above
	layoutCount
)

const (
	shortBlock = 2 // the block type that has short windows
	longWindow = 3 // a band's window, if it isn't one of the three short ones
	maxBands   = 39
)

// A band is a run of lines that share a scale factor.
type band struct{ start, end, window int }

// newLayouts lists the bands in the order that their lines are coded. A short band comes three times, once for each
// window. A mixed block has long bands below the fourth short one.
func newLayouts(h header) (layouts [layoutCount][]band) {
	widths := bandWidthsAt(h.rate())
	start := 0
	for _, width := range widths.long {
		layouts[longLayout] = append(layouts[longLayout], band{start, start + width, longWindow})
		start += width
	}
	start = 0
	for _, width := range widths.short {
		for window := range 3 {
			layouts[shortLayout] = append(layouts[shortLayout], band{start, start + width, window})
			start += width
		}
	}
	upper := layouts[shortLayout][9:]
	for _, b := range layouts[longLayout] {
		if b.end <= upper[0].start {
			layouts[mixedLayout] = append(layouts[mixedLayout], b)
		}
	}
	layouts[mixedLayout] = append(layouts[mixedLayout], upper...)
	return layouts
}

type sideInfo struct {
	mainDataBegin int
	granules      [2][2]granule // by number, then channel
}

// A granule says how one channel's 576 lines are coded.
type granule struct {
	bitCount  int
	blockType int
	layout    int
	bands     []band

	factorGroups [4]factorGroup
	gain         int
	windowGains  [longWindow + 1]int
	factorShift  int // a scale factor counts in half or whole powers of two
	preemphasis  bool
	intensityLog int // in MPEG-2, the size of a step of intensity

	regions   [3]region // of the lines that are coded in pairs
	quadTable int       // for the small lines after them
}

// A factorGroup is a run of scale factors of one width.
type factorGroup struct {
	count, bits int
	shared      bool // with the first granule
}

type region struct{ end, table int }

// readSideInfo reads the fields in the standard's order. In its names, sharing is scfsi, bitCount part2_3_length,
// pairedLines twice big_values, gain global_gain, and compression scalefac_compress.
func readSideInfo(f frame, layouts *[layoutCount][]band) (side sideInfo) {
	h, r := f.header(), &bitReader{data: f.sideInfo()}
	var sharing [2]int
	if h.lowRate() {
		side.mainDataBegin = r.read(8)
		r.position += h.channels()
	} else {
		side.mainDataBegin = r.read(9)
		r.position += 7 - 2*h.channels()
		for channel := range h.channels() {
			sharing[channel] = r.read(4)
		}
	}
	for number := range h.granules() {
		for channel := range h.channels() {
			g := &side.granules[number][channel]
			g.bitCount = r.read(12)
			pairedLines := min(2*r.read(9), granuleSize)
			g.gain = r.read(8)
			if h.lowRate() {
				compression := r.read(9)
				g.readBlock(r, layouts, pairedLines)
				g.groupLowRateFactors(compression, channel == 1 && h.intensity())
			} else {
				compression := r.read(4)
				g.readBlock(r, layouts, pairedLines)
				g.groupFactors(compression, sharing[channel]*number)
				g.preemphasis = r.flag()
			}
			g.factorShift, g.quadTable = 1+r.read(1), r.read(1)
		}
	}
	return side
}

// readBlock reads the block's type, and the three regions of paired lines, each with its Huffman table. A block that
// switches windows has only two, at fixed bands.
func (g *granule) readBlock(r *bitReader, layouts *[layoutCount][]band, pairedLines int) {
	lastBands := [3]int{7, maxBands, maxBands}
	if switching := r.flag(); switching {
		g.blockType = r.read(2)
		if mixed := r.flag(); g.blockType == shortBlock && mixed {
			g.layout = mixedLayout
		} else if g.blockType == shortBlock {
			g.layout, lastBands[0] = shortLayout, 8
		}
		g.regions[0].table, g.regions[1].table = r.read(5), r.read(5)
		for window := range 3 {
			g.windowGains[window] = 8 * r.read(3)
		}
	} else {
		g.regions[0].table, g.regions[1].table, g.regions[2].table = r.read(5), r.read(5), r.read(5)
		lastBands[0] = r.read(4)
		lastBands[1] = lastBands[0] + 1 + r.read(3)
	}
	g.bands = layouts[g.layout]
	for i, last := range lastBands {
		g.regions[i].end = min(g.bands[min(last, len(g.bands)-1)].end, pairedLines)
	}
}

func (g *granule) groupFactors(compression, sharing int) {
	counts := [layoutCount][4]int{{6, 5, 5, 5}, {9, 9, 9, 9}, {8, 9, 9, 9}}[g.layout]
	for i, count := range counts {
		g.factorGroups[i] = factorGroup{count, factorBits[compression][i/2], g.layout == longLayout && sharing>>(3-i)&1 != 0}
	}
}

// groupLowRateFactors unpacks MPEG-2's widths, which are the digits of one number in mixed radix.
func (g *granule) groupLowRateFactors(compression int, intensity bool) {
	schemes := lowRateSchemes[:3]
	if intensity {
		schemes, g.intensityLog, compression = lowRateSchemes[3:], compression&1, compression>>1
	}
	scheme := schemes[0]
	for _, next := range schemes {
		if compression >= next.first {
			scheme = next
		}
	}
	g.preemphasis = scheme.preemphasis
	digits := compression - scheme.first
	for i := 3; i >= 0; i-- {
		g.factorGroups[i] = factorGroup{count: scheme.counts[g.layout][i], bits: digits % scheme.radixes[i]}
		digits /= scheme.radixes[i]
	}
}
