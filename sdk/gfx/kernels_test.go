package gfx

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

type kernels struct {
	fill  func(*surface, area, Color)
	stamp func(*surface, area, source)
	mix   func(*surface, area, source, *brush)
}

func TestKernelsEqualTheirPortableForms(t *testing.T) {
	for _, width := range []int{Width, 37, 5} {
		compareKernels(t, "this processor's", kernels{fill, stamp, mix}, width)
		compareKernels(t, "the words'", kernels{fillWords, stampWords, mixWords}, width)
	}
}

func noise(random *rand.Rand, width, height int) *Image {
	img := newImage(width, height)
	for i := range img.Pixels {
		img.Pixels[i], img.Alpha[i] = Color(random.Uint32()), level(random)
	}
	return &img
}

func level(random *rand.Rand) uint8 { return []uint8{0, 255, uint8(random.Uint32())}[random.IntN(3)] }

func compareKernels(t *testing.T, whose string, k kernels, width int) {
	const height = 20
	random := rand.New(rand.NewPCG(1, 2))
	randomSpan := func(size int) span {
		length := 1 + random.IntN(size)>>random.IntN(5)
		from := []int{0, size - length, random.IntN(size - length + 1)}[random.IntN(3)]
		return span{from, from + length}
	}
	img := noise(random, width, height)
	for range 1500 {
		under := noise(random, width, height)
		got, want := &surface{under.Pixels, nil, width, height}, &surface{slices.Clone(under.Pixels), nil, width, height}
		if random.IntN(2) == 0 {
			got.alpha, want.alpha = under.Alpha, slices.Clone(under.Alpha)
		}
		where, color := area{randomSpan(width), randomSpan(height)}, Color(random.Uint32())
		img.soft = random.IntN(2) == 0
		from := source{img, got.first(where), width, false}
		if random.IntN(2) == 0 {
			from = source{img, (where.y.until-1)*width + where.x.until - 1, -width, true}
		}
		with := brush{uint16(level(random)), uint16(level(random)), uint16(level(random)), uint16(level(random)),
			uint16(random.IntN(3)), []uint16{noDither, uint16(random.Uint32())}[random.IntN(2)]}
		if random.IntN(4) == 0 {
			with = plainBrush
		}
		kernel := []string{"fill", "fade", "stamp", "mix", "mix", "mix"}[random.IntN(6)]
		switch kernel {
		case "fill":
			k.fill(got, where, color)
			fillPortable(want, where, color)
		case "fade":
			by := newFading(color, uint16(random.IntN(256)))
			fade(got, where, by)
			fadePortable(want, where, by)
		case "stamp":
			k.stamp(got, where, from)
			stampPortable(want, where, from)
		case "mix":
			k.mix(got, where, from, &with)
			mixPortable(want, where, from, &with)
		}
		if !slices.Equal(got.pixels, want.pixels) || !slices.Equal(got.alpha, want.alpha) {
			t.Fatalf("%s %s of %v, with %+v, differs from its portable form", whose, kernel, where, with)
		}
	}
}

func TestMixIsExactForEveryPairOfAlphas(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	img, under := noise(random, 256, 256), noise(random, 256, 256)
	for i := range img.Alpha {
		img.Alpha[i], under.Alpha[i], img.soft = uint8(i), uint8(i>>8), true
	}
	got, want := &surface{under.Pixels, under.Alpha, 256, 256}, &surface{slices.Clone(under.Pixels), slices.Clone(under.Alpha), 256, 256}
	mix(got, got.bounds(), source{Image: img, rowStep: 256}, &plainBrush)
	mixPortable(want, want.bounds(), source{Image: img, rowStep: 256}, &plainBrush)
	if !slices.Equal(got.pixels, want.pixels) || !slices.Equal(got.alpha, want.alpha) {
		t.Fatal("mix differs from its portable form")
	}
}

func TestStretchEqualsItsPortableForm(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	img, got, want := noise(random, 40, 8), newImage(vectorPixels, 4), newImage(vectorPixels, 4)
	for range 2000 {
		columns, rows := make([]int32, 1+random.IntN(vectorPixels)), []int32{280, 280, 0, 40 * random.Int32N(8)}
		reach := 1 + random.Int32N(20)
		start := random.Int32N(41 - reach)
		for i := range columns {
			columns[i] = start + random.Int32N(reach)
		}
		if slices.Sort(columns); random.IntN(2) == 0 {
			slices.Reverse(columns)
		}
		[]func(strip, img *Image, columns, rows []int32){stretch, stretchWords}[random.IntN(2)](&got, img, columns, rows)
		stretchPortable(&want, img, columns, rows)
		for i := range got.Pixels {
			if i%vectorPixels < len(columns) && (got.Pixels[i] != want.Pixels[i] || got.Alpha[i] != want.Alpha[i]) {
				t.Fatalf("the columns %v differ from their portable form", columns)
			}
		}
	}
}

