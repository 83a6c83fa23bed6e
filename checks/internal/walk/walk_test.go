package walk

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/polya/oracles"
	"example.com/polya/oracles/balls"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
	"example.com/polya/rules/ruletest"
)

// A ledger is all that a walk reports, summed so that pooling does not change it.
type ledger struct {
	Observed, Expected map[[3]int]float64 // by window or phase, previous name and name
	Surprise           float64
	Ends               []string
	Draws              []int
}

func walked(t *testing.T, rule *rules.Rule, paths []oracles.Path, pooled bool) ledger {
	l := ledger{Observed: map[[3]int]float64{}, Expected: map[[3]int]float64{}}
	w := New(rule, chain.New(rule).Step, func(s *Stop) {
		trials := 0.0
		for _, count := range s.Counts {
			trials += count
		}
		cells := map[Grouping][]int{ByChance: {Window(s.Draws)}, ByPhase: {-1 - s.Draws%Cycle}, ByView: {Window(s.Draws), -1 - s.Draws%Cycle}}
		for _, cell := range cells[s.Grouping] {
			for i, branch := range s.Branches {
				key := [3]int{cell, int(s.Previous), int(branch.Name)}
				l.Observed[key] += s.Counts[i]
				l.Expected[key] += trials * s.Chances[i]
			}
		}
	})
	if pooled {
		w.Pool(10)
	}
	for _, path := range paths {
		end, err := w.Walk(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		states, _ := end.View.Belief()
		var ends []string
		for _, state := range states {
			ends = append(ends, rule.Describe(state))
		}
		l.Surprise, l.Ends, l.Draws = l.Surprise+end.Surprise, append(l.Ends, slices.Min(ends)), append(l.Draws, end.Draws)
	}
	w.Settle()
	return l
}

func TestPoolingChangesNoSum(t *testing.T) {
	specs := []string{"power:alpha=1.3", "power:alpha=60", "polya:c=1/3", "polya:c=1e12"}
	for _, file := range rules.Catalogue() {
		specs = append(specs, file.Name)
	}
	for _, spec := range specs {
		rule := ruletest.Load(t, spec)
		t.Run(spec, func(t *testing.T) {
			draws := 130
			if rule.Colours != nil || newStrider(rule, nil) == nil {
				draws = 25
			}
			paths, err := balls.New(rule).Paths(t.Context(), oracles.Seed{1, 2, 3, 4}, 4, draws)
			if err != nil {
				t.Fatal(err)
			}
			// Arbitrary draws meet what the rule forbids, and go on past a halt.
			r := rand.New(rand.NewPCG(1, 2))
			for i := range 3 {
				paths[i] = paths[i][:len(paths[i])/(i+1)]
				for range 10 {
					paths[i] = append(paths[i], r.Int32N(int32(max(2, len(rule.Names)))))
				}
			}
			if diff := cmp.Diff(walked(t, rule, paths, false), walked(t, rule, paths, true), cmpopts.EquateApprox(1e-9, 0)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestForgettingLosesNoDraw(t *testing.T) {
	// One run may hold far fewer views than this.
	const draws = 40_000
	path := make(oracles.Path, draws)
	l := walked(t, ruletest.Load(t, "polya"), []oracles.Path{path}, false)
	counted := 0.0
	for _, count := range l.Observed {
		counted += count / 2 // once by window and once by phase
	}
	// The urn draws n reds running with probability 1/(n+1).
	if counted != draws || math.Abs(l.Surprise-math.Log(draws+1)) > 1e-9 {
		t.Errorf("it counted %v draws, with a surprise of %v", counted, l.Surprise)
	}
}
