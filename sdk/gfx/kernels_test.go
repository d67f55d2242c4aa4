package gfx

import (
	"encoding/binary"
	"image"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestKernelsEqualTheirPortableForms(t *testing.T) {
	t.Run("this processor's", func(t *testing.T) { compareKernels(t, fill, blend) })
	t.Run("in words", func(t *testing.T) { compareKernels(t, fillWords, blendWords) })
}

func compareKernels(t *testing.T, fill func(*Frame, area, Color), blend func(*Frame, area, *Image, int, int, bool)) {
	random := rand.New(rand.NewPCG(1, 2))
	payload, _ := EncodeImage(image.NewNRGBA(image.Rect(0, 0, Width, Height)), 0, 0)
	for i := imageHeader; i < len(payload); i++ {
		payload[i] = byte(random.Uint32())
	}
	img, err := DecodeImage(payload)
	if err != nil {
		t.Fatal(err)
	}
	randomSpan := func(size int) span {
		length := 1 + random.IntN(size)>>random.IntN(5)
		from := []int{0, size - length, random.IntN(size - length + 1)}[random.IntN(3)]
		return span{from, from + length}
	}

	got, want := NewCanvas().Frame(), new(Frame)
	for range 3000 {
		where, color := area{randomSpan(Width), randomSpan(Height)}, Color(random.Uint32())
		kernel := []string{"fill", "fade", "blend", "mirror"}[random.IntN(4)]
		switch kernel {
		case "fill":
			fill(got, where, color)
			fillPortable(want, where, color)
		case "fade":
			by := newFading(color, uint16(random.IntN(256)))
			fade(got, where, by)
			fadePortable(want, where, by)
		case "blend":
			blend(got, where, img, where.first(), Width, false)
			blendPortable(want, where, img, where.first(), Width, false)
		case "mirror":
			last := (where.y.until-1)*Width + where.x.until - 1
			blend(got, where, img, last, -Width, true)
			blendPortable(want, where, img, last, -Width, true)
		}
		if *got != *want {
			t.Fatalf("%s of %v differs from its portable form", kernel, where)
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
	for _, width := range []int{1, 3, 1000, 4093, 4095, MaxImageSide} {
		payload := make([]byte, payloadSize(width*MaxImageSide))
		copy(payload, imageMagic)
		if _, err := binary.Encode(payload[len(imageMagic):], binary.LittleEndian, []uint32{imageVersion, uint32(width), MaxImageSide, 1, 1}); err != nil {
			t.Fatal(err)
		}
		img, err := DecodeImage(payload)
		if err != nil {
			t.Fatal(err)
		}
		for row := range MaxImageSide {
			for _, column := range []int{0, width - 1} {
				if x, y := img.tileCorner(uint64(row*width + column)); x != column || y != row {
					t.Fatalf("with %d columns, the tile at (%d, %d) is put at (%d, %d)", width, column, row, x, y)
				}
			}
		}
	}
}
