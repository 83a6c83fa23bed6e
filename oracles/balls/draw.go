package balls

import (
	"fmt"
	"math"

	"example.com/polya/rules"
)

// advance makes so many draws, or stops when every urn has halted.
func (b *batch) advance(j *job, draws int) error {
	for n := 0; n < draws && b.live > 0; n++ {
		if n%64 == 0 && j.ctx.Err() != nil {
			return j.ctx.Err()
		}
		if err := b.weigh(); err != nil {
			return err
		}
		b.scatter(j.random)
		b.pick()
		if err := b.add(); err != nil {
			return err
		}
		for i, next := range b.next {
			copy(b.held[i], next[:b.live])
		}
	}
	return nil
}

// retire takes out the urns that halt, and fills their places from the end.
func (b *batch) retire() error {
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
		b.labels[urn] = b.labels[b.live]
		for _, held := range b.held {
			held[urn] = held[b.live]
		}
	}
	return nil
}

// weigh retires the urns that halt, and sums the weights of the rest.
func (b *batch) weigh() error {
	if b.until != nil {
		if err := b.retire(); err != nil {
			return err
		}
	}
	b.drawing.run(b.live)
	sums := b.points[:b.live] // borrowed, as a column of zeros
	clear(sums)
	for d, weight := range b.weights {
		before, weights := sums, weight.values[:len(sums)]
		sums = b.sums[d][:len(before)]
		for urn, w := range weights {
			if !(w >= 0) {
				return weightFault(b.rule, b.rule.Draws[d].Weight, b.state(urn), weight, urn)
			}
			sums[urn] = before[urn] + w
		}
	}
	for urn, total := range sums {
		if !usable(total) {
			return b.totalFault(urn, total)
		}
	}
	return nil
}

// usable reports whether a draw can be made under a total weight.
func usable(total float64) bool { return leastSure <= total && total <= math.MaxFloat64 }

// weightFault words a weight that is negative or undefined.
func weightFault(rule *rules.Rule, f rules.Formula, s rules.State, weight *node, urn int) error {
	if w := weight.values[urn]; w < 0 {
		return rule.Fault(f, s, fmt.Sprintf("is negative (%.12g)", w))
	}
	return rule.Fault(f, s, weight.why(urn))
}

// totalFault blames a weight for a total that is not usable.
func (b *batch) totalFault(urn int, total float64) error {
	for d, weight := range b.weights {
		switch w := weight.values[urn]; {
		case total > 1 && w >= math.MaxFloat64/float64(2*len(b.weights)):
			return b.rule.Fault(b.rule.Draws[d].Weight, b.state(urn), tooLarge)
		case total < 1 && w > 0:
			return b.rule.Fault(b.rule.Draws[d].Weight, b.state(urn), tooSmall)
		}
	}
	return b.rule.Stuck(b.state(urn))
}

func (b *batch) totals() column { return b.sums[len(b.sums)-1][:b.live] }

// scatter gives each urn a uniform point under its total weight.
func (b *batch) scatter(random *generator) {
	g, points := *random, b.points[:b.live]
	for urn, total := range b.totals()[:len(points)] {
		var bits uint64
		bits, g = g.step()
		points[urn] = uniform(bits) * total
	}
	*random = g
}

// pick gives each urn the first draw whose running sum is above its point.
func (b *batch) pick() {
	picks, points := b.picks[:b.live], b.points[:b.live]
	clear(picks)
	for _, sums := range b.sums[:len(b.sums)-1] {
		for urn, sum := range sums[:len(picks)] {
			picks[urn] += bit(points[urn] >= sum)
		}
	}
	if b.paths != nil {
		for urn, d := range picks {
			path := &b.paths[b.labels[urn]]
			*path = append(*path, int32(b.rule.Draws[d].Name))
		}
	}
}

// noDraw is the pick of an urn whose next row is not wanted.
const noDraw = -1

// add finds the next row of each urn from its pick.
func (b *batch) add() error {
	picks := b.picks[:b.live]
	for urn, n := range b.held[0][:b.live] {
		b.next[0][urn] = n + 1
	}
	for c, counter := range b.rule.Counters {
		adds, held, next, most := b.adds[c], b.held[1+c][:len(picks)], b.next[1+c][:len(picks)], b.capacity.limit(counter)
		for urn, d := range picks {
			if d == noDraw {
				continue
			}
			x := adds[d].values[urn]
			if counter.Grid != 0 {
				x = held[urn] + math.RoundToEven(x)
			} else {
				x = sum(held[urn], x)
			}
			if !(-most < x && x < most) {
				return b.addFault(c, urn)
			}
			next[urn] = x
		}
	}
	return nil
}

func (b *batch) addFault(c, urn int) error {
	d, counter := b.picks[urn], b.rule.Counters[c]
	cause := fmt.Sprintf("takes %s to a value that %s", counter.Name, b.capacity.passed(counter))
	if add := b.adds[c][d]; math.IsNaN(add.values[urn]) {
		cause = add.why(urn)
	}
	return b.rule.Fault(b.rule.Draws[d].Adds[c], b.state(urn), cause)
}
