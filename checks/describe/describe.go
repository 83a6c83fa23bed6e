// Package describe gives the law of one measure as a result, summed exactly or
// simulated. It passes no verdict. It imports rules, the chain, sims and the
// types and figures of checks.
package describe

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/polya/checks/internal/figure"
	"example.com/polya/checks/result"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

// Law sums the chain for the law of the rule's first measure: in fractions if exact, or else in floats.
func Law(ctx context.Context, rule *rules.Rule, draws int, exact bool) (*result.Result, error) {
	laws, err := chain.New(rule).Laws(ctx, []int{draws}, chain.Options{Fractions: exact})
	if err != nil {
		return nil, err
	}
	law, err := sims.MeasureLaw(rule, rule.Measures[0], laws[0])
	if err != nil {
		return nil, err
	}
	d := &result.Distribution{Oracle: "chain", Values: law.Values, P: append([]float64{}, law.P...)}
	d.Mean, d.SD = result.Float(law.Mean()), result.Float(law.SD())
	if exact {
		addFractions(d, law)
	} else {
		d.ErrorBound = result.Some(law.ErrorBound())
	}
	if rule.Until != nil {
		running, err := sims.Unhalted(rule, laws[0].States, laws[0].Mass)
		if err != nil {
			return nil, err
		}
		d.Unhalted = result.Some(min(1, running))
	}
	return document(result.KindLaw, rule, draws, d, law.Undefined, figure.Histogram(rule.Measures[0].Name, sims.Sample{}, law)), nil
}

// Simulate runs urns on the named oracle and counts the values of the rule's first measure.
func Simulate(ctx context.Context, rule *rules.Rule, run sims.Run, oracle string, draws int, urns int64) (*result.Result, error) {
	m := rule.Measures[0]
	sampler, err := sims.NewOracle(oracle, rule)
	if err == nil && !sampler.Sees(m) {
		err = fmt.Errorf("it gives only the count of each draw, which does not settle %s", m.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("--oracle %s cannot run %s: %w; use --oracle balls", oracle, rule.Name, err)
	}
	sample, running, err := run.Sample(ctx, sampler, m, urns, draws)
	if err != nil {
		return nil, err
	}
	d := &result.Distribution{Oracle: oracle, Values: sample.Values, Counts: append([]int64{}, sample.Counts...), Urns: urns}
	d.Mean, d.SD = result.Float(sample.Mean()), result.Float(sample.SD())
	if rule.Until != nil {
		d.Unhalted = result.Some(float64(running) / float64(urns))
	}
	r := document(result.KindSimulate, rule, draws, d, float64(sample.Undefined)/float64(urns), figure.Histogram(m.Name, sample, sims.Law{}))
	r.Seed = &run.Seed
	return r, nil
}

func addFractions(d *result.Distribution, law sims.Law) {
	for i, p := range law.Exact {
		d.Exact, d.ExactValues = append(d.Exact, p.RatString()), append(d.ExactValues, law.Numbers[i].String())
	}
	if slices.ContainsFunc(law.Numbers, func(x number.Number) bool { return !x.Exact() }) {
		d.ExactValues = nil
	}
	if mean := law.ExactMean(); mean != nil {
		d.ExactMean = mean.RatString()
	}
}

func document(kind result.Kind, rule *rules.Rule, draws int, d *result.Distribution, undefined float64, figures []result.Figure) *result.Result {
	d.Rule, d.Draws, d.Of = rule.Name, draws, rule.Measures[0].Name
	if d.Values == nil {
		d.Values = []float64{} // JSON has a list even where no urn has a value
	}
	if undefined > 0 {
		d.Undefined = result.Some(undefined)
	}
	for i := range figures {
		figures[i].Subject = rule.Name
	}
	inputs := []result.Input{{Name: cmp.Or(rule.File.Path, rule.File.Name), SHA256: rule.File.SHA256}}
	return &result.Result{Kind: kind, Inputs: inputs, Distribution: d, Part: result.Part{Figures: figures}}
}
