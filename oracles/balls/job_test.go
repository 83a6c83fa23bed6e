package balls

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/polya/oracles"
)

// minced is a sampler that cuts even the smallest job into as many parts as it may.
type minced struct{ oracles.Sampler }

func (m minced) Tallier(urns int64, horizons []int) (oracles.Tallier, error) {
	made, err := m.Sampler.Tallier(urns, horizons)
	if err == nil {
		made.(*tallier).parts.leastCost = 1
	}
	return made, err
}

func TestPartsFollowTheDefinitionOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for method, spec := range map[string]string{
		"linear":   "polya:r=2,b=7,c=3",
		"brackets": "power:alpha=1.3",
		"batches":  "until = 'a == 9'\n" + urn("a+b", "b*c", "c^2"),
	} {
		const urns = 1001
		rule, lists := load(t, spec), [][]string{}
		for _, cores := range []int{1, 5} {
			runtime.GOMAXPROCS(cores)
			lists = append(lists, listed(rule, mustTally(t, minced{New(rule)}, urns, 3, 40, 45)))
		}
		if diff := cmp.Diff(lists[0], lists[1]); diff != "" {
			t.Errorf("%s: %s", method, diff)
		}
		if whole := listed(rule, mustTally(t, New(rule), urns, 3, 40, 45)); cmp.Equal(whole, lists[0]) {
			t.Errorf("%s was not cut into parts", method)
		}
		for _, got := range mustTally(t, minced{New(rule)}, urns, 3, 40, 45) {
			agrees(t, rule, got, urns)
		}
	}
}

// The job is two blocks, and would take minutes.
func TestALongJobHasAPartForEachOfManyCores(t *testing.T) {
	const urns, draws = 4_000_000, 4000
	made, _ := New(load(t, "self-exciting")).Tallier(urns, []int{draws})
	block, parts := made.(*tallier), make(chan *job, 100)
	j := &job{random: newGenerator(seed(0)), stops: block.sums, parts: block.parts}
	if err := j.inParts(block.block, 100, batchCost, func(part *job, _ int) error { parts <- part; return nil }); err != nil {
		t.Fatal(err)
	}
	close(parts)
	streams, inBlock := map[string]bool{}, 0
	for part := range parts {
		streams[fmt.Sprint(*part.random)] = true
		inBlock += part.urns
	}
	if len(streams)*urns/block.block != 64 || inBlock != block.block {
		t.Errorf("a block of %d urns has %d streams, for %d urns", block.block, len(streams), inBlock)
	}
}
