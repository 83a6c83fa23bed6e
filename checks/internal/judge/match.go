package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/polya/checks"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/sims"
)

// A match is the final values beside a reference: the exact law, or simulated urns.
type match struct {
	round   rounding
	columns []column // one for each measure
	whole   *column  // of all together, if there are several and a law; its values are ranks
	ranked  []string // what each rank stands for
}

// A column is one measure of a match.
type column struct {
	*grid
	name      string
	sample    sims.Sample
	stray     *result.Witness // the first run whose value the reference lacks
	law       sims.Law
	simulated *sims.Sample // in place of the law, unless nil
}

// addColumn sets the runs' next measure beside a reference that has these values.
func (j *Judge) addColumn(m *match, name string, values []float64) *column {
	slack, i := j.Slack, len(m.columns)
	if slack == nil || j.paths != nil { // nobody printed the values
		slack = func(float64) float64 { return 0 }
	}
	c := column{grid: newGrid(values, slack, m.round), name: name}
	c.sample = j.finals.sampleOf(func(o *outcome) float64 {
		x, possible := c.snap(o.values[i])
		if !possible && c.stray == nil && !math.IsNaN(x) {
			c.stray = &result.Witness{Row: o.row, Of: name, Observed: fmt.Sprint(x), Expected: c.nearby(x)}
		}
		return x
	})
	m.columns = append(m.columns, c)
	return &m.columns[i]
}

// matchUrns sets the runs beside simulated urns, as those would be printed with this rounding.
func (j *Judge) matchUrns(urns oracles.Tally, round rounding) (*match, error) {
	m := &match{round: round}
	for _, measure := range j.rule.Measures {
		simulated, err := sims.MeasureTally(j.rule, measure, urns)
		if err != nil {
			return nil, err
		}
		c := j.addColumn(m, measure.Name, simulated.Values)
		c.simulated = &sims.Sample{Values: c.cells, Counts: gather(c.grid, simulated.Counts), Undefined: simulated.Undefined}
	}
	return m, nil
}

// matchLaw is matchUrns for the exact law of a rule.
func (j *Judge) matchLaw(rule *rules.Rule, law *oracles.Law, round rounding) (*match, error) {
	m := &match{round: round}
	for _, measure := range rule.Measures {
		exact, err := sims.MeasureLaw(rule, measure, *law)
		if err != nil {
			return nil, err
		}
		c := j.addColumn(m, measure.Name, exact.Values)
		c.law = exact
		c.law.Values, c.law.P = c.cells, gather(c.grid, exact.P)
	}
	if len(m.columns) > 1 {
		j.matchWhole(m, rule, law)
	}
	return m, nil
}

// matchWhole compares whole vectors, or whole partitions: each column may be right though they do not belong together.
func (j *Judge) matchWhole(m *match, rule *rules.Rule, law *oracles.Law) {
	ranks, c := map[string]int{}, &column{name: "states"}
	rank := func(o *outcome) int {
		text := "sizes " + o.whole
		if o.whole == "" {
			text = ""
			for i := range m.columns {
				x, _ := m.columns[i].snap(o.values[i])
				text += fmt.Sprintf(", %s = %.12g", m.columns[i].name, x+0) // adding 0 turns -0 into 0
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

// checks holds each column against its reference. The first has a share of the budget to itself.
func (m *match) checks(falseAlarm float64) []result.Check {
	all, each := m.columns[0].checks(firstMeasureShare*falseAlarm), otherMeasureShare/float64(len(m.columns))*falseAlarm
	for _, c := range m.columns[1:] {
		all = append(all, c.checks(each)...)
	}
	if m.whole == nil {
		return all
	}
	values := m.whole.checks(each)[valuesCheck] // ranks have no order, mean or spread
	var rank int
	if w := values.Witness; w != nil && m.whole.stray == nil {
		if _, err := fmt.Sscanf(w.Of, "P(states = %d)", &rank); err == nil {
			w.State, w.Of = m.ranked[rank], "the probability of this ending"
		}
	}
	return append(all, values)
}

// valuesCheck is the place of the check of single values, among a column's.
const valuesCheck = 1

func (c *column) checks(falseAlarm float64) []result.Check {
	if c.simulated != nil {
		return checks.AgainstSample("balls-data", c.sample, *c.simulated, c.name, falseAlarm)
	}
	all := checks.AgainstLaw("chain-data", c.sample, c.law, c.name, falseAlarm)
	all[valuesCheck].Witness = cmp.Or(c.stray, all[valuesCheck].Witness)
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
