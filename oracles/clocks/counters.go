package clocks

import (
	"math"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
)

// counters is a rule with a clock for each [[draw]]. It keeps drawn, total and
// peak by their definitions, and ignores the additions that binding made for them.
type counters struct {
	rule   *rules.Rule
	keys   []string // of each counter, in a machine
	weight []*program
	adds   [][]*program // by draw and counter; nil where nothing is added
	peaks  []peak       // each after those that it reads
}

type peak struct {
	slot int
	of   *program
}

func newCounters(t *translator) *counters {
	c := &counters{rule: t.rule}
	for _, counter := range t.rule.Counters {
		c.keys = append(c.keys, variable(counter))
	}
	for _, draw := range t.rule.Draws {
		adds := make([]*program, len(t.rule.Counters))
		for slot, counter := range t.rule.Counters {
			switch add := draw.Adds[slot]; {
			case counter.Hidden == "total":
				adds[slot] = t.compile(add, counter.Argument)
			case counter.Hidden == "drawn" && counter.Argument == t.rule.Names[draw.Name]:
				adds[slot] = t.compile(add, "1")
			case counter.Hidden == "" && add.Source != "":
				adds[slot] = t.compile(add, add.Source)
			}
		}
		c.weight, c.adds = append(c.weight, t.compile(draw.Weight, draw.Weight.Source)), append(c.adds, adds)
	}
	for slot, counter := range t.rule.Counters {
		if counter.Hidden == "peak" {
			c.peaks = append(c.peaks, peak{slot, t.compile(t.rule.Draws[0].Adds[slot], counter.Argument)})
		}
	}
	return c
}

func (c *counters) start(m *machine) (position, error) {
	start := position{values: make([]float64, len(c.keys))}
	for slot, counter := range c.rule.Counters {
		if counter.Hidden == "" {
			start.values[slot] = c.snap(slot, counter.Start.Float64())
		}
	}
	return start, c.raisePeaks(m, start)
}

func (c *counters) load(m *machine, at position) {
	m.values["n"] = float64(at.n)
	for slot, key := range c.keys {
		m.values[key] = at.values[slot]
	}
}

func (c *counters) weights(m *machine, _ position) (weights []float64, err error) {
	weights = make([]float64, len(c.weight))
	for draw, weight := range c.weight {
		if weights[draw], err = m.weigh(weight); err != nil {
			return nil, err
		}
	}
	return weights, nil
}

func (c *counters) after(m *machine, at position, clock int) (position, error) {
	c.load(m, at)
	next := position{at.n + 1, slices.Clone(at.values)}
	for slot, add := range c.adds[clock] {
		if add == nil {
			continue
		}
		amount, err := m.run(add)
		if err != nil {
			return next, err
		}
		next.values[slot] = c.snap(slot, sum(at.values[slot], amount))
		if !c.fits(slot, next.values[slot]) {
			return next, &fault{add.formula, tooLarge}
		}
	}
	return next, c.raisePeaks(m, next)
}

func (c *counters) raisePeaks(m *machine, at position) error {
	for _, peak := range c.peaks {
		c.load(m, at)
		height, err := m.run(peak.of)
		if err != nil {
			return err
		}
		if at.n == 0 || height > at.values[peak.slot] {
			at.values[peak.slot] = c.snap(peak.slot, height)
		}
	}
	return nil
}

// fits reports whether a counter is finite, and small enough for snap to find its
// point on the grid. Fractions need room for their rounding; whole numbers have none.
func (c *counters) fits(slot int, value float64) bool {
	grid, mostSteps := float64(c.rule.Counters[slot].Grid), 0x1p53
	if grid > 1 {
		mostSteps = 0x1p48
	}
	return math.Abs(value)*grid < mostSteps // an infinite value off any grid makes this NaN
}

// snap stops rounding from piling up in a counter that has a grid, and gives zero one sign.
func (c *counters) snap(slot int, value float64) float64 {
	if grid := float64(c.rule.Counters[slot].Grid); grid != 0 {
		value = math.Round(value*grid) / grid
	}
	if value == 0 {
		return 0
	}
	return value
}

func (c *counters) state(at position) oracles.State {
	state := oracles.State{N: at.n, Counters: make([]number.Number, len(at.values))}
	for slot, value := range at.values {
		state.Counters[slot] = c.rule.Counters[slot].Value(value)
	}
	return state
}

func (c *counters) observer() func(position, int) int32 {
	return func(_ position, clock int) int32 { return int32(c.rule.Draws[clock].Name) }
}
