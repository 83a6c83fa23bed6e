package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/polya/checks"
	"example.com/polya/checks/internal/figure"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
	"example.com/polya/sims"
)

// lawEffort is the share of the chain's budget past which simulated urns are the better reference.
const lawEffort = 0.1

// mostSimulated is the most draws that the simulated urns make in all, unless the data has more.
const mostSimulated = 5_000_000_000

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

// noFinals says why the runs' final values cannot be held against a law, or is empty.
func (j *Judge) noFinals() string {
	switch p := j.paths; {
	case j.lengths.wrong > 0:
		return "some runs have another number of draws than --draws"
	case !j.lengths.even():
		return fmt.Sprintf("the runs have from %d to %d draws", j.lengths.shortest, j.lengths.longest)
	case p == nil:
		return ""
	case p.refutation != nil:
		return "some runs have an impossible draw"
	case j.runs == 1:
		return "there is one run"
	case p.unseen:
		return "the draws do not show the value of " + j.rule.Measures[0].Name
	}
	return ""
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

// leniently returns the match and checks of the first rounding that passes, or
// else of the first. So data fails only if it would however it was printed.
func (j *Judge) leniently(matching func(rounding) (*match, error)) (chosen *match, all []result.Check, err error) {
	for _, round := range roundings {
		m, err := matching(round)
		if err != nil {
			return nil, nil, err
		}
		tried := m.checks(j.o.FalseAlarm)
		if chosen == nil || !anyFails(tried) {
			chosen, all = m, tried
		}
		if !anyFails(tried) || !slices.ContainsFunc(m.columns, func(c column) bool { return c.rounded }) {
			break
		}
	}
	return chosen, all, nil
}

func (j *Judge) againstLaw(law *oracles.Law) (part result.Part, err error) {
	j.matched, part.Checks, err = j.leniently(func(round rounding) (*match, error) { return j.matchLaw(j.rule, law, round) })
	if err != nil {
		return part, err
	}
	if slices.ContainsFunc(j.matched.columns, column.coarse) {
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
	_, part.Checks, err = j.leniently(func(round rounding) (*match, error) { return j.matchUrns(tallies[0], round) })
	return part, err
}
