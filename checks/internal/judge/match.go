package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/polya/checks"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
	"example.com/polya/sims"
)

// A match is the final values beside the exact law of a rule.
type match struct {
	columns []column // one for each measure
	whole   *column  // of all together, if there are several; its values are ranks
	ranked  []string // what each rank stands for
	rounded bool     // whether printing changes some values of the law
	coarse  bool     // whether some values of the law print alike
}

type column struct {
	name   string
	sample sims.Sample
	law    sims.Law
	stray  *result.Witness // the first run whose value is impossible
}

// exactLaw returns the law of a rule, or nil if it takes more than this effort.
func exactLaw(ctx context.Context, rule *rules.Rule, draws int, effort float64) (*oracles.Law, error) {
	if rule.Colours != nil && draws > wholeDraws {
		return nil, nil
	}
	laws, err := chain.New(rule).Laws(ctx, []int{draws}, chain.Options{Effort: effort})
	if _, tooLarge := errors.AsType[*chain.BudgetError](err); tooLarge {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &laws[0], nil
}

func (j *Judge) slack(x float64) float64 {
	if j.Slack == nil || j.paths != nil {
		return 0
	}
	return j.Slack(x)
}

// sampleOf counts the runs by a value that each outcome has.
func (f *finals) sampleOf(value func(o *outcome) float64) (sample sims.Sample) {
	counts := map[float64]int64{}
	for i := range f.list {
		if x := value(&f.list[i]); math.IsNaN(x) {
			sample.Undefined += f.list[i].count
		} else {
			counts[x] += f.list[i].count
		}
	}
	sample.Values = slices.Sorted(maps.Keys(counts))
	for _, x := range sample.Values {
		sample.Counts = append(sample.Counts, counts[x])
	}
	return sample
}

// match sets the runs beside a law, as it would be printed with this rounding.
func (j *Judge) match(rule *rules.Rule, law *oracles.Law, round rounding) (*match, error) {
	m := new(match)
	var grids []*grid
	for i, measure := range rule.Measures {
		exact, err := sims.MeasureLaw(rule, measure, *law)
		if err != nil {
			return nil, err
		}
		g := newGrid(exact.Values, j.slack, round)
		c := column{name: measure.Name, law: exact}
		c.law.Values, c.law.P = g.cells, gather(g, exact.P)
		c.sample = j.finals.sampleOf(func(o *outcome) float64 {
			x, possible := g.snap(o.values[i])
			if !possible && c.stray == nil && !math.IsNaN(x) {
				c.stray = &result.Witness{Row: o.row, Of: c.name, Observed: fmt.Sprint(x), Expected: g.nearby(x)}
			}
			return x
		})
		m.columns, grids = append(m.columns, c), append(grids, g)
		m.rounded, m.coarse = m.rounded || g.rounded, m.coarse || g.coarse()
	}
	if len(grids) > 1 {
		j.matchWhole(m, rule, law, grids)
	}
	return m, nil
}

// matchWhole compares whole vectors, or whole partitions: each column may be right though they do not belong together.
func (j *Judge) matchWhole(m *match, rule *rules.Rule, law *oracles.Law, grids []*grid) {
	ranks, c := map[string]int{}, &column{name: "states"}
	rank := func(o *outcome) int {
		text := "sizes " + o.whole
		if o.whole == "" {
			text = ""
			for i, g := range grids {
				x, _ := g.snap(o.values[i])
				text += fmt.Sprintf(", %s = %.12g", m.columns[i].name, x+0)
			}
			text = text[len(", "):]
		}
		if _, known := ranks[text]; !known {
			ranks[text], m.ranked = len(ranks), append(m.ranked, text)
		}
		return ranks[text]
	}
	c.law = sims.Law{Rounding: law.Rounding + float64(len(law.States))*0x1p-53, Dropped: law.Dropped}
	for i := range law.States {
		o := outcomeOf(rule, &law.States[i])
		if k := rank(&o); k < len(c.law.P) {
			c.law.P[k] += law.Mass[i]
		} else {
			c.law.Values, c.law.P = append(c.law.Values, float64(k)), append(c.law.P, law.Mass[i])
		}
	}
	c.sample = j.finals.sampleOf(func(o *outcome) float64 {
		k := rank(o)
		if k >= len(c.law.P) && c.stray == nil {
			c.stray = &result.Witness{Row: o.row, State: m.ranked[k], Of: "this ending", Observed: "in the data", Expected: "never"}
		}
		return float64(k)
	})
	m.whole = c
}

// checks holds each column against its law. The first has a share of the budget to itself.
func (m *match) checks(falseAlarm float64) (all []result.Check) {
	for i, c := range m.columns {
		all = append(all, c.checks(measureShare(i, len(m.columns))*falseAlarm)...)
	}
	if m.whole == nil {
		return all
	}
	values := m.whole.checks(measureShare(1, len(m.columns)) * falseAlarm)[1]
	var rank int
	if w := values.Witness; w != nil && m.whole.stray == nil {
		if _, err := fmt.Sscanf(w.Of, "P(states = %d)", &rank); err == nil {
			w.State, w.Of = m.ranked[rank], "the probability of this ending"
		}
	}
	return append(all, values)
}

func measureShare(i, measures int) float64 {
	if i == 0 {
		return firstMeasureShare
	}
	return otherMeasureShare / float64(measures)
}

func (c *column) checks(falseAlarm float64) []result.Check {
	all := checks.AgainstLaw("chain-data", c.sample, c.law, c.name, falseAlarm)
	values := &all[1]
	values.Witness = cmp.Or(c.stray, values.Witness)
	return all
}

// logLikelihood is that of the runs' endings under the law.
func (m *match) logLikelihood() float64 {
	c := cmp.Or(m.whole, &m.columns[0])
	if c.stray != nil {
		return math.Inf(-1)
	}
	sum := 0.0
	if c.sample.Undefined > 0 {
		sum = float64(c.sample.Undefined) * math.Log(c.law.Undefined)
	}
	for i, x := range c.sample.Values {
		cell, _ := slices.BinarySearch(c.law.Values, x)
		// A mass that the chain dropped is no more than its bound.
		sum += float64(c.sample.Counts[i]) * math.Log(cmp.Or(c.law.P[cell], c.law.Dropped, math.SmallestNonzeroFloat64))
	}
	return sum
}
