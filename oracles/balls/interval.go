package balls

import (
	"math"

	"example.com/polya/rules/formula"
)

// enclose runs a program of width two on intervals: each node's values are the
// least and the most that it can be, or NaN if it may be undefined.
func (p *program) enclose() {
	for _, n := range p.steps {
		n.values[0], n.values[1] = n.enclose(n.operands())
	}
}

func (n *node) enclose(x, y column) (low, high float64) {
	switch {
	case n.op == formula.If:
		return encloseChoice(x, y, n.args[2].values)
	case n.op == formula.Pow && x[0] < 0 && y[0] != y[1]:
		return math.NaN(), math.NaN()
	}
	low, high = n.corners(x, y)
	switch n.op {
	case formula.Equal, formula.NotEqual:
		if sum(x[0], -y[1]) <= 0 && sum(y[0], -x[1]) <= 0 && (x[0] != x[1] || y[0] != y[1]) {
			return min(low, 0), max(high, 1) // the ranges overlap, so it can go either way
		}
	case formula.Mod:
		quotient := node{op: formula.Div, args: n.args}
		if least, most := quotient.corners(x, y); floor(least) != floor(most) || math.Floor(least) != math.Floor(most) { // it wraps round
			return min(low, 0, y[0]), max(high, 0, y[1])
		}
	}
	return low, high
}

// corners bounds an operator that is monotone in each operand on either side of
// zero. It tries the ends of each range, and zero if that lies between them.
func (n *node) corners(x, y column) (low, high float64) {
	xMarks, yMarks := [3]float64{x[0], x[1], 0}, [3]float64{y[0], y[1], 0}
	xCount, yCount := 2+bit(x[0] < 0 && 0 < x[1]), 1
	if n.args[1] != nil && y[0] != y[1] {
		yCount = 2 + bit(y[0] < 0 && 0 < y[1])
	}
	var xs, ys, out [9]float64
	pairs := 0
	for _, xMark := range xMarks[:xCount] {
		for _, yMark := range yMarks[:yCount] {
			xs[pairs], ys[pairs] = xMark, yMark
			pairs++
		}
	}
	n.apply(out[:pairs], xs[:], ys[:])
	low, high = out[0], out[0]
	for _, value := range out[1:pairs] {
		low, high = min(low, value), max(high, value)
	}
	return low, high
}

func encloseChoice(condition, yes, no column) (low, high float64) {
	switch {
	case math.IsNaN(condition[0] + condition[1]):
		return math.NaN(), math.NaN()
	case condition[0] > 0 || condition[1] < 0:
		return yes[0], yes[1]
	case condition[0] == condition[1]:
		return no[0], no[1]
	}
	return min(yes[0], no[0]), max(yes[1], no[1])
}

// An encloser bounds the first way's chance in a counting rule with two.
type encloser struct {
	*counting
	held        []column
	program     *program
	first, rest *node
}

func newEncloser(c *counting) *encloser {
	e := &encloser{counting: c, held: newColumns(len(c.start), 2)}
	e.program = rowProgram(c.rule, e.held)
	e.first, e.rest = e.program.compile(c.rule.Draws[0].Weight.Expr), e.program.compile(c.rule.Draws[1].Weight.Expr)
	return e
}

// A span is the whole numbers from one to another, both included.
type span struct{ from, to int }

// chance bounds the first way's chance over spans of n and of how often the urn
// has gone each way. If a state in them may be at fault, the bounds say nothing.
func (e *encloser) chance(n span, times [2]span) (low, high float64) {
	for i, held := range e.held {
		held[0], held[1] = e.start[i], e.start[i]
		for d, adds := range e.adds {
			one, other := float64(float64(times[d].from)*adds[i]), float64(float64(times[d].to)*adds[i])
			held[0], held[1] = sum(held[0], min(one, other)), sum(held[1], max(one, other))
		}
	}
	e.held[0][0], e.held[0][1] = float64(n.from), float64(n.to)
	e.program.enclose()
	first, rest := e.first.values, e.rest.values
	if first[0] < 0 || rest[0] < 0 || !usable(first[0]+rest[0]) || !usable(first[1]+rest[1]) {
		return 0, 1
	}
	const rounding = 0x1p-36
	return first[0]/(first[0]+rest[1]) - rounding, first[1]/(first[1]+rest[0]) + rounding
}
