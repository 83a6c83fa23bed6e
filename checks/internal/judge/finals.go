package judge

import (
	"context"
	"errors"
	"fmt"

	"example.com/polya/checks"
	"example.com/polya/checks/internal/figure"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/sims"
)

// lawEffort is the share of the chain's budget past which simulated urns are the better reference.
const lawEffort = 0.1

// mostSimulated is the most draws that the simulated urns make in all, unless the data has more.
const mostSimulated = 5_000_000_000

// RunsNeeded is the number of runs to ask a sampler for.
func (j *Judge) RunsNeeded(ctx context.Context) (int64, error) {
	if j.o.Draws < 0 {
		return 0, errors.New("say how many draws each run makes, with --draws")
	}
	if j.o.Urns > 0 {
		return j.o.Urns, nil
	}
	law, err := exactLaw(ctx, j.rule, j.o.Draws, lawEffort)
	runs := j.runsFor(law != nil)
	if runs > sims.MaxUrns {
		return 0, fmt.Errorf("--detect %g takes more than %.0e runs; raise it", j.o.Detect, float64(sims.MaxUrns))
	}
	return runs, err
}

// runsFor is the runs at which KS reaches Detect. Against simulated urns it takes more.
func (j *Judge) runsFor(exact bool) int64 {
	detect := j.o.Detect
	if !exact {
		detect /= 1.6
	}
	return checks.UrnsFor(detect, firstMeasureShare*j.o.FalseAlarm)
}

func (j *Judge) judgeFinals(ctx context.Context) (part result.Part, err error) {
	if reason := j.noFinals(); reason != "" {
		return result.Part{Checks: []result.Check{skipped("ks chain-data "+j.rule.Measures[0].Name, reason)}}, nil
	}
	law, err := exactLaw(ctx, j.rule, j.lengths.horizon(), lawEffort)
	if err != nil {
		return part, err
	}
	if law != nil {
		part, err = j.againstLaw(law)
	} else {
		part, err = j.againstBalls(ctx)
	}
	if err != nil {
		return part, err
	}
	if ks := &part.Checks[0]; ks.Verdict == result.Pass && float64(*ks.Detects) > j.o.Detect && (j.paths == nil || !j.paths.stratified) {
		needed := max(j.runs+1, j.runsFor(law != nil))
		ks.Verdict, ks.Reason = result.Inconclusive, fmt.Sprintf("to detect a gap of %g takes %d runs; there are %d", j.o.Detect, needed, j.runs)
	}
	return part, nil
}

// againstLaw fails only if the data would fail however it was rounded in print.
func (j *Judge) againstLaw(law *oracles.Law) (part result.Part, err error) {
	for _, round := range roundings {
		m, err := j.match(j.rule, law, round)
		if err != nil {
			return part, err
		}
		tried := result.Part{Checks: m.checks(j.o.FalseAlarm)}
		passed := !anyFails(tried.Checks)
		if j.matched == nil || passed {
			part, j.matched, j.round = tried, m, round
		}
		if passed || !m.rounded {
			break
		}
	}
	if j.matched.coarse {
		j.details = append(j.details, "the numbers have too few digits to tell all values apart, so the law is rounded likewise")
	}
	first := j.matched.columns[0]
	part.Figures = append(figure.Histogram(first.name, first.sample, first.law),
		figure.CDFGap(first.name, first.sample, first.law, float64(*part.Checks[0].Limit))...)
	return part, nil
}

// againstBalls compares with simulated urns, where the chain does not fit.
func (j *Judge) againstBalls(ctx context.Context) (part result.Part, err error) {
	balls, err := sims.NewOracle("balls", j.rule)
	if err != nil {
		return part, err
	}
	draws, urns := j.lengths.horizon(), 2*j.runs
	if affordable := int64(mostSimulated / max(draws, 1)); j.paths == nil && urns > affordable {
		if affordable < min(urns, 2*j.runsFor(false)) {
			return part, fmt.Errorf("the exact chain does not fit %d draws, and enough simulated urns would pass the limit of %.0e draws; "+
				"check --draws, raise --detect, or give whole sequences", draws, float64(mostSimulated))
		}
		urns = affordable
	}
	run := sims.Run{Seed: j.o.Seed, Subject: "reference for " + j.rule.Name}
	tallies, err := run.Tally(ctx, balls, urns, []int{draws})
	if err != nil {
		return part, err
	}
	j.details = append(j.details, fmt.Sprintf("the exact chain does not fit, so the final values are held against %d simulated urns", urns))
	for i, measure := range j.rule.Measures {
		reference, err := sims.MeasureTally(j.rule, measure, tallies[0])
		if err != nil {
			return part, err
		}
		var compared result.Part
		for _, round := range roundings {
			g := newGrid(reference.Values, j.slack, round)
			sample := j.finals.sampleOf(func(o *outcome) float64 {
				x, _ := g.snap(o.values[i])
				return x
			})
			printed := sims.Sample{Values: g.cells, Counts: gather(g, reference.Counts), Undefined: reference.Undefined}
			tried := checks.AgainstSample("balls-data", sample, printed, measure.Name, measureShare(i, len(j.rule.Measures))*j.o.FalseAlarm)
			if compared.Checks == nil || !anyFails(tried) {
				compared.Checks = tried
			}
			if !anyFails(tried) || !g.rounded {
				break
			}
		}
		part.Add(compared)
	}
	return part, nil
}
