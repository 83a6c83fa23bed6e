// Package number is the arithmetic of formulas: exact fractions wherever they
// exist, and otherwise a float with a bound on its error. It imports nothing of
// this module.
package number

import (
	"encoding/binary"
	"math"
	"math/big"
)

// MaxBits is the size, numerator and denominator together, past which a
// fraction is replaced by an approximation.
const MaxBits = 1 << 16

// Vagueness is the error past which an approximation says too little to be used.
const Vagueness = 1e-6

// A Number is an exact fraction, an approximation, or undefined. The zero value
// is exactly 0. Numbers are immutable; compare them with Cmp, not ==.
type Number struct {
	// A small fraction is a/(b+1), in lowest terms, with more == nil.
	// An approximation keeps the bits of its midpoint and radius in a and b.
	a, b int64
	more *more
}

// more is what does not fit in two words.
type more struct {
	rat   *big.Rat // a fraction that is not small
	cause string   // why the number is undefined
}

// approximate marks an approximation.
var approximate = new(more)

// Int returns the whole number n.
func Int(n int64) Number {
	if n == math.MinInt64 { // its negation overflows
		return FromRat(new(big.Rat).SetInt64(n))
	}
	return Number{a: n}
}

// Fraction returns num/den.
func Fraction(num, den int64) Number { return Int(num).Div(Int(den)) }

// FromRat returns r, which the caller must not change afterwards.
func FromRat(r *big.Rat) Number {
	num, den := r.Num(), r.Denom()
	if num.BitLen() < 64 && den.BitLen() < 64 {
		return Number{a: num.Int64(), b: den.Int64() - 1}
	}
	x := Number{more: &more{rat: r}}
	if num.BitLen()+den.BitLen() > MaxBits {
		return x.Approximated()
	}
	return x
}

// Approx returns a number known to lie within radius of mid.
func Approx(mid, radius float64) Number {
	switch {
	case math.IsInf(mid, 0):
		return errTooLarge
	case math.IsNaN(mid) || !(radius <= math.MaxFloat64):
		return errImprecise
	}
	return Number{a: int64(math.Float64bits(mid)), b: int64(math.Float64bits(radius)), more: approximate}
}

// Undefined returns a value that spoils all arithmetic on it. The cause reads
// after "because it": "divides by zero".
func Undefined(cause string) Number { return Number{more: &more{cause: cause}} }

var (
	errTooLarge  = Undefined("is too large for floating point (over 1.8e308)")
	errImprecise = Undefined("loses all precision in floating point")
	errDivision  = Undefined("divides by zero")
)

// Defined reports whether x has a value.
func (x Number) Defined() bool { return x.Cause() == "" }

// Cause says why x is undefined, or is empty.
func (x Number) Cause() string {
	if x.more == nil {
		return ""
	}
	return x.more.cause
}

// Exact reports whether x is a fraction.
func (x Number) Exact() bool { return x.more == nil || x.more.rat != nil }

// Small returns x in lowest terms, if it is a fraction that fits in 64 bits.
func (x Number) Small() (num, den int64, ok bool) { return x.a, x.b + 1, x.more == nil }

// Int64 returns x, if it is a whole number that fits.
func (x Number) Int64() (int64, bool) { return x.a, x.more == nil && x.b == 0 }

// Rat returns x, which the caller must not change, or nil if x is not exact.
func (x Number) Rat() *big.Rat {
	if x.more == nil {
		return big.NewRat(x.a, x.b+1)
	}
	return x.more.rat
}

// Float64 returns the nearest float: NaN if x is undefined, and 0 or an
// infinity if x is a fraction outside the floats' range.
func (x Number) Float64() float64 {
	switch {
	case x.more == nil && x.fitsFloats():
		return float64(x.a) / float64(x.b+1)
	case x.more == approximate:
		return math.Float64frombits(uint64(x.a))
	case !x.Defined():
		return math.NaN()
	}
	f, _ := x.Rat().Float64()
	return f
}

// Radius bounds the error of an approximation. It is 0 for a fraction.
func (x Number) Radius() float64 {
	if x.more != approximate {
		return 0
	}
	return math.Float64frombits(uint64(x.b))
}

// Vague reports whether x is an approximation with fewer than six good digits, or decimal places if it is small.
func (x Number) Vague() bool {
	return x.more == approximate && x.Radius() > Vagueness*max(1, math.Abs(x.Float64()))
}

// Approximated returns x as an approximation, whose arithmetic costs the same at any size.
func (x Number) Approximated() Number {
	if !x.Exact() {
		return x
	}
	return rounded(x.Float64(), 0, x.Sign())
}

// AppendKey appends bytes that identify x. Approximations that agree to 44 bits
// share a key, so that sums taken in different orders almost always do.
func (x Number) AppendKey(key []byte) []byte {
	switch {
	case x.more == nil:
		return binary.AppendVarint(binary.AppendUvarint(key, uint64(x.b)+3), x.a)
	case x.more == approximate:
		return binary.AppendVarint(append(key, 0), (x.a+1<<7)>>8)
	case x.Exact():
		return append(append(append(key, 1), x.more.rat.RatString()...), ';')
	}
	return append(key, 2)
}
