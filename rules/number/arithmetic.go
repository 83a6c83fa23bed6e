package number

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

const (
	// roundoff covers one correctly rounded operation.
	roundoff = 0x1p-53
	// tiny stands in for a result that underflowed, so that it keeps its sign.
	tiny = 0x1p-1020
)

// rounded wraps the float result of an operation whose inputs' errors move it
// by at most carried. sign is the true result's sign, or 0 if that is unknown.
func rounded(mid, carried float64, sign int) Number {
	if sign != 0 && math.Abs(mid) < tiny {
		return Approx(float64(sign)*tiny, tiny*(1-roundoff))
	}
	return Approx(mid, carried*(1+8*roundoff)+math.Abs(mid)*roundoff)
}

// ball returns a float near x and a bound on its distance from x.
func (x Number) ball() (mid, radius float64) {
	if x.more == nil && x.b&(x.b+1) == 0 && x.b < 1<<53 && max(x.a, -x.a) <= 1<<53 {
		return x.Float64(), 0
	}
	x = x.Approximated()
	return x.Float64(), x.Radius()
}

// spoiled returns whichever operand cannot take part in float arithmetic.
func spoiled(x, y Number) (Number, bool) {
	if x.modest() && y.modest() {
		return y, false
	}
	if x = x.Approximated(); !x.Defined() {
		return x, true
	}
	y = y.Approximated()
	return y, !y.Defined()
}

// modest reports whether x is surely defined and within the range of floats.
func (x Number) modest() bool { return x.more == nil || x.more == approximate }

func (x Number) isZero() bool { return x == Number{} }

// Add returns x + y.
func (x Number) Add(y Number) Number {
	if x.more == nil && y.more == nil {
		if sum, ok := addSmall(x, y); ok {
			return sum
		}
	}
	if x.Exact() && y.Exact() {
		return FromRat(new(big.Rat).Add(x.Rat(), y.Rat()))
	}
	if bad, ok := spoiled(x, y); ok {
		return bad
	}
	a, ra := x.ball()
	b, rb := y.ball()
	return rounded(a+b, ra+rb, 0)
}

// Sub returns x - y.
func (x Number) Sub(y Number) Number { return x.Add(y.Neg()) }

// Neg returns -x.
func (x Number) Neg() Number {
	switch {
	case x.more == nil:
		x.a = -x.a
	case x.more == approximate:
		x.a ^= math.MinInt64
	case x.Exact():
		return FromRat(new(big.Rat).Neg(x.more.rat))
	}
	return x
}

