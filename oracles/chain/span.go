package chain

import (
	"math"

	"example.com/polya/rules/formula"
)

// reach bounds the size of what a span holds, so that no product of a few overflows or goes subnormal.
const reach = 0x1p200

func inRange(x float64) bool { return math.Abs(x) >= 1/reach && math.Abs(x) <= reach }

// A span is a formula's values along a row. Each is exactly 0, or in range and
// within a known relative error, or else NaN, which means that floats cannot
// tell and the cell must be evaluated exactly.
type span struct {
	values []float64
	summary
}

// A summary bounds a span's values.
type summary struct {
	relative    float64
	least, most float64 // of those that are positive
	zeros       bool    // there may be a 0
	odd         bool    // there may be a negative value or a NaN
}

func newSummary() summary { return summary{least: reach, most: 1 / reach} }

func (s *summary) include(x, relative float64) {
	switch { // min and max would spend time on NaNs and signed zeros
	case x > 0:
		if x < s.least {
			s.least = x
		}
		if x > s.most {
			s.most = x
		}
	case x == 0:
		s.zeros = true
	default:
		s.odd = true
	}
	if relative > s.relative {
		s.relative = relative
	}
}

// quickly applies an operator that cannot cancel to values that are not
// negative. The summaries then bound the result, and no cell needs a look.
func quickly(op formula.Op, out []float64, x, y span) (span, bool) {
	if x.odd || y.odd {
		return span{}, false
	}
	s := summary{relative: x.relative + y.relative + roundoff, zeros: x.zeros || y.zeros}
	switch {
	case op == formula.Add:
		s = summary{max(x.relative, y.relative) + roundoff, min(x.least, y.least), x.most + y.most, x.zeros && y.zeros, false}
	case op == formula.Mul:
		s.least, s.most = x.least*y.least, x.most*y.most
	case op == formula.Div && !y.zeros:
		s.least, s.most = x.least/y.most, x.most/y.least
	}
	if !inRange(s.least) || !inRange(s.most) || s.relative > precise {
		return span{}, false
	}
	combine(op, out, x.values, y.values)
	return span{out, s}, true
}

// carefully applies any operator, cell by cell. One with a single operand ignores y.
func carefully(op formula.Op, out []float64, x, y span) span {
	s := newSummary()
	xs, ys := x.values[:len(out)], y.values[:len(out)]
	for i := range out {
		z, relative := operate(op, xs[i], ys[i], x.relative, y.relative)
		if !(relative <= precise) || z != 0 && !inRange(z) {
			z, relative = math.NaN(), 0
		}
		out[i] = z
		s.include(z, relative)
	}
	return span{out, s}
}

// cancelled is the relative error that a difference may take on before its cell is evaluated exactly.
const cancelled = 0x1p-43

// operate returns an operator's value and its relative error, from those of the operands.
func operate(op formula.Op, x, y, ex, ey float64) (z, relative float64) {
	slack := ex*math.Abs(x) + ey*math.Abs(y)
	if math.IsNaN(slack) {
		return slack, 0
	}
	switch op {
	case formula.Sub:
		y = -y
		fallthrough
	case formula.Add:
		if z = x + y; slack == 0 {
			return z, roundoff
		}
		if relative = slack/math.Abs(z) + roundoff; relative <= cancelled+2*(ex+ey) {
			return z, relative
		}
	case formula.Mul:
		return x * y, ex + ey + roundoff
	case formula.Div:
		return x / y, ex + ey + roundoff
	case formula.Min:
		return min(x, y), max(ex, ey)
	case formula.Max:
		return max(x, y), max(ex, ey)
	case formula.Neg:
		return -x, ex
	case formula.Abs:
		return math.Abs(x), ex
	case formula.Less, formula.LessEqual, formula.Equal, formula.NotEqual:
		if math.Abs(x-y) >= 8*slack {
			return compare(op, x, y), 0
		}
	case formula.Floor:
		if z = math.Floor(x - 4*slack); z == math.Floor(x+4*slack) {
			return z, 0
		}
	case formula.And, formula.Or, formula.Not:
		return compare(op, x, y), 0
	}
	return math.NaN(), 0
}

// compare decides a condition on floats.
func compare(op formula.Op, x, y float64) float64 {
	var holds bool
	switch op {
	case formula.Less:
		holds = x < y
	case formula.LessEqual:
		holds = x <= y
	case formula.Equal:
		holds = x == y
	case formula.NotEqual:
		holds = x != y
	case formula.And:
		holds = x != 0 && y != 0
	case formula.Or:
		holds = x != 0 || y != 0
	case formula.Not:
		holds = x == 0
	}
	if holds {
		return 1
	}
	return 0
}

// choose is condition ? yes : no.
func choose(out []float64, condition, yes, no span) span {
	s := newSummary()
	for i, c := range condition.values {
		switch {
		case c == 0:
			out[i] = no.values[i]
		case math.IsNaN(c):
			out[i] = c
		default:
			out[i] = yes.values[i]
		}
		s.include(out[i], 0)
	}
	s.relative = max(yes.relative, no.relative)
	return span{out, s}
}
