package estimate

import (
	"math"
	"slices"

	"example.com/polya/rules/formula"
)

// The values of a condition.
var (
	no    = Interval{0, 0}
	yes   = Interval{1, 1}
	maybe = Interval{0, 1}
)

// Hull is the least interval that holds the values, or anything if one is NaN.
func Hull(values ...float64) Interval {
	x := Interval{slices.Min(values), slices.Max(values)}
	if math.IsNaN(x.Width()) {
		return anything
	}
	return x
}

func (x Interval) join(y Interval) Interval { return Interval{min(x.Low, y.Low), max(x.High, y.High)} }
func (x Interval) holdsZero() bool          { return x.Low <= 0 && 0 <= x.High }
func (x Interval) truth() Interval          { return decide(!x.holdsZero(), x == no) }

func decide(always, never bool) Interval {
	switch {
	case always:
		return yes
	case never:
		return no
	}
	return maybe
}

// times takes 0 × ∞ as 0, since an infinite end is never reached.
func times(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return a * b
}

// corners bounds a function that is monotone in each argument.
func corners(f func(a, b float64) float64, x, y Interval) Interval {
	return Hull(f(x.Low, y.Low), f(x.Low, y.High), f(x.High, y.Low), f(x.High, y.High))
}

func unary(op formula.Op, x Interval) Interval {
	switch op {
	case formula.Neg:
		return Interval{-x.High, -x.Low}
	case formula.Abs:
		return Interval{max(x.Low, -x.High, 0), max(-x.Low, x.High)}
	case formula.Floor:
		return Hull(math.Floor(x.Low), math.Floor(x.High))
	case formula.Ceil:
		return Hull(math.Ceil(x.Low), math.Ceil(x.High))
	case formula.Sqrt:
		return Hull(math.Sqrt(max(x.Low, 0)), math.Sqrt(x.High))
	case formula.Exp:
		return Hull(math.Exp(x.Low), math.Exp(x.High))
	case formula.Log:
		return Hull(math.Log(max(x.Low, 0)), math.Log(x.High))
	case formula.Not:
		return decide(x == no, !x.holdsZero())
	}
	return anything
}

func binary(op formula.Op, x, y Interval) Interval {
	switch op {
	case formula.Add:
		return Hull(x.Low+y.Low, x.High+y.High)
	case formula.Sub:
		return Hull(x.Low-y.High, x.High-y.Low)
	case formula.Mul:
		return corners(times, x, y)
	case formula.Div:
		if !y.holdsZero() {
			return corners(times, x, Interval{1 / y.High, 1 / y.Low})
		}
	case formula.Mod:
		return y.join(no)
	case formula.Pow:
		return power(x, y)
	case formula.Min:
		return corners(math.Min, x, y)
	case formula.Max:
		return corners(math.Max, x, y)
	case formula.Less, formula.LessEqual:
		return decide(x.High < y.Low, x.Low > y.High) // rounding may hide either side of a tie
	case formula.Equal:
		return decide(false, x.High < y.Low || x.Low > y.High)
	case formula.NotEqual:
		return decide(x.High < y.Low || x.Low > y.High, false)
	case formula.And:
		return corners(math.Min, x.truth(), y.truth())
	case formula.Or:
		return corners(math.Max, x.truth(), y.truth())
	}
	return anything
}

func power(x, y Interval) Interval {
	constant := y.Low == y.High && y.Low > 0
	switch {
	case constant && math.Mod(y.Low, 2) == 1:
		return corners(math.Pow, x, y)
	case constant, x.Low >= 0: // Abs also turns -0 into 0, whose negative powers differ
		return corners(math.Pow, unary(formula.Abs, x), y)
	}
	return anything
}
