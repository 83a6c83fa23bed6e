package balls

import (
	"context"
	"fmt"
	"math"

	"example.com/polya/rules"
)

// advance draws until the horizon, or until every urn has halted.
func (b *batch) advance(ctx context.Context, random *generator, horizon int) error {
	for ; b.n < horizon && b.live > 0; b.n++ {
		if b.n%64 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for urn := range b.clock {
			b.clock[urn] = float64(b.n)
		}
		if err := b.retire(); err != nil {
			return err
		}
		if err := b.weigh(); err != nil {
			return err
		}
		b.pick(random)
		if err := b.add(); err != nil {
			return err
		}
	}
	return nil
}

// retire takes out the urns that halt, and fills their places from the end.
func (b *batch) retire() error {
	if b.until == nil {
		return nil
	}
	b.halting.run(b.live)
	for urn := b.live - 1; urn >= 0; urn-- {
		if b.until.values[urn] == 0 {
			continue
		}
		if math.IsNaN(b.until.values[urn]) {
			return b.rule.Fault(*b.rule.Until, b.state(urn), b.until.why(urn))
		}
		if b.halt != nil {
			b.halt(urn)
		}
		b.live--
		b.number[urn] = b.number[b.live]
		for c := range b.held {
			b.held[c][urn], b.values[c][urn] = b.held[c][b.live], b.values[c][b.live]
		}
	}
	return nil
}

// weigh evaluates the formulas, and sums the weights.
func (b *batch) weigh() error {
	b.drawing.run(b.live)
	var totals column
	for d, weight := range b.weights {
		before := totals
		totals = b.totals[d][:b.live]
		for urn, w := range weight.values[:b.live] {
			if !(w >= 0) {
				return weightFault(b.rule, b.rule.Draws[d].Weight, b.state(urn), weight, urn)
			}
			if d > 0 {
				w += before[urn]
			}
			totals[urn] = w
		}
	}
	for urn, total := range totals {
		if !usable(total) {
			return b.totalFault(urn, total)
		}
	}
	return nil
}

func usable(total float64) bool { return leastTotal <= total && total <= math.MaxFloat64 }

func weightFault(rule *rules.Rule, f rules.Formula, s rules.State, weight *node, urn int) error {
	if w := weight.values[urn]; w < 0 {
		return rule.Fault(f, s, fmt.Sprintf("is negative (%.12g)", w))
	}
	return rule.Fault(f, s, weight.why(urn))
}

const tooSmall = "is too small for the simulator's floating point, as are the others (under 1e-289); scale them up, or use the exact law"

func (b *batch) totalFault(urn int, total float64) error {
	for d, weight := range b.weights {
		switch w := weight.values[urn]; {
		case total > 1 && w >= math.MaxFloat64/float64(2*len(b.weights)):
			return b.rule.Fault(b.rule.Draws[d].Weight, b.state(urn), tooLarge)
		case total < 1 && (w > 0 || weight.underflowed(urn)):
			return b.rule.Fault(b.rule.Draws[d].Weight, b.state(urn), tooSmall)
		}
	}
	return b.rule.Stuck(b.state(urn))
}

// pick chooses each urn's draw: the first whose running sum is above a uniform point under the total.
func (b *batch) pick(random *generator) {
	last := len(b.totals) - 1
	points, picks := b.totals[last][:b.live], b.picks[:b.live]
	local := *random // stays in registers
	for urn := range points {
		points[urn] *= local.uniform()
	}
	*random = local
	clear(picks)
	for _, totals := range b.totals[:last] {
		for urn, total := range totals[:len(picks)] {
			picks[urn] += bit(points[urn] >= total)
		}
	}
	if b.paths != nil {
		for urn, d := range picks {
			path := &b.paths[b.number[urn]]
			*path = append(*path, int32(b.rule.Draws[d].Name))
		}
	}
}

// add makes the additions of each urn's draw.
func (b *batch) add() error {
	for c, counter := range b.rule.Counters {
		adds, held, next, most := b.adds[c], b.held[c], b.next[c], limit(counter)
		for urn, d := range b.picks[:b.live] {
			if amount := adds[d].values[urn]; counter.Grid != 0 {
				next[urn] = held[urn] + math.RoundToEven(amount)
			} else {
				next[urn] = sum(held[urn], amount)
			}
			if !(math.Abs(next[urn]) < most) {
				return b.addFault(c, urn)
			}
		}
	}
	b.held, b.next = b.next, b.held
	for c, counter := range b.rule.Counters {
		values := b.values[c][:b.live]
		if copy(values, b.held[c]); counter.Grid > 1 {
			for urn := range values {
				values[urn] /= float64(counter.Grid)
			}
		}
	}
	return nil
}

func (b *batch) addFault(c, urn int) error {
	d, counter := b.picks[urn], b.rule.Counters[c]
	cause := fmt.Sprintf("takes %s to a value that %s", counter.Name, pastLimit(counter))
	if add := b.adds[c][d]; math.IsNaN(add.values[urn]) {
		cause = add.why(urn)
	}
	return b.rule.Fault(b.rule.Draws[d].Adds[c], b.state(urn), cause)
}
