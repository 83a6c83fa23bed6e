package balls

import (
	"cmp"
	"math"

	"example.com/polya/rules/formula"
)

const (
	tooLarge = "is too large for the simulator's floating point (over 1.8e308; scale it down, or use the exact law)"
	tooSmall = "is too small for the simulator's floating point (every weight is under 1e-289; scale them up, or use the exact law)"
	tooFaint = "depends on a number too small for the simulator's floating point (under 1e-289; scale it up, or use the exact law)"
)

// why says how n came to be undefined in one urn.
func (n *node) why(urn int) string {
	for i, arg := range n.args {
		skipped := n.op == formula.If && i == 1 && n.args[0].values[urn] == 0
		if arg != nil && !skipped && math.IsNaN(arg.values[urn]) {
			return arg.why(urn)
		}
	}
	if n.op == formula.Const {
		return cmp.Or(n.cause, tooLarge)
	}
	xs, ys := n.operands()
	switch x, y := xs[urn], ys[urn]; {
	case (n.op == formula.Div || n.op == formula.Mod) && y == 0, n.op == formula.Pow && x == 0:
		return "divides by zero"
	case n.op == formula.Sqrt && x < 0, n.op == formula.Pow && x < 0 && !whole(y):
		return "takes a fractional power of a negative number"
	case faint(x) || faint(y):
		return tooFaint
	case n.op == formula.Mod:
		return "takes the remainder of a number that the simulator cannot hold exactly (past 2^53; use the exact law)"
	case n.op == formula.Log:
		return "takes the logarithm of a number that is not positive"
	}
	return tooLarge
}
