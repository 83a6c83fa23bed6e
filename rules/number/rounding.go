package number

import "math"

const (
	// roundoff is the relative error of one correctly rounded operation.
	roundoff = 0x1p-53
	// tiny is the size below which a result has underflowed.
	tiny = 0x1p-1020
)

// rounded wraps the float result of an operation whose inputs' errors move it
// by at most carried. sign is the true result's sign, or 0 if that is unknown.
func rounded(mid, carried float64, sign int) Number {
	size := math.Abs(mid)
	radius := carried*(1+8*roundoff) + size*roundoff
	if radius < tiny { // its terms may have underflowed too
		radius += 8 * roundoff * tiny
	}
	if sign != 0 && (size < tiny || radius >= size) {
		return faint(size+radius, sign)
	}
	return Approx(mid, radius)
}

// faint stands for any number of the given sign whose size is at most about
// most. It keeps its sign, so that a draw of such a weight does not look impossible.
func faint(most float64, sign int) Number {
	half := max(most*(0.5+4*roundoff), tiny)
	return Approx(float64(sign)*half, math.Nextafter(half, 0))
}

// Faint reports whether all that is known of x is its sign and a bound on its
// size, as after underflow. It may lie nearer to zero than its radius says.
func (x Number) Faint() bool {
	return x.Radius() > 0 && x.Radius() == math.Nextafter(math.Abs(x.Float64()), 0)
}

// ball returns a float near x and a bound on its distance from x.
func (x Number) ball() (mid, radius float64) {
	powerOfTwo := x.b&(x.b+1) == 0 // of the denominator
	if x.more != nil || !powerOfTwo || !x.fitsFloats() {
		x = x.Approximated()
	}
	return x.Float64(), x.Radius()
}

// fitsFloats reports whether floats hold both terms of a small fraction exactly.
func (x Number) fitsFloats() bool { return max(x.a, -x.a, x.b+1) <= 1<<53 }

// spoiled returns why an operand cannot take part in float arithmetic, as an undefined Number, if one cannot.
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
