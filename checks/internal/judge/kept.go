package judge

import (
	"context"
	"math"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules"
)

const (
	mostKept    = 1 << 19 // draws
	longestKept = 1 << 16
	fitViews    = 16 // a trial is too short to repay more
)

// Kept are evenly spaced runs, on which to try other parameters after a failure.
type kept struct {
	paths  []oracles.Path
	size   int  // in draws, with an allowance for each run
	halved uint // so many times, and so it takes one run in 2^halved
}

// add offers the run with this index.
func (k *kept) add(path oracles.Path, index int64) {
	if index&(1<<k.halved-1) != 0 {
		return
	}
	// Most is learnt early in a run, so the more runs there are, the less of each is kept.
	path = path[:min(len(path), max(128, longestKept/int(index+1)))]
	k.paths, k.size = append(k.paths, slices.Clone(path)), k.size+len(path)+32
	if k.size > mostKept {
		half := k.paths[:0]
		k.size = 0
		for i := 0; i < len(k.paths); i += 2 {
			half, k.size = append(half, k.paths[i]), k.size+len(k.paths[i])+32
		}
		k.paths, k.halved = half, k.halved+1
	}
}

// trial tries rules on the kept runs. Where the state is hidden a draw costs far more, so it takes only their beginnings.
func (k *kept) trial(ctx context.Context, rule *rules.Rule) trial {
	paths := k.paths
	if len(rule.Draws) > len(rule.Names) {
		paths = nil
		for _, path := range k.paths {
			paths = append(paths, path[:min(len(path), 256, max(24, longestKept/len(k.paths)))])
		}
	}
	return func(changed *rules.Rule) (float64, func() bool) {
		r, err := newRival(rule, changed, fitViews)
		if err != nil || r.add(ctx, paths) != nil {
			return math.Inf(-1), nil
		}
		return r.logLikelihood, func() bool { return passes(ctx, changed, paths) }
	}
}

func passes(ctx context.Context, rule *rules.Rule, paths []oracles.Path) bool {
	d, err := newDraws(ctx, rule, -1)
	for _, path := range paths {
		if err == nil {
			_, err = d.Walk(ctx, path)
		}
	}
	return err == nil && !anyFails(d.checks(fitLevel/float64(len(drawChecks))))
}
