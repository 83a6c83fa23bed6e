package balls

import (
	"math"

	"example.com/polya/rules/formula"
)

const (
	// Floats this close, relatively, are taken to be one number rounded two ways,
	// unless both are whole. So 3*share < 1 is false at a share of 1/3.
	closeness = 0x1p-44
	// widestTie keeps the halves and tenths of large counts from passing for rounding.
	widestTie = 0x1p-6
	// exactLimit is where floats stop holding every whole number.
	exactLimit = 1 << 53
)

func whole(x float64) bool { return x == math.Floor(x) }

// finite turns an overflow into NaN, so that nothing is concluded from it.
func finite(x float64) float64 { return x + (x - x) }

// sum returns x + y, and exactly 0 where they cancel to within rounding.
func sum(x, y float64) float64 {
	total := x + y
	if gap := math.Abs(total); gap < closeness*math.Abs(x) && gap < widestTie && (!whole(x) || !whole(y)) {
		return 0
	}
	return total
}

func remainder(x, y float64) float64 {
	switch {
	case math.Abs(x) >= exactLimit || y == 0 || faint(y):
		return math.NaN()
	case whole(x) && whole(y): // so there is no rounding to allow for, and the fused product has none
		return math.FMA(-y, math.Floor(x/y), x)
	}
	return finite(sum(x, -float64(y*floor(x/y))))
}

func floor(x float64) float64 {
	if nearest := math.RoundToEven(x); sum(x, -nearest) == 0 {
		return nearest
	}
	return math.Floor(x)
}

func truth(holds bool) float64 { return float64(bit(holds)) }

// bit compiles to no branch, which random data would mispredict.
func bit(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// apply computes an operator down columns. One of a single operand ignores y.
// The common ones have loops of their own, which saves a call for each urn.
func apply(op formula.Op, out, x, y column) {
	x, y = x[:len(out)], y[:len(out)]
	switch op {
	case formula.Add:
		for i := range out {
			out[i] = finite(sum(x[i], y[i]))
		}
	case formula.Sub:
		for i := range out {
			out[i] = finite(sum(x[i], -y[i]))
		}
	case formula.Mul:
		for i := range out {
			out[i] = finite(float64(x[i] * y[i]))
		}
	case formula.Div:
		for i := range out {
			out[i] = finite(x[i] / y[i])
		}
	case formula.Less:
		for i := range out {
			out[i] = truth(sum(x[i], -y[i]) < 0) + (x[i] - x[i]) + (y[i] - y[i])
		}
	case formula.Equal:
		for i := range out {
			out[i] = truth(sum(x[i], -y[i]) == 0) + (x[i] - x[i]) + (y[i] - y[i])
		}
	case formula.Max:
		for i := range out {
			out[i] = max(x[i], y[i])
		}
	case formula.Neg:
		for i := range out {
			out[i] = -x[i]
		}
	case formula.Abs:
		for i := range out {
			out[i] = math.Abs(x[i])
		}
	default:
		for i := range out {
			out[i] = operate(op, x[i], y[i])
		}
	}
}

// operate computes the operators that apply leaves to it.
func operate(op formula.Op, x, y float64) float64 {
	switch {
	case op == formula.And && x == 0, op == formula.Or && math.Abs(x) > 0:
		return truth(x != 0)
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	}
	switch op {
	case formula.Mod:
		return remainder(x, y)
	case formula.Pow:
		return scaled(math.Pow(x, y), x, 1)
	case formula.Min:
		return min(x, y)
	case formula.LessEqual:
		return truth(sum(x, -y) <= 0)
	case formula.NotEqual:
		return truth(sum(x, -y) != 0)
	case formula.And, formula.Or:
		return truth(y != 0)
	case formula.Floor:
		return floor(x)
	case formula.Ceil:
		return -floor(-x)
	case formula.Sqrt:
		return scaled(math.Sqrt(x), x, 1)
	case formula.Exp:
		return scaled(math.Exp(x), 1, 1)
	case formula.Log:
		return scaled(math.Log(x), x, 0) // the logarithm of 1 is truly 0
	case formula.Not:
		return truth(x == 0)
	}
	panic("balls: unknown operator")
}

// choose computes condition ? yes : no down columns.
func choose(out, condition, yes, no column) {
	for i, c := range condition {
		out[i] = [2]float64{no[i], yes[i]}[bit(c != 0)] + (c - c)
	}
}
