package number

import (
	"cmp"
	"math"
	"math/big"
)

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
	switch bad, ok := spoiled(x, y); {
	case ok:
		return bad
	case x.isZero(): // rounding again could cost the other its sign
		return y
	case y.isZero():
		return x
	}
	a, ra := x.ball()
	b, rb := y.ball()
	return rounded(a+b, ra+rb, (x.Sign()+y.Sign())/2) // the sign that they share, if any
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
	if x.Sign() < 0 || x.more == approximate && x.Float64() < 0 {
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
	case y.Faint():
		return errImprecise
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
	}
	mid, radius := x.ball()
	low, high := math.Floor(mid-radius), math.Floor(mid+radius)
	if low != high && radius > Vagueness || math.Abs(mid) >= 1<<53 {
		return Approx(mid, radius+1)
	}
	return Int(int64(high))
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
	greater := Approx(max(a, b), max(ra, rb))
	if sign := max(x.Sign(), y.Sign()); sign != greater.Sign() {
		return rounded(greater.Float64(), greater.Radius(), sign)
	}
	return greater
}

// Cover returns x with a radius that takes in y as well. Both must be defined.
func (x Number) Cover(y Number) Number {
	if x == y || x.Exact() && y.Exact() && x.Cmp(y) == 0 {
		return x
	}
	a, ra := x.ball()
	b, rb := y.ball()
	return Approx(a, max(ra, (math.Abs(b-a)+rb)*(1+4*roundoff)))
}
