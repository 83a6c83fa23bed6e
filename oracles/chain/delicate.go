package chain

import (
	"math"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
)

// Delicate finds the first state of a graph, and the formula there, in which a
// sampler's floats take another branch than exact arithmetic: a comparison, a
// rounding to a whole number, or whether a weight is zero. It starts from the
// floats nearest to the counters, so it cannot see rounding gathered on the way.
func Delicate(rule *rules.Rule, graph *oracles.Graph) (node int, f rules.Formula, ok bool) {
	all := formulas(rule)
	for i := range graph.Nodes {
		n := &graph.Nodes[i]
		for _, f := range all {
			isUntil := rule.Until != nil && f == *rule.Until
			if (isUntil || len(n.Edges) > 0) && strays(rule, f, &n.State) {
				return i, f, true
			}
		}
	}
	return 0, rules.Formula{}, false
}

func strays(rule *rules.Rule, f rules.Formula, s *oracles.State) bool {
	if len(f.Args) == 0 {
		return false
	}
	if rule.Colours == nil || f != rule.Colours.Weight {
		return (&imitation{state: s}).strays(f.Expr)
	}
	for _, group := range s.Groups {
		if (&imitation{state: s, size: group.Size}).strays(f.Expr) {
			return true
		}
	}
	return false
}

// An imitation evaluates a formula as the samplers do, and holds each branch against the exact one.
type imitation struct {
	state   *oracles.State
	size    int
	strayed bool
}

func (m *imitation) strays(e *formula.Expr) bool {
	m.truth(e)
	return m.strayed
}

// truth reports whether e is other than zero.
func (m *imitation) truth(e *formula.Expr) bool {
	x := m.eval(e)
	if exact := e.EvalSize(m.state, m.size); exact.Defined() && !math.IsNaN(x) && (x == 0) != (exact.Sign() == 0) {
		m.strayed = true
	}
	return x != 0
}

// decide returns a branch that floats took at e.
func (m *imitation) decide(e *formula.Expr, taken float64) float64 {
	if exact := e.EvalSize(m.state, m.size); exact.Defined() && exact.Float64() != taken {
		m.strayed = true
	}
	return taken
}

func (m *imitation) eval(e *formula.Expr) float64 {
	switch e.Op {
	case formula.If:
		if m.truth(e.Args[0]) {
			return m.eval(e.Args[1])
		}
		return m.eval(e.Args[2])
	case formula.And, formula.Or, formula.Not:
		if first := m.truth(e.Args[0]); e.Op != formula.Not && first == (e.Op == formula.And) {
			m.truth(e.Args[1])
		}
		fallthrough // unless an operand strayed, the result is the exact one
	case formula.Const, formula.Counter, formula.N, formula.Size, formula.Colours, formula.Largest, formula.Having:
		exact := e.EvalSize(m.state, m.size)
		return offZero(exact.Float64(), exact.Sign() != 0)
	}
	x, y := m.eval(e.Args[0]), 0.0
	if len(e.Args) > 1 {
		y = m.eval(e.Args[1])
	}
	switch e.Op {
	case formula.Less, formula.LessEqual, formula.Equal, formula.NotEqual:
		return m.decide(e, compare(e.Op, tiedSum(x, -y), 0))
	case formula.Floor:
		return m.decide(e, tiedFloor(x))
	case formula.Ceil:
		return m.decide(e, -tiedFloor(-x))
	case formula.Mod:
		rest := tiedSum(x, -float64(y*tiedFloor(x/y)))
		if bothWhole(x, y) {
			rest = math.FMA(-y, math.Floor(x/y), x)
		}
		if math.Abs(rest-e.EvalSize(m.state, m.size).Float64()) > 0x1p-20*math.Abs(y) { // a jump, not just rounding
			m.strayed = true
		}
		return rest
	}
	return smooth(e.Op, x, y)
}

// smooth applies an operator that takes no branch.
func smooth(op formula.Op, x, y float64) float64 {
	switch op {
	case formula.Add:
		return tiedSum(x, y)
	case formula.Sub:
		return tiedSum(x, -y)
	case formula.Mul:
		return offZero(x*y, x != 0 && y != 0)
	case formula.Div:
		return offZero(x/y, x != 0)
	case formula.Neg:
		return -x
	case formula.Abs:
		return math.Abs(x)
	case formula.Min:
		return min(x, y)
	case formula.Max:
		return max(x, y)
	case formula.Pow:
		return offZero(math.Pow(x, y), x != 0)
	case formula.Sqrt:
		return math.Sqrt(x)
	case formula.Exp:
		return offZero(math.Exp(x), true)
	}
	return math.Log(x)
}

// offZero is the samplers' rule for underflow: what is not zero keeps its sign.
func offZero(x float64, nonZero bool) float64 {
	if x == 0 && nonZero {
		return math.Copysign(math.SmallestNonzeroFloat64, x)
	}
	return x
}

func bothWhole(x, y float64) bool { return x == math.Floor(x) && y == math.Floor(y) }

// tiedSum is the samplers' rule for ties: floats that cancel to within 2^-44
// of their size, and to within 2^-6, give 0 unless both are whole.
func tiedSum(x, y float64) float64 {
	if math.Abs(x+y) < min(0x1p-44*math.Abs(x), 0x1p-6) && !bothWhole(x, y) {
		return 0
	}
	return x + y
}

func tiedFloor(x float64) float64 {
	if whole := math.Round(x); tiedSum(x, -whole) == 0 {
		return whole
	}
	return math.Floor(x)
}
