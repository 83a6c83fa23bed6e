package balls

import (
	"context"

	"example.com/polya/oracles"
	"example.com/polya/rules"
)

// New returns the sampler of a rule.
func New(rule *rules.Rule) oracles.Sampler {
	all := supported()
	return sampler{rule, all[len(all)-1]}
}

type sampler struct {
	rule    *rules.Rule
	kernels *kernels
}

func (s sampler) Paths(ctx context.Context, seed oracles.Seed, urns, draws int) ([]oracles.Path, error) {
	if err := checkStart(s.rule); err != nil {
		return nil, err
	}
	paths := make([]oracles.Path, urns)
	room := min(draws, 1<<10) // an urn may halt long before the horizon
	names := make([]int32, urns*room)
	for i := range paths {
		paths[i] = names[i*room : i*room : (i+1)*room]
	}
	trace := traceBatches
	if s.rule.Colours != nil {
		trace = tracePartitions
	}
	if err := trace(&job{sampler: s, ctx: ctx, random: newGenerator(seed), urns: urns}, draws, paths); err != nil {
		return nil, err
	}
	return paths, nil
}

func (s sampler) Tallier(urns int64, horizons []int) (oracles.Tallier, error) {
	if err := checkStart(s.rule); err != nil {
		return nil, err
	}
	t, draws := &tallier{sampler: s}, 1
	for _, horizon := range horizons {
		t.sums, draws = append(t.sums, &stop{horizon: horizon}), max(draws, horizon)
	}
	t.plan = choosePlan(s.rule, urns, draws)
	t.parts = newPartLimits(urns, t.block)
	return t, nil
}

type tallier struct {
	sampler
	plan
	parts *partLimits
	sums  []*stop
}

func (t *tallier) Block() int { return t.block }

func (t *tallier) Add(ctx context.Context, seed oracles.Seed, urns int) error {
	j := job{sampler: t.sampler, ctx: ctx, parts: t.parts, random: newGenerator(seed), urns: urns}
	return j.tallyInto(t.sums, t.method)
}

func (t *tallier) Tallies() []oracles.Tally {
	tallies := make([]oracles.Tally, len(t.sums))
	for h, stop := range t.sums {
		tallies[h] = stop.tally(t.rule, stop.horizon)
	}
	return tallies
}
