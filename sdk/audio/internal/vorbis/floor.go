package vorbis

import (
	"errors"
	"slices"
	"sync"

	"github.com/prometeu-go/prometeu/sdk/audio/internal/dsp"
)

const maxPosts = 65

// A floor codes the outline of a spectrum, in decibels, as straight lines between posts.
type floor struct {
	partitions []*floorClass
	multiplier int
	posts      []post // in the order of the packet
	fromLeft   []int  // indexes into posts
}

type floorClass struct {
	dimensions, subclassBits int
	master                   *codebook
	books                    []*codebook // nil codes a zero
}

// A post's height is predicted from the nearest earlier posts on either side.
type post struct{ x, left, right int }

// A curve is a floor's heights in one packet.
type curve struct {
	heights [maxPosts]int
	drawn   [maxPosts]bool
}

// amplitudes has 256 equal steps from -140 dB to 0.
var amplitudes = sync.OnceValue(func() *[256]float32 {
	const step = 0.9389798010476961 // 10^(-7/256)
	var table [256]float32
	for i, level := 255, 1.0; i >= 0; i, level = i-1, dsp.Mul(level, step) {
		table[i] = float32(level)
	}
	return &table
})

func (r *setupReader) readFloor() *floor {
	const part = "floor"
	if r.index(16, 2, part) == 0 && r.err == nil {
		r.err = errors.New("it uses floor type 0, from the earliest encoders; encode it again")
	}
	classOf, classCount := make([]int, r.read(5)), 0
	for i := range classOf {
		classOf[i] = r.read(4)
		classCount = max(classCount, classOf[i]+1)
	}
	classes := make([]floorClass, classCount)
	for i := range classes {
		class := &classes[i]
		class.dimensions, class.subclassBits = r.read(3)+1, r.read(2)
		if class.subclassBits > 0 {
			class.master = r.book(part)
		}
		class.books = make([]*codebook, 1<<class.subclassBits)
		for j := range class.books {
			if number := r.index(8, len(r.codebooks)+1, part); number > 0 {
				class.books[j] = r.codebooks[number-1]
			}
		}
	}

	f := &floor{multiplier: r.read(2) + 1, fromLeft: []int{0, 1}}
	rangeBits := r.read(4)
	f.posts = []post{{x: 0}, {x: 1 << rangeBits}}
	for _, class := range classOf {
		f.partitions = append(f.partitions, &classes[class])
		for range classes[class].dimensions {
			r.require(f.addPost(r.read(rangeBits)), part)
		}
	}
	return f
}

func (f *floor) addPost(x int) bool {
	at, taken := slices.BinarySearchFunc(f.fromLeft, x, func(index, x int) int { return f.posts[index].x - x })
	if taken || len(f.posts) == maxPosts {
		return false
	}
	f.posts = append(f.posts, post{x, f.fromLeft[at-1], f.fromLeft[at]})
	f.fromLeft = slices.Insert(f.fromLeft, at, len(f.posts)-1)
	return true
}

// read reads a packet's curve, and reports whether the channel has one. If not, it is silent.
func (f *floor) read(r *bitReader, c *curve) bool {
	if !r.flag() {
		return false
	}
	limit := [...]int{256, 128, 86, 64}[f.multiplier-1]
	*c = curve{}
	for i := range 2 {
		c.heights[i], c.drawn[i] = min(r.read(width(limit-1)), limit-1), true
	}
	next := 2
	for _, class := range f.partitions {
		subclasses := 0
		if class.master != nil {
			subclasses = r.entry(class.master.code)
		}
		for range class.dimensions {
			correction := 0
			if book := class.books[subclasses&(len(class.books)-1)]; book != nil {
				correction = r.entry(book.code)
			}
			f.place(c, next, correction, limit)
			subclasses >>= class.subclassBits
			next++
		}
	}
	return !r.exhausted()
}

// place sets a post's height from its prediction. Corrections alternate below and above it
// until one side runs out of room.
func (f *floor) place(c *curve, index, correction, limit int) {
	p := f.posts[index]
	left, right := f.posts[p.left].x, f.posts[p.right].x
	height := c.heights[p.left] + (c.heights[p.right]-c.heights[p.left])*(p.x-left)/(right-left)
	below, above := height, limit-height
	switch {
	case correction == 0:
	case correction >= 2*min(below, above) && above > below:
		height = correction
	case correction >= 2*min(below, above):
		height = limit - 1 - correction
	case correction%2 == 1:
		height -= (correction + 1) / 2
	default:
		height += correction / 2
	}
	c.heights[index] = min(max(height, 0), limit-1)
	if correction != 0 {
		c.drawn[index], c.drawn[p.left], c.drawn[p.right] = true, true, true
	}
}

// apply multiplies a spectrum by a curve.
func (f *floor) apply(c *curve, spectrum []float32) {
	table := amplitudes()
	fromX, fromY := 0, c.heights[0]*f.multiplier
	for _, index := range f.fromLeft[1:] {
		if !c.drawn[index] {
			continue
		}
		toX, toY := f.posts[index].x, c.heights[index]*f.multiplier
		rise, run := int32(toY-fromY), int32(toX-fromX)
		for x := fromX; x < min(toX, len(spectrum)); x++ {
			spectrum[x] = dsp.Mul(spectrum[x], table[uint8(int32(fromY)+rise*int32(x-fromX)/run)])
		}
		fromX, fromY = toX, toY
	}
	for x := fromX; x < len(spectrum); x++ {
		spectrum[x] = dsp.Mul(spectrum[x], table[fromY])
	}
}
