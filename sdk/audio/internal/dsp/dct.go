package dsp

import "math/bits"

type point struct{ re, im float32 }

func (p point) times(q point) point {
	return point{Mul(p.re, q.re) - Mul(p.im, q.im), Mul(p.re, q.im) + Mul(p.im, q.re)}
}

// rotation returns exp(-i*pi*numerator/denominator).
func rotation(numerator, denominator int) point {
	return point{CosPi(numerator, denominator), CosPi(2*numerator+denominator, 2*denominator)}
}

// A DCT4 is the type-IV cosine transform of one size, done as a Fourier transform of half that size.
type DCT4 struct {
	twist []point // applied before and after the Fourier transform
	roots []point
	work  []point
}

// NewDCT4 prepares a transform whose size is a power of two, and at least 4.
func NewDCT4(size int) *DCT4 {
	t := &DCT4{twist: make([]point, size/2), roots: make([]point, size/4), work: make([]point, size/2)}
	for n := range t.twist {
		t.twist[n] = rotation(8*n+1, 8*size)
	}
	for n := range t.roots {
		t.roots[n] = rotation(4*n, size)
	}
	return t
}

// Transform replaces each x[k] with the sum of x[n]*cos(pi/size*(n+1/2)*(k+1/2)).
func (t *DCT4) Transform(x []float32) {
	work, last := t.work, len(x)-1
	unusedBits := bits.LeadingZeros32(uint32(len(work) - 1))
	for n, twist := range t.twist {
		work[bits.Reverse32(uint32(n))>>unusedBits] = point{x[2*n], x[last-2*n]}.times(twist)
	}
	for half, stride := 1, len(t.roots); stride > 0; half, stride = half*2, stride/2 {
		for start := 0; start < len(work); start += 2 * half {
			low, high := work[start:][:half], work[start+half:][:half]
			for i, a := range low {
				b := high[i].times(t.roots[i*stride])
				low[i], high[i] = point{a.re + b.re, a.im + b.im}, point{a.re - b.re, a.im - b.im}
			}
		}
	}
	for k, twist := range t.twist {
		z := work[k].times(twist)
		x[2*k], x[last-2*k] = z.re, -z.im
	}
}