func TestMixIsExactForEveryWeightAndDifference(t *testing.T) {
	img, got, want := newImage(256, 128), newImage(256, 128), newImage(256, 128)
	for i := range img.Pixels {
		from, to := Color(i>>9<<5|i>>10), Color(0)
		if i>>8&1 == 0 {
			from, to = to, from
		}
		img.Pixels[i], img.Alpha[i], img.soft, got.Pixels[i], want.Pixels[i] = to, uint8(i), true, from, from
	}
	where := area{span{0, 256}, span{0, 128}}
	mix(&surface{got.Pixels, nil, 256, 128}, where, source{Image: &img, rowStep: 256}, &plainBrush)
	mixPortable(&surface{want.Pixels, nil, 256, 128}, where, source{Image: &img, rowStep: 256}, &plainBrush)
	if !slices.Equal(got.Pixels, want.Pixels) {
		t.Fatal("mix differs from its portable form")
	}
}

func TestTurnEqualsItsPortableForm(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	img, got, want := noise(random, 40, 30), newImage(48, 20), newImage(48, 20)
	img.TileWidth, img.TileHeight = 20, 15
	for range 2000 {
		sin, cos := sinCos(random.Int64())
		scale := func() int64 {
			return (leastScale + random.Int64N(greatestScale)>>random.IntN(14)) * (1 - 2*random.Int64N(2))
		}
		centre, where := point{random.Int64N(50 * subpixels), random.Int64N(30 * subpixels)}, area{span{3, 4 + random.IntN(48)}, span{5, 25}}
		u, v := newTileAxis(cos, sin, scale(), centre, img.TileWidth), newTileAxis(-sin, cos, scale(), centre, img.TileHeight)
		turn(&got, img, 15*40+20, where, u, v)
		turnPortable(&want, img, 15*40+20, where, u, v)
		for i := range bandWidth(where) * where.y.length() {
			if i%bandWidth(where) < where.x.length() && (got.Alpha[i] != want.Alpha[i] || want.Alpha[i] != 0 && got.Pixels[i] != want.Pixels[i]) {
				t.Fatalf("the axes %v and %v differ from their portable form", u, v)
			}
		}
	}
}

// Processors' sines differ by about 1e-11 of this unit.
func TestNoSineIsNearATie(t *testing.T) {
	for angle := range fullTurn {
		exact := 65536 * math.Sin(2*math.Pi*float64(angle)/fullTurn)
		sin, _ := sinCos(int64(angle))
		if _, cos := sinCos(int64(angle - fullTurn/4)); cos != sin || math.Abs(exact-float64(sin)) > 0.5-1e-7 {
			t.Fatalf("the sine of %d is %v, and became %d and %d", angle, exact, sin, cos)
		}
	}
}

func TestSquareRootIsExactAroundSquares(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		root := new(big.Int).SetUint64(1 + random.Uint64()>>(1+random.IntN(63)))
		number := new(big.Int).Mul(root, root)
		number.Add(number, big.NewInt(random.Int64N(3)-1))
		got := squareRoot(new(big.Int).Rsh(number, 64).Uint64(), number.Uint64())
		if want := new(big.Int).Sqrt(number).Uint64(); got != want {
			t.Fatalf("the square root of %v is %d, not %d", number, want, got)
		}
	}
}

func TestTileCornerIsExactInTheLargestImages(t *testing.T) {
	for _, width := range []int{1, 3, 1000, 4093, 4095, 4096, MaxImageSide - 1, MaxImageSide} {
		height := min(MaxImageSide, MaxImagePixels/width)
		payload := make([]byte, payloadSize(width*height))
		copy(payload, imageMagic)
		if _, err := binary.Encode(payload[len(imageMagic):], binary.LittleEndian, []uint32{hardVersion, uint32(width), uint32(height), 1, 1}); err != nil {
			t.Fatal(err)
		}
		img, err := DecodeImage(payload)
		if err != nil {
			t.Fatal(err)
		}
		for row := range height {
			for _, column := range []int{0, width - 1} {
				if x, y := img.tileCorner(uint64(row*width + column)); x != column || y != row {
					t.Fatalf("with %d columns, the tile at (%d, %d) is put at (%d, %d)", width, column, row, x, y)
				}
			}
		}
	}
}
