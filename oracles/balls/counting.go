package balls

import (
	"math"
	"slices"

	"example.com/polya/rules"
	"example.com/polya/rules/formula"
)

// A counting rule never halts and adds only constants, so that an urn's state
// follows from how often it has gone each way.
type counting struct {
	rule  *rules.Rule
	start []float64   // a row
	adds  [][]float64 // by way: what it adds to a row
}

// countingOf returns nil unless the rule is one, and its numbers stay in range for so many draws.
func countingOf(rule *rules.Rule, draws int) *counting {
	if rule.Until != nil || draws > math.MaxInt32 {
		return nil
	}
	c, limits := &counting{rule: rule, start: startRow(rule)}, limitsOf(rule)
	for _, draw := range rule.Draws {
		adds := []float64{1}
		for i, counter := range rule.Counters {
			add := inSteps(draw.Adds[i].Value, counter)
			if draw.Adds[i].Op != formula.Const || !(math.Abs(c.start[1+i])+float64(draws)*math.Abs(add) < limits.of(counter)) {
				return nil
			}
			adds = append(adds, add)
		}
		c.adds = append(c.adds, adds)
	}
	return c
}

// cuts is the number of boundaries between ways.
func (c *counting) cuts() int { return len(c.adds) - 1 }

// times is how often an urn has gone each way.
type times [maxWays]int

func (c *counting) setRow(row []float64, t *times) {
	for i := range row {
		x := c.start[i]
		for way, adds := range c.adds {
			x = sum(x, float64(float64(t[way])*adds[i]))
		}
		row[i] = x
	}
}

// counts has a column for each cut, of how many of each urn's draws fell under it.
type counts struct {
	all          []int32
	cuts, stride int
}

// newCounts has room for whole tiles.
func (c *counting) newCounts(urns int) counts {
	urns = (urns + tile - 1) / tile * tile
	return counts{make([]int32, urns*c.cuts()), c.cuts(), urns}
}

func (c counts) column(cut int) []int32 { return c.all[cut*c.stride:][:c.stride] }

// get reads an urn that has made n draws.
func (c counts) get(urn, n int, t *times) {
	before := 0
	for cut := range c.cuts {
		under := int(c.all[cut*c.stride+urn])
		t[cut], before = under-before, under
	}
	t[c.cuts] = n - before
}

func (c counts) set(urn int, t *times) {
	under := 0
	for cut := range c.cuts {
		under += t[cut]
		c.all[cut*c.stride+urn] = int32(under)
	}
}

// record counts the first so many urns at a stop.
func (c *counting) record(urns int, from counts, into stop) {
	row, side := make([]float64, len(c.start)), into.horizon+1
	var t times
	add := func(from counts, urn int, urns int32) {
		from.get(urn, into.horizon, &t)
		c.setRow(row, &t)
		into.add(row, int64(urns))
	}
	cells := math.Pow(float64(side), float64(from.cuts))
	if cells > 8*float64(urns) {
		for urn := range urns {
			add(from, urn, 1)
		}
		return
	}
	histogram, one := make([]int32, int(math.Round(cells))), counts{make([]int32, from.cuts), from.cuts, 1}
	for _, cell := range from.cells(urns, side) {
		histogram[cell]++
	}
	for cell, urns := range histogram {
		if urns > 0 {
			for cut := one.cuts - 1; cut >= 0; cut, cell = cut-1, cell/side {
				one.all[cut] = int32(cell % side)
			}
			add(one, 0, urns)
		}
	}
}

// cells reads each urn's counts as the digits of one number.
func (c counts) cells(urns, base int) []int32 {
	cells := c.all[:urns]
	if c.cuts > 1 {
		cells = slices.Clone(cells)
	}
	for cut := 1; cut < c.cuts; cut++ {
		for urn, under := range c.column(cut)[:urns] {
			cells[urn] = cells[urn]*int32(base) + under
		}
	}
	return cells
}