// Abs returns |x|.
func (x Number) Abs() Number {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// Mul returns x * y.
func (x Number) Mul(y Number) Number {
	if x.more == nil && y.more == nil {
		if product, ok := mulSmall(x, y); ok {
			return product
		}
	}
	if x.Exact() && y.Exact() {
		return FromRat(new(big.Rat).Mul(x.Rat(), y.Rat()))
	}
	if bad, ok := spoiled(x, y); ok {
		return bad
	}
	if x.isZero() || y.isZero() {
		return Number{}
	}
	a, ra := x.ball()
	b, rb := y.ball()
	return rounded(a*b, math.Abs(a)*rb+math.Abs(b)*ra+ra*rb, x.Sign()*y.Sign())
}

// Div returns x / y, which is undefined if y is, or may be, zero.
func (x Number) Div(y Number) Number {
	switch {
	case !x.Defined():
		return x
	case !y.Defined():
		return y
	case y.Sign() == 0:
		return errDivision
	case y.more == nil && y.a > 0:
		return x.Mul(Number{a: y.b + 1, b: y.a - 1})
	case y.Exact():
		return x.Mul(FromRat(new(big.Rat).Inv(y.Rat())))
	}
	b, rb := y.ball()
	size := math.Abs(b)
	return x.Mul(rounded(1/b, rb/size/(size-rb), y.Sign()))
}

// Mod returns x - y*floor(x/y), which has the sign of y.
func (x Number) Mod(y Number) Number { return x.Sub(y.Mul(x.Div(y).Floor())) }

// Floor rounds down. An approximation within a small radius of a whole number is taken to be it.
func (x Number) Floor() Number {
	switch {
	case x.more == nil:
		whole := x.a / (x.b + 1)
		if x.a%(x.b+1) < 0 {
			whole--
		}
		return Int(whole)
	case x.Exact():
		return FromRat(new(big.Rat).SetInt(new(big.Int).Div(x.more.rat.Num(), x.more.rat.Denom())))
	case !x.Defined():
		return x
	case x.Radius() > vague && math.Floor(x.Float64()-x.Radius()) != math.Floor(x.Float64()+x.Radius()), math.Abs(x.Float64()) >= 1<<53:
		return Approx(x.Float64(), x.Radius()+1)
	}
	return Int(int64(math.Floor(x.Float64() + x.Radius())))
}

// Ceil rounds up.
func (x Number) Ceil() Number { return x.Neg().Floor().Neg() }

// Sign returns -1, 0 or 1. It is 0 for an approximation that may be zero, and for undefined.
func (x Number) Sign() int {
	switch {
	case x.more == nil:
		return cmp.Compare(x.a, 0)
	case x.Exact():
		return x.more.rat.Sign()
	case math.Abs(x.Float64()) > x.Radius():
		return cmp.Compare(x.Float64(), 0)
	}
	return 0
}

// Cmp returns the sign of x - y, so approximations that overlap are equal.
// Both must be defined.
func (x Number) Cmp(y Number) int {
	if x.more == nil && y.more == nil {
		left, leftOK := product(x.a, y.b+1)
		right, rightOK := product(y.a, x.b+1)
		if leftOK && rightOK {
			return cmp.Compare(left, right)
		}
	}
	if x.Exact() && y.Exact() {
		return x.Rat().Cmp(y.Rat())
	}
	if difference := x.Sub(y); difference.Defined() {
		return difference.Sign()
	}
	return cmp.Compare(x.Float64(), y.Float64())
}

// Max returns the greater. Of two that overlap it could be either, so its radius covers both.
func (x Number) Max(y Number) Number {
	switch order := x.Cmp(y); {
	case order > 0:
		return x
	case order < 0 || x.Exact() && y.Exact():
		return y
	}
	a, ra := x.ball()
	b, rb := y.ball()
	return Approx(max(a, b), max(ra, rb))
}

// product multiplies, and keeps a bit spare so that two products can be added.
func product(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	return a * b, high == 0 && low < 1<<62
}

func addSmall(x, y Number) (Number, bool) {
	if x.b|y.b == 0 {
		return Number{a: x.a + y.a}, max(x.a, -x.a, y.a, -y.a) < 1<<62
	}
	shared := gcd(x.b+1, y.b+1)
	left, leftOK := product(x.a, (y.b+1)/shared)
	right, rightOK := product(y.a, (x.b+1)/shared)
	den, denOK := product((x.b+1)/shared, y.b+1)
	if !leftOK || !rightOK || !denOK {
		return Number{}, false
	}
	if left+right == 0 {
		return Number{}, true
	}
	common := gcd(left+right, shared)
	return Number{a: (left + right) / common, b: den/common - 1}, true
}

func mulSmall(x, y Number) (Number, bool) {
	if x.b|y.b == 0 {
		whole, ok := product(x.a, y.a)
		return Number{a: whole}, ok
	}
	first, second := gcd(x.a, y.b+1), gcd(y.a, x.b+1)
	num, numOK := product(x.a/first, y.a/second)
	den, denOK := product((x.b+1)/second, (y.b+1)/first)
	return Number{a: num, b: den - 1}, numOK && denOK
}

// gcd takes a positive b.
func gcd(a, b int64) int64 {
	if a == 0 || b == 1 {
		return b
	}
	u, v := uint64(max(a, -a)), uint64(b)
	twos := bits.TrailingZeros64(u | v)
	u >>= bits.TrailingZeros64(u)
	for v != 0 && u != 1 {
		v >>= bits.TrailingZeros64(v)
		u, v = min(u, v), max(u, v)-min(u, v)
	}
	return int64(u << twos)
}
