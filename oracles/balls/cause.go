package balls

import (
	"math"

	"example.com/polya/rules/formula"
)

const (
	tooLarge = "is too large for the simulator's floating point (over 1.8e308; scale it down, or use the exact law)"
	tooSmall = "is too small for the simulator's floating point (every weight is under 1e-289; scale them up, or use the exact law)"
)

// why says how n came to be undefined in one urn.
func (n *node) why(urn int) string {
	for i, arg := range n.args {
		skipped := n.op == formula.If && i == 1 && n.args[0].values[urn] == 0
		if arg != nil && !skipped && math.IsNaN(arg.values[urn]) {
			return arg.why(urn)
		}
	}
	switch {
	case n.cause != "":
		return n.cause
	case (n.op == formula.Div || n.op == formula.Mod) && n.args[1].values[urn] == 0,
		n.op == formula.Pow && n.args[0].values[urn] == 0:
		return "divides by zero"
	case n.op == formula.Mod:
		return "takes the remainder of a number that the simulator cannot hold exactly (past 2^53; use the exact law)"
	case n.op == formula.Sqrt, n.op == formula.Pow && n.args[0].values[urn] < 0 && !whole(n.args[1].values[urn]):
		return "takes a fractional power of a negative number"
	case n.op == formula.Log:
		return "takes the logarithm of a number that is not positive"
	}
	return tooLarge
}

// underflowed reports whether n is zero in one urn only for want of smaller floats.
func (n *node) underflowed(urn int) bool {
	if n == nil || n.values[urn] != 0 {
		return false
	}
	lost := func(i int) bool { return n.args[i].underflowed(urn) }
	nonzero := func(i int) bool { return n.args[i].values[urn] != 0 || lost(i) }
	switch n.op {
	case formula.Exp:
		return true
	case formula.Pow, formula.Div:
		return nonzero(0)
	case formula.Mul:
		return nonzero(0) && nonzero(1)
	case formula.If:
		return lost(2 - bit(n.args[0].values[urn] != 0))
	}
	return lost(0) || lost(1)
}
