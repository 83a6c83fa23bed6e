package number

import (
	"math"
	"math/big"
	"math/bits"
)

// libraryError is the relative error allowed to math.Exp and math.Log, whose
// last bits differ between processors.
const libraryError = 4 * roundoff

var (
	errNegativeRoot = Undefined("takes a fractional power of a negative number")
	errLogarithm    = Undefined("takes the logarithm of a number that is not positive")
)

// Pow returns x^y, exactly if that is a fraction within MaxBits. 0^0 is 1.
func (x Number) Pow(y Number) Number {
	switch {
	case !x.Defined():
		return x
	case !y.Defined():
		return y
	case y.isZero() || x == Int(1):
		return Int(1)
	case x.Sign() == 0:
		return x.zeroPow(y)
	case x.Sign() < 0:
		return x.negativePow(y)
	}
	if power, ok := x.exactPow(y); ok {
		return power
	}
	if near := x.Approximated(); near.Faint() && y.Sign() > 0 { // its logarithm could be anything
		most := Approx(2*near.Float64(), 0).Pow(y)
		return faint(most.Float64()+most.Radius(), 1)
	}
	return x.Log().Mul(y).Exp() // which carries the error along
}

// zeroPow takes an x that is zero, or may be.
func (x Number) zeroPow(y Number) Number {
	switch {
	case y.Sign() < 0:
		return errDivision
	case y.Sign() == 0:
		return Int(1)
	case x.Exact():
		return x
	}
	return rounded(0, math.Pow(2*x.Radius(), y.Float64()), 0)
}

func (x Number) negativePow(y Number) Number {
	if !y.Exact() || y.Cmp(y.Floor()) != 0 {
		return errNegativeRoot
	}
	if y.Mod(Int(2)).isZero() {
		return x.Neg().Pow(y)
	}
	return x.Neg().Pow(y).Neg()
}

func (x Number) exactPow(y Number) (Number, bool) {
	exponent, degree, ok := y.Small()
	if !ok || !x.Exact() {
		return x, false
	}
	if degree > 1 {
		root, ok := x.root(degree)
		if !ok {
			return x, false
		}
		x = root
	}
	if exponent < 0 {
		x, exponent = Int(1).Div(x), -exponent
	}
	if x.more == nil && exponent <= 4 { // the usual case, which needs no big numbers
		power := x
		for range exponent - 1 {
			power = power.Mul(x)
		}
		return power, true
	}
	base := x.Rat()
	if exponent > MaxBits/int64(max(1, base.Num().BitLen()+base.Denom().BitLen()-2)) {
		return x, false
	}
	times := big.NewInt(exponent)
	return FromRat(new(big.Rat).SetFrac(
		new(big.Int).Exp(base.Num(), times, nil), new(big.Int).Exp(base.Denom(), times, nil))), true
}

// root returns the degree-th root of a positive fraction, if that is a fraction.
// Of those too long for 64 bits, it finds only square roots.
func (x Number) root(degree int64) (Number, bool) {
	if num, den, small := x.Small(); small {
		numRoot, ok := wholeRoot(num, degree)
		if !ok {
			return x, false
		}
		denRoot, ok := wholeRoot(den, degree)
		return Fraction(numRoot, denRoot), ok
	}
	if degree != 2 {
		return x, false
	}
	root := FromRat(new(big.Rat).SetFrac(new(big.Int).Sqrt(x.Rat().Num()), new(big.Int).Sqrt(x.Rat().Denom())))
	square := root.Mul(root)
	return root, square.Exact() && square.Cmp(x) == 0
}

// wholeRoot returns the degree-th root of a positive n, if it is whole.
func wholeRoot(n, degree int64) (int64, bool) {
	if n == 1 || degree > 62 || n>>degree == 0 {
		return 1, n == 1
	}
	if twos := int64(bits.TrailingZeros64(uint64(n))); twos%degree != 0 || degree%2 == 0 && n>>twos&7 != 1 {
		return 0, false // an odd square is one more than a multiple of eight
	}
	root := int64(math.Round(math.Exp(math.Log(float64(n)) / float64(degree))))
	power, fits := int64(1), true
	for ; degree > 0 && fits; degree-- {
		power, fits = product(power, root)
	}
	return root, fits && power == n
}

// Sqrt returns the square root, exactly if that is a fraction.
func (x Number) Sqrt() Number { return x.Pow(Number{a: 1, b: 1}) }

// Exp returns e^x.
func (x Number) Exp() Number {
	if x.isZero() {
		return Int(1)
	}
	if bad, ok := spoiled(x, x); ok {
		return bad
	}
	mid, radius := x.ball()
	value := math.Exp(mid)
	if value < tiny { // too small to scale the error by
		return rounded(value, math.Exp(mid+2*radius), 1)
	}
	return rounded(value, value*(math.Expm1(radius)+libraryError), 1)
}

// Log returns the natural logarithm.
func (x Number) Log() Number {
	if x == Int(1) {
		return Number{}
	}
	if bad, ok := spoiled(x, x); ok {
		return bad
	}
	if x.Sign() <= 0 {
		return errLogarithm
	}
	mid, radius := x.ball()
	value := math.Log(mid)
	return rounded(value, radius/(mid-radius)+math.Abs(value)*libraryError, 0)
}
