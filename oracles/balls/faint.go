package balls

import (
	"math"

	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

// leastSure is the least number whose digits are trusted, and so the least total weight.
const leastSure = 0x1p-960

// faint reports whether x may have lost digits to underflow. Only its sign is then sure.
func faint(x float64) bool { return tiny(x) && x != 0 }

// tiny reports whether x is faint or 0. Bits compare more quickly than absolute values.
func tiny(x float64) bool { return math.Float64bits(x)<<1 < math.Float64bits(leastSure)<<1 }

// floatOf rounds a number, but never to 0. One that has only a bound on its size is undefined, unless that is faint.
func floatOf(x number.Number) float64 {
	if x.Faint() && !tiny(2*x.Float64()) {
		return math.NaN()
	}
	if x.Float64() == 0 {
		return float64(x.Sign()) * math.SmallestNonzeroFloat64
	}
	return x.Float64()
}

// scaled checks the result of multiplying, dividing or raising x and y. One that
// underflowed to 0 becomes faint. One that magnifies a faint number is undefined.
func scaled(result, x, y float64) float64 {
	switch {
	case result == 0 && x != 0 && y != 0:
		return math.Copysign(math.SmallestNonzeroFloat64, result)
	case (faint(x) || faint(y)) && !faint(result) && result != 0:
		return math.NaN()
	}
	return finite(result)
}

// operatorReach is the reach of an operator's values, from those of its operands.
func (n *node) operatorReach() (reach float64) {
	for _, arg := range n.args {
		switch {
		case arg == nil:
		case n.op == formula.Mul || n.op == formula.Div:
			reach += arg.reach
		default:
			reach = max(reach, arg.reach+53) // a difference may leave only the last digit
		}
	}
	switch {
	case n.op == formula.Pow && n.args[1].op == formula.Const:
		return max(reach, n.args[0].reach*math.Abs(n.args[1].values[0]))
	case n.op == formula.Pow || n.op == formula.Exp:
		return math.Inf(1)
	}
	return reach
}

// delicate reports whether the node or an operand may be faint. Few are, so the others skip guard.
func (n *node) delicate() bool { return !(n.reach < 960) }

// guard mends the results of the cheap operators where a number is faint.
func guard(op formula.Op, out, x, y column) {
	x, y = x[:len(out)], y[:len(out)]
	switch op {
	case formula.Mul, formula.Div:
		for i, result := range out {
			if tiny(result) || tiny(x[i]) || tiny(y[i]) {
				out[i] = scaled(result, x[i], y[i])
			}
		}
	case formula.Less, formula.LessEqual, formula.Equal, formula.NotEqual:
		for i := range out {
			if faint(x[i]) && faint(y[i]) {
				out[i] = math.NaN()
			}
		}
	}
}

// absorb gives a value to each sum in which one term magnifies a faint number,
// but at its largest would still be lost in rounding beside the other.
func (n *node) absorb(out column) {
	for urn, total := range out {
		if !math.IsNaN(total) {
			continue
		}
		x, y := n.args[0].values[urn], n.args[1].values[urn]
		if n.op == formula.Sub {
			y = -y
		}
		if math.Abs(n.args[0].furthest(urn)) < 0x1p-54*math.Abs(y) {
			out[urn] = y
		} else if math.Abs(n.args[1].furthest(urn)) < 0x1p-54*math.Abs(x) {
			out[urn] = x
		}
	}
}

// furthest returns a number of the same sign as one urn's true value, and no
// nearer to 0. It is NaN unless all that leaves the value undefined is a faint factor.
func (n *node) furthest(urn int) float64 {
	bound := n.values[urn]
	if math.IsNaN(bound) && n.args[0] != nil {
		_, ys := n.operands()
		switch y := ys[urn]; {
		case n.op == formula.Mul && !(math.IsNaN(y) && math.IsNaN(n.args[0].values[urn])): // one chain, so the work stays linear
			x, y := n.args[0].furthest(urn), n.args[1].furthest(urn)
			bound = scaled(x*y, x, y)
		case n.op == formula.Div:
			x := n.args[0].furthest(urn)
			bound = scaled(x/y, x, y)
		case n.op == formula.Pow && y > 0:
			bound = operate(n.op, n.args[0].furthest(urn), y)
		case n.op == formula.Neg:
			bound = -n.args[0].furthest(urn)
		case n.op == formula.Sqrt:
			bound = operate(n.op, n.args[0].furthest(urn), 0)
		}
	}
	if faint(bound) {
		return math.Copysign(leastSure, bound)
	}
	return bound
}
