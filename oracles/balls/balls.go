package balls

import (
	"context"
	"sync"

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

// A job is one block of urns.
type job struct {
	sampler
	ctx    context.Context
	random *generator
	urns   int
	stops  []stop // those still to come
}

// A stop is a horizon, and the urns counted there.
type stop struct {
	horizon int
	*census
}

func newStops(horizons []int) []stop {
	stops := make([]stop, len(horizons))
	for h, horizon := range horizons {
		stops[h] = stop{horizon, new(census)}
	}
	return stops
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
	draws := 0
	if len(horizons) > 0 {
		draws = horizons[len(horizons)-1]
	}
	return &tallier{sampler: s, plan: choosePlan(s.rule, urns, draws), horizons: horizons, sums: newStops(horizons)}, nil
}

type tallier struct {
	sampler
	plan
	horizons []int

	mutex sync.Mutex
	sums  []stop
}

func (t *tallier) Block() int { return t.block }

func (t *tallier) Add(ctx context.Context, seed oracles.Seed, urns int) error {
	found := newStops(t.horizons)
	if err := t.method(&job{t.sampler, ctx, newGenerator(seed), urns, found}); err != nil {
		return err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for h, stop := range found {
		if len(t.sums[h].counts) < len(stop.counts) { // merges the smaller into the larger
			t.sums[h], stop = stop, t.sums[h]
		}
		t.sums[h].merge(stop.census)
	}
	return nil
}

func (t *tallier) Tallies() []oracles.Tally {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	tallies := make([]oracles.Tally, len(t.sums))
	for h, stop := range t.sums {
		tallies[h] = stop.tally(t.rule, stop.horizon)
	}
	return tallies
}
