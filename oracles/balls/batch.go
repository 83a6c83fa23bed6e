package balls

import (
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

// batchWidth urns share each pass over a formula, and their columns stay in the first cache.
const batchWidth = 256

// resumeBatches finishes urns that have made n draws. Each is given as a place in the census.
func resumeBatches(j *job, n int, from *census, places []int32) error {
	b := newBatch(j.rule, min(len(places), batchWidth))
	for some := range slices.Chunk(places, batchWidth) {
		b.live = 0
		for urn, place := range some {
			b.push(urn, from.row(int(place)))
		}
		reached := n
		for s, stop := range j.stops {
			b.halt = func(urn int) {
				for _, later := range j.stops[s:] {
					later.add(b.row(b.held, urn), 1)
				}
			}
			if err := b.advance(j, stop.horizon-reached); err != nil {
				return err
			}
			for urn := range b.live {
				stop.add(b.row(b.held, urn), 1)
			}
			reached = stop.horizon
		}
	}
	return nil
}

func traceBatches(j *job, draws int, paths []oracles.Path) error {
	b, start := newBatch(j.rule, min(j.urns, batchWidth)), startRow(j.rule)
	b.paths = paths
	for first := 0; first < j.urns; first += batchWidth {
		b.live = 0
		for urn := first; urn < min(first+batchWidth, j.urns); urn++ {
			b.push(urn, start)
		}
		if err := b.advance(j, draws); err != nil {
			return err
		}
	}
	return nil
}

// A batch is urns that draw together, as columns. It runs any rule with counters.
type batch struct {
	rule     *rules.Rule
	capacity capacity
	live     int      // the urns that have not halted, which come first
	labels   []int    // the caller's name for each urn, since urns move when another halts
	held     []column // for each entry of a row

	halting, drawing *program // the first computes until, and the second weights and adds
	until            *node
	weights          []*node
	adds             [][]*node // by counter, then by draw; in steps

	// What one draw works out, in order.
	sums   []column // running sums of the weights
	points column
	picks  []int
	next   []column // what will be held

	scratch []float64 // a row

	halt  func(urn int)  // if set, hears of each urn as it halts
	paths []oracles.Path // if set, records the draws by label
}

func newColumns(n, width int) []column {
	all := make([]column, n)
	for i := range all {
		all[i] = make(column, width)
	}
	return all
}

func newBatch(rule *rules.Rule, width int) *batch {
	entries := 1 + len(rule.Counters)
	b := &batch{
		rule: rule, labels: make([]int, width), picks: make([]int, width), points: make(column, width),
		held: newColumns(entries, width), next: newColumns(entries, width), sums: newColumns(len(rule.Draws), width),
		capacity: capacityOf(rule), scratch: make([]float64, entries), adds: make([][]*node, len(rule.Counters)),
	}
	b.halting, b.drawing = rowProgram(rule, b.held), rowProgram(rule, b.held)
	if rule.Until != nil {
		b.until = b.halting.compile(rule.Until.Expr)
	}
	for _, draw := range rule.Draws {
		b.weights = append(b.weights, b.drawing.compile(draw.Weight.Expr))
		for c, add := range draw.Adds {
			amount := add.Expr
			if scale := steps(rule.Counters[c]); scale > 1 {
				amount = formula.New(formula.Mul, amount, formula.Constant(number.Int(scale)))
			}
			b.adds[c] = append(b.adds[c], b.drawing.compile(amount))
		}
	}
	return b
}

// rowProgram starts a program whose variables are the columns of rows.
func rowProgram(rule *rules.Rule, held []column) *program {
	return newProgram(len(held[0]), func(e *formula.Expr) (column, int64) {
		if e.Op == formula.N {
			return held[0], 1
		}
		return held[1+e.Slot], rule.Counters[e.Slot].Grid
	})
}

// push adds an urn to the batch.
func (b *batch) push(label int, row []float64) {
	for i, x := range row {
		b.held[i][b.live] = x
	}
	b.labels[b.live] = label
	b.live++
}

// row reads one urn from held or next. It is good until the next call.
func (b *batch) row(from []column, urn int) []float64 {
	for i := range b.scratch {
		b.scratch[i] = from[i][urn]
	}
	return b.scratch
}

func (b *batch) state(urn int) oracles.State { return stateOf(b.rule, b.row(b.held, urn)) }
