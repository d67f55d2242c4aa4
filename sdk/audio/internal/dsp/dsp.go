// Package dsp is floating-point arithmetic that gives the same bits on every machine.
//
// IEEE 754 fixes the result of each single operation, but on some processors Go fuses a*b+c into
// one, in package math too. An explicit conversion forbids that, so the decoders write every
// product as Mul and build their tables with the functions here.
package dsp

import "math"

// Mul returns a*b, rounded, so that it can't fuse with an addition.
func Mul[F float32 | float64](a, b F) F { return F(a * b) }

// SinPi returns sin(pi*x).
func SinPi(x float64) float64 {
	halfTurns := math.Round(x)
	angle := Mul(math.Pi, x-halfTurns)
	sum, term := angle, angle
	for n := 2.0; n < 20; n += 2 {
		term = -Mul(term, Mul(angle, angle)) / Mul(n, n+1)
		sum += term
	}
	if int64(halfTurns)&1 != 0 {
		return -sum
	}
	return sum
}

// CosPi returns cos(pi*numerator/denominator).
func CosPi(numerator, denominator int) float32 {
	return float32(SinPi(float64(2*numerator+denominator) / float64(2*denominator)))
}

// Dot returns the sum of the products of a and b, whose length is even.
func Dot(a, b []float32) float32 {
	b = b[:len(a)]
	var even, odd float32
	for i := 1; i < len(a); i += 2 {
		even += Mul(a[i-1], b[i-1])
		odd += Mul(a[i], b[i])
	}
	return even + odd
}

// Sample converts a level from -1 to 1 into 16 bits, clipping it. NaN is silence.
func Sample(level float32) int16 {
	scaled := Mul(level, 32768)
	switch {
	case scaled > math.MinInt16 && scaled < math.MaxInt16:
		return int16(int32(float64(scaled)+32768.5) - 32768)
	case scaled > 0:
		return math.MaxInt16
	case scaled < 0:
		return math.MinInt16
	}
	return 0
}
