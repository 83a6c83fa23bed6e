package balls

import (
	"math"
	"slices"

	"example.com/polya/rules/formula"
)

// A column holds one value of each urn in a batch. NaN stands for undefined.
type column = []float64

// A node is one subformula and its values.
type node struct {
	op     formula.Op
	args   [3]*node
	values column
	cause  string // why a constant is undefined
	memo   *memo  // of a costly function of the first operand alone
}

// A program evaluates formulas over a batch of urns, one operator at a time and
// each distinct subformula once. It computes both sides of a condition, and an
// undefined value on the side not taken goes no further.
type program struct {
	width int
	leaf  func(*formula.Expr) column // where the caller keeps a variable
	count func(size float64) float64 // answers having(size)

	steps []*node
	trees map[*formula.Expr]*node
	nodes map[signature]*node
	memos map[signature]*memo
}

type signature struct {
	op    formula.Op
	args  [3]*node
	value uint64
	cause string
}

func newProgram(width int, leaf func(*formula.Expr) column) *program {
	return &program{
		width: width, leaf: leaf,
		trees: map[*formula.Expr]*node{}, nodes: map[signature]*node{}, memos: map[signature]*memo{},
	}
}

// compile makes e part of what run computes.
func (p *program) compile(e *formula.Expr) *node {
	if known := p.trees[e]; known != nil {
		return known
	}
	key := signature{op: e.Op, value: uint64(e.Slot)}
	if e.Op == formula.Const {
		key.value, key.cause = math.Float64bits(e.Value.Float64()), e.Value.Cause()
	}
	for i, arg := range e.Args {
		key.args[i] = p.compile(arg)
	}
	if p.nodes[key] == nil {
		p.nodes[key] = p.newNode(e, key)
	}
	p.trees[e] = p.nodes[key]
	return p.nodes[key]
}

func (p *program) newNode(e *formula.Expr, key signature) *node {
	n := &node{op: e.Op, args: key.args, cause: key.cause}
	switch {
	case e.Op == formula.Const:
		n.values = slices.Repeat(column{finite(e.Value.Float64())}, p.width)
	case len(e.Args) == 0:
		n.values = p.leaf(e)
	default:
		n.values = make(column, p.width)
		p.steps = append(p.steps, n)
	}
	if e.Op == formula.Exp || e.Op == formula.Log || e.Op == formula.Pow && e.Args[1].Op == formula.Const {
		key.args[0] = nil
		if p.memos[key] == nil {
			p.memos[key] = newMemo(p.width)
		}
		n.memo = p.memos[key]
	}
	return n
}

// run evaluates every formula for the first so many urns.
func (p *program) run(urns int) {
	for _, n := range p.steps {
		out, x := n.values[:urns], n.args[0].values[:urns]
		y := x
		if n.args[1] != nil {
			y = n.args[1].values[:urns]
		}
		switch {
		case n.memo != nil:
			n.memo.apply(n.op, out, x, y)
		case n.op == formula.If:
			choose(out, x, y, n.args[2].values)
		case n.op == formula.Having:
			for i, size := range x {
				out[i] = p.count(size)
			}
		default:
			apply(n.op, out, x, y)
		}
	}
}

const tooLarge = "is too large for the simulator's floating point (over 1.8e308); scale it down, or use the exact law"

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
		return "takes the remainder of a number past 2^53, which the simulator cannot hold exactly; use the exact law"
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
		return nonzero(0) && lost(1) || !nonzero(0) && lost(2)
	}
	return lost(0) || lost(1)
}

// A memo remembers recent values of a function: urns crowd into few counts, and
// a power costs as much as fifty look-ups.
type memo struct {
	shift   uint
	entries []struct{ operand, value uint64 }
}

func newMemo(width int) *memo {
	size := uint(8)
	if width >= 64 {
		size = 13
	}
	return &memo{64 - size, make([]struct{ operand, value uint64 }, 1<<size)}
}

func (m *memo) apply(op formula.Op, out, x, y column) {
	for i, operand := range x {
		key := ^math.Float64bits(operand) // so that an empty entry matches only a NaN
		entry := &m.entries[(key^key>>32)*0x9e3779b97f4a7c15>>m.shift]
		if entry.operand != key || key == 0 {
			entry.operand, entry.value = key, math.Float64bits(operate(op, operand, y[i]))
		}
		out[i] = math.Float64frombits(entry.value)
	}
}
