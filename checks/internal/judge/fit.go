package judge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/polya/checks/result"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
)

const (
	// asGood is the log-likelihood within which a rounder value, or another parameter, fits as well.
	asGood = 3
	// fitLevel is how loosely the data must pass with a fitted value. It decides no verdict.
	fitLevel = 1e-3

	fewestToFit = 20 // runs; with less, nearly any value fits
	mostParams  = 8
	fitEffort   = 0.005
)

// A trial says how well a rule gives the data, and whether the data then passes.
// If the rule cannot give it, they are -Inf and nil.
type trial func(rule *rules.Rule) (logLikelihood float64, passes func() bool)

type fit struct {
	text          string
	logLikelihood float64
}

// diagnose says where a failure first shows, and which single change to the rule would explain it.
func (j *Judge) diagnose(ctx context.Context) (findings []result.Finding) {
	var try trial
	var fits []fit
	switch {
	case j.paths != nil:
		if findings = j.paths.earliestGap(); j.paths.drawn < 10*fewestToFit {
			return findings
		}
		try = j.paths.kept.trial(ctx, j.rule)
	case j.matched != nil && j.runs >= fewestToFit:
		try, fits = j.finalTrial(ctx, j.lengths.horizon()), j.fitFlags(ctx)
	default:
		return nil
	}
	fits = append(fits, fitParams(j.rule, try)...)
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(b.logLikelihood, a.logLikelihood) })
	for _, f := range fits {
		if f.logLikelihood >= fits[0].logLikelihood-asGood {
			findings = append(findings, result.Finding{
				Name: "diagnosis", Value: "fits " + f.text, Basis: result.Evidence, Reason: "with this one change the data shows no gap",
			})
		}
	}
	return findings
}

// fitFlags tries the slips that final values invite: a draw more or less, and another measure.
func (j *Judge) fitFlags(ctx context.Context) (fits []fit) {
	draws := j.lengths.horizon()
	try := func(text string, rule *rules.Rule, draws int) {
		if likelihood, passes := j.finalTrial(ctx, draws)(rule); likelihood > j.matched.logLikelihood() && passes() {
			fits = append(fits, fit{text, likelihood})
		}
	}
	for _, other := range []int{max(draws-1, 0), draws + 1} {
		try(fmt.Sprintf("draws = %d", other), j.rule, other)
	}
	if j.vectors != nil {
		return fits
	}
	measures := slices.Sorted(maps.Keys(j.rule.Definitions))
	for _, counter := range j.rule.Counters {
		if counter.Hidden == "" {
			measures = append(measures, counter.Name)
		}
	}
	for _, of := range measures[:min(len(measures), mostParams)] {
		if rule, err := j.rule.File.Bind(rules.Options{Params: j.rule.Overrides, Of: []string{of}}); err == nil {
			try("--of "+of, rule, draws)
		}
	}
	return fits
}

// finalTrial tries rules on the final values.
func (j *Judge) finalTrial(ctx context.Context, draws int) trial {
	return func(rule *rules.Rule) (float64, func() bool) {
		m, _ := j.rematch(ctx, rule, draws, fitEffort)
		if m == nil { // the rule is faulty at this value, or its law takes too long
			return math.Inf(-1), nil
		}
		return m.logLikelihood(), func() bool { return !anyFails(m.checks(fitLevel)) }
	}
}

// fitParams varies each parameter alone, and keeps the values with which the data passes.
func fitParams(rule *rules.Rule, try trial) []fit {
	before, _ := try(rule)
	names := slices.Sorted(maps.Keys(rule.Params))
	fits := make([]fit, min(len(names), mostParams))
	var fitting errgroup.Group
	fitting.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names[:len(fits)] {
		with := func(value string) (float64, func() bool) {
			changed, err := rule.With(map[string]string{name: value})
			if err != nil {
				return math.Inf(-1), nil
			}
			return try(changed)
		}
		fitting.Go(func() error {
			value, after := climb(rule.Params[name].Float64(), func(value string) float64 {
				likelihood, _ := with(value)
				return likelihood
			})
			if after > before+2*asGood {
				if _, passes := with(value); passes() {
					fits[i] = fit{name + " = " + value, after}
				}
			}
			return nil
		})
	}
	_ = fitting.Wait() // none returns an error
	return slices.DeleteFunc(fits, func(f fit) bool { return f.text == "" })
}

// climb maximises f over decimals near start, one more digit at a time, and
// returns the roundest that is as good as the best.
func climb(start float64, f func(value string) float64) (string, float64) {
	const digits, mostTries = 5, 50
	known := map[string]float64{}
	var found []fit
	place := math.Floor(math.Log10(max(1, math.Abs(start))))
	for range digits {
		step := number.Int(10).Pow(number.Int(int64(place)))
		text := func(k int64) string { return step.Mul(number.Int(k)).Decimal() }
		at := func(k int64) float64 {
			if _, ok := known[text(k)]; !ok && len(known) < mostTries {
				known[text(k)] = f(text(k))
			}
			if y, ok := known[text(k)]; ok && !math.IsNaN(y) {
				return y
			}
			return math.Inf(-1)
		}
		k := ascend(int64(math.Round(start/step.Float64())), at)
		if found = append(found, fit{text(k), at(k)}); !math.IsInf(at(k), -1) {
			start = float64(k) * step.Float64()
		}
		if min(at(k-1), at(k+1)) > at(k)-asGood {
			break // the data cannot tell a further digit
		}
		place--
	}
	best := slices.MaxFunc(found, func(a, b fit) int { return cmp.Compare(a.logLikelihood, b.logLikelihood) })
	roundest := found[slices.IndexFunc(found, func(f fit) bool { return f.logLikelihood >= best.logLikelihood-asGood })]
	return roundest.text, roundest.logLikelihood
}

// ascend finds a local maximum over the integers, with strides that double while they gain.
func ascend(k int64, at func(int64) float64) int64 {
	for stride := int64(1); stride > 0; {
		switch here := at(k); {
		case at(k+stride) > here+1e-6:
			k, stride = k+stride, 2*stride
		case at(k-stride) > here+1e-6:
			k, stride = k-stride, 2*stride
		default:
			stride /= 2
		}
	}
	return k
}
