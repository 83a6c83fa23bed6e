// Package balls is the oracle that holds many urns and adds the balls: every
// urn makes every draw. It has its own generator and its own arithmetic for
// formulas, and calls no distribution sampler. Of this module it imports only
// rules and the types in oracles.
package balls

import (
	"context"
	"maps"
	"slices"
	"sync"

	"example.com/polya/oracles"
	"example.com/polya/rules"
)

// New returns the sampler of a rule.
func New(rule *rules.Rule) oracles.Sampler { return sampler{rule} }

type sampler struct{ rule *rules.Rule }

// A census counts urns by a key that their method can turn back into a state.
type census map[string]int64

// A method is one way of running a rule's urns. It is safe for concurrent use.
type method interface {
	// tally runs a block of urns, and counts them into one census for each horizon.
	tally(ctx context.Context, random *generator, urns int, horizons []int, into []census) error
	state(key string) oracles.State
}

func (s sampler) Tallier(urns int64, horizons []int) (oracles.Tallier, error) {
	t := &tallier{horizons: slices.Clone(horizons), sums: censuses(len(horizons))}
	draws := 1
	if len(horizons) > 0 {
		draws = max(1, horizons[len(horizons)-1])
	}
	if s.rule.Colours != nil {
		t.method, t.block = partitions{s.rule}, blockSize(urns, draws, 1, 1<<22)
	} else {
		t.method, t.block = batches{s.rule}, blockSize(urns, draws, 64, 1<<24)
	}
	return t, nil
}

// blockSize aims at blocks of so many draws in all, and at enough blocks to
// share among cores. A block is a whole number of units.
func blockSize(urns int64, draws, unit, work int) int {
	size := int(min((urns+7)/8, int64(work/draws), 1<<20))
	return max(1, (size+unit-1)/unit) * unit
}

func (s sampler) Paths(ctx context.Context, seed oracles.Seed, urns, draws int) ([]oracles.Path, error) {
	paths := make([]oracles.Path, urns)
	room := min(draws, 1<<10) // an urn may halt long before the horizon
	names := make([]int32, urns*room)
	for i := range paths {
		paths[i] = names[i*room : i*room : (i+1)*room]
	}
	if s.rule.Colours != nil {
		return paths, partitions{s.rule}.trace(ctx, newGenerator(seed), draws, paths)
	}
	return paths, batches{s.rule}.trace(ctx, newGenerator(seed), draws, paths)
}

type tallier struct {
	method   method
	block    int
	horizons []int

	mutex sync.Mutex
	sums  []census
}

func censuses(n int) []census {
	all := make([]census, n)
	for i := range all {
		all[i] = census{}
	}
	return all
}

func (t *tallier) Block() int { return t.block }

func (t *tallier) Add(ctx context.Context, seed oracles.Seed, urns int) error {
	found := censuses(len(t.horizons))
	if err := t.method.tally(ctx, newGenerator(seed), urns, t.horizons, found); err != nil {
		return err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for h, counts := range found {
		for key, count := range counts {
			t.sums[h][key] += count
		}
	}
	return nil
}

func (t *tallier) Tallies() []oracles.Tally {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	tallies := make([]oracles.Tally, len(t.horizons))
	for h, counts := range t.sums {
		tally := oracles.Tally{Draws: t.horizons[h]}
		places := make(map[string]int, len(counts)) // several keys may stand for one state
		for _, key := range slices.Sorted(maps.Keys(counts)) {
			state := t.method.state(key)
			identity := state.Key()
			if place, seen := places[identity]; seen {
				tally.Counts[place] += counts[key]
				continue
			}
			places[identity] = len(tally.States)
			tally.States, tally.Counts = append(tally.States, state), append(tally.Counts, counts[key])
		}
		tallies[h] = tally
	}
	return tallies
}
