package balls

import (
	"cmp"
	"math"
	"slices"

	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

// A column holds one value of each urn in a batch. NaN stands for undefined.
type column = []float64

// A node is one subformula and its values.
type node struct {
	op     formula.Op
	args   [3]*node
	values column
	reach  float64 // every value but 0 lies between 2^-reach and 2^reach, and so does every operand
	cause  string  // why a constant is undefined
	memo   *memo   // of a costly function of the first operand alone
}

// operands returns the columns of the first two. An operator of one has it for both.
func (n *node) operands() (x, y column) {
	return n.args[0].values, cmp.Or(n.args[1], n.args[0]).values
}

// apply computes the node's operator down any columns.
func (n *node) apply(out, x, y column) {
	if n.memo != nil {
		n.memo.apply(n.op, out, x[:len(out)], y)
	} else {
		apply(n.op, out, x, y)
	}
	if n.delicate() {
		guard(n.op, out, x, y)
	}
}

// A program evaluates formulas over a batch of urns, one operator at a time and
// each distinct subformula once. It computes both sides of a condition, and an
// undefined value on the side not taken goes no further.
type program struct {
	width int
	leaf  leaves
	count func(size float64) float64 // answers having(size)

	steps []*node // the operators, each after its operands
	trees map[*formula.Expr]*node
	nodes map[signature]*node
	memos map[signature]*memo // by signature without the first operand, so that red^a and black^a share one
}

// A signature is the same for subformulas that are written alike.
type signature struct {
	op    formula.Op
	args  [3]*node
	value uint64
	cause string
}

// leaves says where the caller keeps a variable, and how many whole steps of it make 1, or 0 if it has no grid.
type leaves func(*formula.Expr) (held column, grid int64)

func newProgram(width int, leaf leaves) *program {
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
		key.value, key.cause = math.Float64bits(floatOf(e.Value)), e.Value.Cause()
		if e.Value.Faint() {
			key.cause = tooFaint
		}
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
		n.values = slices.Repeat(column{finite(floatOf(e.Value))}, p.width)
		n.reach = math.Abs(math.Log2(math.Abs(cmp.Or(n.values[0], 1))))
	case len(e.Args) == 0:
		var grid int64
		n.values, grid = p.leaf(e)
		if n.reach = 64; grid == 0 {
			n.reach = math.Inf(1)
		} else if grid > 1 {
			n = p.addStep(&node{op: formula.Div, args: [3]*node{n, p.compile(formula.Constant(number.Int(grid)))}})
		}
	default:
		p.addStep(n)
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

func (p *program) addStep(n *node) *node {
	n.values, n.reach = make(column, p.width), n.operatorReach()
	p.steps = append(p.steps, n)
	return n
}

// run evaluates every formula for the first so many urns.
func (p *program) run(urns int) {
	for _, n := range p.steps {
		out := n.values[:urns]
		switch x, y := n.operands(); n.op {
		case formula.If:
			choose(out, x[:urns], y, n.args[2].values)
		case formula.Having:
			for i := range out {
				out[i] = p.count(x[i])
			}
		default:
			n.apply(out, x, y)
			if n.delicate() && (n.op == formula.Add || n.op == formula.Sub) {
				n.absorb(out)
			}
		}
	}
}

// A memo remembers recent values of a function: urns crowd into few counts, and
// a power costs as much as fifty look-ups.
type memo struct {
	entries []struct{ operand, value uint64 }
}

func newMemo(width int) *memo {
	size := 1 << 13
	if width == 1 { // one urn meets few counts at a time
		size = 1 << 8
	}
	return &memo{make([]struct{ operand, value uint64 }, size)}
}

func (m *memo) apply(op formula.Op, out, x, y column) {
	for i, operand := range x {
		key := ^math.Float64bits(operand) // so that an empty entry matches only a NaN
		whole := int64(operand)           // neighbouring counts never collide
		fraction := math.Float64bits(operand - float64(whole))
		entry := &m.entries[(uint64(whole)+(fraction^fraction>>32)*0x9e3779b97f4a7c15>>32)&uint64(len(m.entries)-1)]
		if entry.operand != key || key == 0 {
			entry.operand, entry.value = key, math.Float64bits(operate(op, operand, y[i]))
		}
		out[i] = math.Float64frombits(entry.value)
	}
}
