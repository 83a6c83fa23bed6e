package balls

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

const (
	// batchWidth urns share each pass over a formula, and their columns stay in the first cache.
	batchWidth = 256
	// leastTotal keeps weights well clear of the floats that have lost digits to underflow.
	leastTotal = 0x1p-960
)

// batches is the method that runs any rule with counters.
type batches struct{ rule *rules.Rule }

func (m batches) tally(ctx context.Context, random *generator, urns int, horizons []int, into []census) error {
	b := newBatch(m.rule, min(urns, batchWidth))
	var key []byte
	count := func(urn int, into []census) {
		key = b.appendKey(key[:0], urn)
		for _, counts := range into {
			counts[string(key)]++
		}
	}
	for ; urns > 0; urns -= batchWidth {
		if err := b.reset(min(urns, batchWidth)); err != nil {
			return err
		}
		for h, horizon := range horizons {
			b.halt = func(urn int) { count(urn, into[h:]) }
			if err := b.advance(ctx, random, horizon); err != nil {
				return err
			}
			for urn := range b.live {
				count(urn, into[h:h+1])
			}
		}
	}
	return nil
}

func (m batches) trace(ctx context.Context, random *generator, draws int, paths []oracles.Path) error {
	b := newBatch(m.rule, min(len(paths), batchWidth))
	for first := 0; first < len(paths); first += batchWidth {
		if err := b.reset(min(len(paths)-first, batchWidth)); err != nil {
			return err
		}
		b.paths = paths[first:]
		if err := b.advance(ctx, random, draws); err != nil {
			return err
		}
	}
	return nil
}

func (m batches) state(key string) oracles.State {
	word := func(i int) uint64 { return binary.BigEndian.Uint64([]byte(key[8*i : 8*i+8])) }
	s := oracles.State{N: int(word(0)), Counters: make([]number.Number, len(m.rule.Counters))}
	for c, counter := range m.rule.Counters {
		if held := math.Float64frombits(word(c + 1)); counter.Grid != 0 {
			s.Counters[c] = number.Fraction(int64(held), counter.Grid)
		} else {
			s.Counters[c] = counter.Value(held)
		}
	}
	return s
}

// A batch is urns that draw in step. A counter with a grid is held as a whole
// number of its steps, so it gathers no rounding.
type batch struct {
	rule    *rules.Rule
	n, live int      // the draws made, and the urns that have not halted, which come first
	held    []column // for each counter
	values  []column // the same, as formulas see them
	clock   column   // n, if a formula asks for it
	number  []int    // of each urn, which moves when another halts

	halting, drawing *program
	until            *node
	weights          []*node
	adds             [][]*node // by counter, then by draw; in steps

	totals, next []column // running sums of the weights; held after this draw
	picks        []int

	halt  func(urn int)  // if set, hears of each urn as it halts
	paths []oracles.Path // if set, records the draws
}

func newBatch(rule *rules.Rule, width int) *batch {
	columns := func(n int) []column {
		all := make([]column, n)
		for i := range all {
			all[i] = make(column, width)
		}
		return all
	}
	b := &batch{
		rule: rule, number: make([]int, width), picks: make([]int, width), totals: columns(len(rule.Draws)),
		held: columns(len(rule.Counters)), values: columns(len(rule.Counters)), next: columns(len(rule.Counters)),
	}
	leaf := func(e *formula.Expr) column {
		if e.Op == formula.Counter {
			return b.values[e.Slot]
		}
		if b.clock == nil {
			b.clock = make(column, width)
		}
		return b.clock
	}
	b.halting, b.drawing = newProgram(width, leaf), newProgram(width, leaf)
	if rule.Until != nil {
		b.until = b.halting.compile(rule.Until.Expr)
	}
	b.adds = make([][]*node, len(rule.Counters))
	for _, draw := range rule.Draws {
		b.weights = append(b.weights, b.drawing.compile(draw.Weight.Expr))
		for c, add := range draw.Adds {
			b.adds[c] = append(b.adds[c], b.drawing.compile(inSteps(add.Expr, rule.Counters[c])))
		}
	}
	return b
}

// inSteps scales an amount of a counter to the unit in which it is held.
func inSteps(amount *formula.Expr, counter rules.Counter) *formula.Expr {
	switch grid := number.Int(counter.Grid); {
	case counter.Grid <= 1:
		return amount
	case amount.Op == formula.Const:
		return formula.Constant(amount.Value.Mul(grid))
	default:
		return &formula.Expr{Op: formula.Mul, Args: []*formula.Expr{amount, formula.Constant(grid)}}
	}
}

// reset puts so many urns at the start.
func (b *batch) reset(urns int) error {
	b.n, b.live = 0, urns
	for c, counter := range b.rule.Counters {
		start := inSteps(formula.Constant(counter.Start), counter).Value.Float64()
		if !(math.Abs(start) < limit(counter)) {
			return fmt.Errorf("%s: the start of %s %s", b.rule.Name, counter.Name, pastLimit(counter))
		}
		for urn := range urns {
			b.held[c][urn], b.values[c][urn] = start, start/float64(max(1, counter.Grid))
		}
	}
	for urn := range urns {
		b.number[urn] = urn
	}
	return nil
}

func limit(counter rules.Counter) float64 {
	if counter.Grid == 0 {
		return math.MaxFloat64
	}
	return exactLimit
}

func pastLimit(counter rules.Counter) string {
	if counter.Grid == 0 {
		return tooLarge
	}
	return fmt.Sprintf("is past 2^53 steps of %s, the most that the simulator counts exactly; use fewer draws, or the exact law",
		number.Fraction(1, counter.Grid))
}

func (b *batch) appendKey(key []byte, urn int) []byte {
	key = binary.BigEndian.AppendUint64(key, uint64(b.n))
	for _, held := range b.held {
		key = binary.BigEndian.AppendUint64(key, math.Float64bits(held[urn]))
	}
	return key
}

func (b *batch) state(urn int) oracles.State {
	return batches{b.rule}.state(string(b.appendKey(nil, urn)))
}
