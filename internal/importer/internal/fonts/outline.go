package fonts

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"unicode/utf8"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/prometeu-go/prometeu/sdk/gfx"
)

const (
	// DefaultSize and MaxSize are the pixels of an em.
	DefaultSize = 12
	MaxSize     = 128
	// Past this side, x/image rasterizes in floating point.
	largestGlyph = 512
	// Unicode's later planes hold no glyphs of their own.
	lastCharacter = 0x3FFFF
)

// outlines is a TrueType or OpenType file that is being rasterized.
type outlines struct {
	font
	file       *sfnt.Font
	buffer     sfnt.Buffer
	rasterizer vector.Rasterizer
	size       fixed.Int26_6
	ascent     int
}

// FromOutlines rasterizes a TrueType or OpenType file. With no characters given, it takes all that the file has.
func FromOutlines(data []byte, size int, characters string) (payload []byte, missing []rune, err error) {
	o := outlines{size: fixed.I(size)}
	if o.file, err = sfnt.Parse(data); err != nil {
		return nil, nil, fmt.Errorf("this is not a TrueType or OpenType font that can be read (%w)", err)
	}
	metrics, err := o.file.Metrics(&o.buffer, o.size, xfont.HintingNone)
	if err != nil {
		return nil, nil, fmt.Errorf("the font is damaged (%w)", err)
	}
	o.ascent = metrics.Ascent.Round()
	o.lineHeight = max(metrics.Height.Round(), o.ascent+metrics.Descent.Round())

	wanted := []rune(characters + " \uFFFD")
	for character := ' '; characters == "" && character <= lastCharacter; character++ {
		wanted = append(wanted, character)
	}
	slices.Sort(wanted)
	kerned := map[rune]sfnt.GlyphIndex{}
	for _, character := range slices.Compact(wanted) {
		index, err := o.file.GlyphIndex(&o.buffer, character)
		// Glyph 0 is the font's own mark for a missing character, so it stands in for U+FFFD.
		if err == nil && (character < ' ' || index == 0 && character != utf8.RuneError) {
			if characters != "" && character > ' ' {
				missing = append(missing, character)
			}
			continue
		}
		if err == nil {
			err = o.add(character, index)
		}
		if errors.Is(err, errTooLarge) {
			return nil, nil, err
		} else if err != nil {
			return nil, nil, fmt.Errorf("the glyph of %U can't be read (%w)", character, err)
		}
		if isKerned(character) {
			kerned[character] = index
		}
	}
	o.addKerning(kerned)
	payload, err = o.encode()
	return payload, missing, err
}

// isKerned picks Latin, Greek, Cyrillic and the quotation marks, since a file can only be asked about one pair at a time.
func isKerned(r rune) bool {
	return r < 0x180 || r >= 0x386 && r <= 0x45F || r >= 0x2018 && r <= 0x201E
}

func (o *outlines) addKerning(kerned map[rune]sfnt.GlyphIndex) {
	for first, firstIndex := range kerned {
		for second, secondIndex := range kerned {
			// A pair that the file doesn't list is an error too.
			if amount, err := o.file.Kern(&o.buffer, firstIndex, secondIndex, o.size, xfont.HintingNone); err == nil && amount.Round() != 0 {
				o.pairs = append(o.pairs, gfx.KerningPair{First: first, Second: second, Amount: int32(amount.Round())})
			}
		}
	}
}

func (o *outlines) add(character rune, index sfnt.GlyphIndex) error {
	advance, err := o.file.GlyphAdvance(&o.buffer, index, o.size, xfont.HintingNone)
	if err != nil {
		return err
	}
	segments, err := o.file.LoadGlyph(&o.buffer, index, o.size, nil)
	if err != nil && !errors.Is(err, sfnt.ErrColoredGlyph) {
		return err
	}
	exact := segments.Bounds()
	bounds := image.Rect(exact.Min.X.Floor(), exact.Min.Y.Floor(), exact.Max.X.Ceil(), exact.Max.Y.Ceil())
	if max(bounds.Dx(), bounds.Dy()) > largestGlyph {
		return errTooLarge
	}
	if err := o.reserve(bounds.Size()); err != nil {
		return err
	}
	coverage := image.NewAlpha(image.Rectangle{Max: bounds.Size()})
	if !bounds.Empty() {
		o.trace(segments, bounds)
		o.rasterizer.Draw(coverage, coverage.Rect, image.Opaque, image.Point{})
	}
	picture := image.NewNRGBA(coverage.Rect)
	for i, alpha := range coverage.Pix {
		*(*[4]byte)(picture.Pix[4*i:]) = [4]byte{0xFF, 0xFF, 0xFF, alpha}
	}
	o.glyphs = append(o.glyphs, glyph{character, picture, bounds.Min.Add(image.Pt(0, o.ascent)), advance.Round()})
	return nil
}

// trace gives the rasterizer only straight lines. Its own curves use floats, which some processors fuse.
func (o *outlines) trace(segments sfnt.Segments, bounds image.Rectangle) {
	const steps = 8
	o.rasterizer.Reset(bounds.Dx(), bounds.Dy())
	place := func(p fixed.Point26_6) (x, y float32) {
		p = p.Sub(fixed.P(bounds.Min.X, bounds.Min.Y))
		return float32(p.X) / 64, float32(p.Y) / 64
	}
	var pen fixed.Point26_6
	for _, segment := range segments {
		degree := [...]int{sfnt.SegmentOpMoveTo: 1, sfnt.SegmentOpLineTo: 1, sfnt.SegmentOpQuadTo: 2, sfnt.SegmentOpCubeTo: 3}[segment.Op]
		controls := [4]fixed.Point26_6{pen, segment.Args[0], segment.Args[1], segment.Args[2]}
		for step := 1; step < steps && degree > 1; step++ {
			o.rasterizer.LineTo(place(pointOnCurve(controls, degree, step, steps)))
		}
		if pen = controls[degree]; segment.Op == sfnt.SegmentOpMoveTo {
			o.rasterizer.ClosePath()
			o.rasterizer.MoveTo(place(pen))
		} else {
			o.rasterizer.LineTo(place(pen))
		}
	}
	o.rasterizer.ClosePath()
}

// pointOnCurve is de Casteljau's construction, with all of its divisions left to the end.
func pointOnCurve(controls [4]fixed.Point26_6, degree, step, steps int) fixed.Point26_6 {
	var xs, ys [4]int
	for i, control := range controls {
		xs[i], ys[i] = int(control.X), int(control.Y)
	}
	divisor := 1
	for ; degree > 0; degree-- {
		for i := range degree {
			xs[i], ys[i] = xs[i]*(steps-step)+xs[i+1]*step, ys[i]*(steps-step)+ys[i+1]*step
		}
		divisor *= steps
	}
	return fixed.Point26_6{X: fixed.Int26_6(xs[0] / divisor), Y: fixed.Int26_6(ys[0] / divisor)}
}
