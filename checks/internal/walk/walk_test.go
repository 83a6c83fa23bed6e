package walk

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/polya/oracles"
	"example.com/polya/oracles/balls"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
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
		cells := map[Grouping][]int{ByChance: {Window(s.Draws)}, ByPhase: {-1 - s.Draws%Cycle}, ByView: {Window(s.Draws), -1 - s.Draws%Cycle}}
		for _, cell := range cells[s.Grouping] {
			for i, branch := range s.Branches {
				key := [3]int{cell, int(s.Previous), int(branch.Name)}
				l.Observed[key] += s.Counts[i]
				l.Expected[key] += s.Trials() * s.Chances[i]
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
	specs := []string{
		"power:alpha=1.3", "power:alpha=60", "polya:c=1/3", "polya:c=1e12",
		"polya:r=sqrt(2)", "time-dependent:growth=sqrt(2)", "play-the-winner:initial=sqrt(2)", "randomly-reinforced:many=sqrt(2)",
	}
	for _, file := range rules.Catalogue() {
		specs = append(specs, file.Name)
	}
	for _, spec := range specs {
		rule := ruletest.Load(t, spec)
		t.Run(spec, func(t *testing.T) {
			draws := 130
			if rule.Colours != nil || len(rule.Draws) > len(rule.Names) {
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

func TestFollowingHiddenStateChangesNoSum(t *testing.T) {
	for why, text := range map[string]string{
		"additions that are formulas, on a grid of halves": `start = { a = 1, b = 1 }
			draw = [{ name = "a", adds = { a = "1/2" } }, { name = "a", adds = { b = "n % 3" } }, { name = "b", weight = "a + b", adds = { b = "min(a, 2)" } }]`,
		"a halt that some states have reached": `start = { a = 1, b = 1 }
			until = "a >= 9"
			draw = [{ name = "a", weight = "9 - a", adds = { a = 1 } }, { name = "a", weight = 2, adds = { b = 1 } }, { name = "b", adds = { b = 1 } }]`,
		"a weight too small for floats, in only some states": `start = { a = 1, b = 1 }
			draw = [{ name = "a", adds = { a = 1 } }, { name = "a", adds = { b = 1 } }, { name = "b", weight = "a == 7 ? 1e-150 : b", adds = { b = 1 } }]`,
		"a counter on no grid that is replaced, and one that cannot be added to in some states": `start = { a = 1, b = 1 }
			draw = [{ name = "a", weight = 1, adds = { a = "sqrt(b) - a" } }, { name = "a", weight = "b != 5 ? 1 : 0", adds = { a = "1/abs(b - 5)" } }, { name = "b", weight = "a", adds = { b = 1 } }, { name = "b", weight = 1, adds = { b = 0 } }]`,
		"an addition too large for the sheet": `start = { a = 1, b = 1 }
			draw = [{ name = "a", weight = 1, adds = { a = "n == 9 ? 1e12 : 1" } }, { name = "a", weight = 1, adds = { b = 1 } }, { name = "b", weight = "b/a", adds = { b = 1 } }]`,
	} {
		rule, r := ruletest.Parse(t, text), rand.New(rand.NewPCG(1, 2))
		paths := make([]oracles.Path, 3)
		for i := range 3 * 18 {
			paths[i%3] = append(paths[i%3], r.Int32N(2))
		}
		if diff := cmp.Diff(walked(t, rule, paths, false), walked(t, rule, paths, true), cmpopts.EquateApprox(1e-9, 1e-15)); diff != "" {
			t.Errorf("%s: %s", why, diff)
		}
	}
}

func TestALongHiddenRunIsRefusedNearItsStart(t *testing.T) {
	for _, c := range []struct {
		why, rule string
		draws     int
		refusedBy int // or 0
	}{
		{"about n states after n draws", "play-the-winner", 1500, 0},
		{"101 states past the first 64 are too many, as the end of a leg shows", "play-the-winner", 1_000_000, leg},
		{"a counter off any grid has the same limit", "play-the-winner:initial=sqrt(2)", 3000, 0},
		{"a state that can be seen has no limit", "polya", 3_000_000, 0},
	} {
		rule, path := ruletest.Load(t, c.rule), make(oracles.Path, c.draws)
		for i := range path {
			path[i] = int32(i % 3 / 2)
		}
		end, err := New(rule, chain.New(rule).Step, nil).Pool(10).Walk(t.Context(), path)
		if refused := err != nil && strings.Contains(err.Error(), "shorter runs"); refused != (c.refusedBy > 0) || refused && end.Draws > c.refusedBy {
			t.Errorf("%s: it made %d draws, with the error %v", c.why, end.Draws, err)
		}
	}
}

func TestManyNamesHaveNoFollowerAndALowerLimit(t *testing.T) {
	text := `start = { a = 1 }
		draw = [{ name = "a", adds = { a = 1 } }, { name = "a", adds = { a = 0 } }`
	for name := range mostNames {
		text += fmt.Sprintf(`, { name = "x%d", weight = 1, adds = { a = 0 } }`, name)
	}
	// There are n+1 states after n draws, and 21 past the first 64 are too many for what is left.
	rule := ruletest.Parse(t, text+"]")
	if end, err := New(rule, chain.New(rule).Step, nil).Pool(10).Walk(t.Context(), make(oracles.Path, 100_000)); err == nil || end.Draws != 84 {
		t.Errorf("it made %d draws, with the error %v", end.Draws, err)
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

func TestCountersOffAnyGridAreFollowedInBoundedMemory(t *testing.T) {
	// Each draw gives a new value, and the register holds about 110,000. An error that doubled at each would soon leave no digits.
	const draws = 250_000
	rule := ruletest.Parse(t, `start = { red = "sqrt(2)" }
		draw = [{ name = "red", adds = { red = "(red + 1) - red" } }, { name = "black", weight = 1, adds = { red = 0 } }]`)
	steps := 0
	w := New(rule, func(s oracles.State) ([]oracles.Move, error) {
		steps++
		return chain.New(rule).Step(s)
	}, nil).Pool(10)
	end, err := w.Walk(t.Context(), make(oracles.Path, draws))
	// The chances r/(r+1), (r+1)/(r+2), ... multiply to r/(r+n).
	if want := math.Log(1 + draws/math.Sqrt2); err != nil || end.Draws != draws || math.Abs(end.Surprise-want) > 1e-8 {
		t.Errorf("%d draws with a surprise of %v, not %v (%v)", end.Draws, end.Surprise, want, err)
	}
	if held := len(w.follower.register.values); held > draws/2 || steps > 20 {
		t.Errorf("it holds %d values, and left %d draws to the observer", held, steps)
	}
}

func TestAHaltIsHeeded(t *testing.T) {
	// Its weights are positive after the halt, so only until forbids a 41st draw.
	rule := ruletest.Parse(t, `start = { red = 1, black = 1 }
		until = "n == 40"
		draw = [{ name = "red" }, { name = "black" }]`)
	if l := walked(t, rule, []oracles.Path{make(oracles.Path, 60)}, true); l.Draws[0] != 40 {
		t.Errorf("it made %d draws", l.Draws[0])
	}
}

func TestChancesAreGivenThatTheUrnGoesOn(t *testing.T) {
	// Half of the reds halt the urn unseen. Given a second draw, it is red two times in three.
	rule := ruletest.Parse(t, `start = { over = 0 }
		until = "over == 1"
		draw = [{ name = "red", weight = 1, adds = { over = 1 } }, { name = "red", weight = 1, adds = { over = 0 } }, { name = "black", weight = 1, adds = { over = 0 } }]`)
	for _, pooled := range []bool{false, true} {
		if l := walked(t, rule, []oracles.Path{make(oracles.Path, 10)}, pooled); math.Abs(l.Surprise-10*math.Log(1.5)) > 1e-9 {
			t.Errorf("pooled %v: the surprise is %v", pooled, l.Surprise)
		}
	}
}

func TestAPoolHoldsOnlyLikeChances(t *testing.T) {
	rule := ruletest.Load(t, "polya")
	paths, err := balls.New(rule).Paths(t.Context(), oracles.Seed{1, 2, 3, 4}, 50, 300)
	if err != nil {
		t.Fatal(err)
	}
	w := New(rule, chain.New(rule).Step, func(s *Stop) {
		for i, rough := range s.Rough {
			// A level is an eighth of an octave, and its rough chance is in the middle.
			if s.Grouping == ByChance && math.Abs(s.Chances[i]/rough-1) > 1.0/16 {
				t.Fatalf("a pool at about %v has a mean chance of %v", rough, s.Chances[i])
			}
		}
	}).Pool(10)
	for _, path := range paths {
		if _, err := w.Walk(t.Context(), path); err != nil {
			t.Fatal(err)
		}
	}
	w.Settle()
}

func TestAKeyCoversJustTheFirstDraws(t *testing.T) {
	rule := ruletest.Load(t, "fair-coin")
	w := New(rule, chain.New(rule).Step, nil).Pool(10)
	key := func(black int) [2]uint64 {
		path := make(oracles.Path, 200)
		path[black] = 1
		end, err := w.Walk(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		return end.Key
	}
	// A flip is a bit, and a key holds 96.
	if key(0) == key(199) || key(90) == key(199) || key(150) != key(199) {
		t.Error("the key should change with the first 96 flips, and with no late one")
	}
}

func TestAFaultOfTheRuleIsAnErrorAtAnyDraw(t *testing.T) {
	for why, text := range map[string]string{
		"a negative weight": `start = { red = 1, black = 1 }
			draw = [{ name = "red", weight = 9 }, { name = "black", weight = "n == 30 ? -1 : 1" }]`,
		"a negative weight in a hidden state": `start = { a = 1 }
			draw = [{ name = "a", weight = 9, adds = { a = 1 } }, { name = "a", weight = 1, adds = { a = 0 } }, { name = "b", weight = "a == 30 ? -1 : 1", adds = { a = 0 } }]`,
		"an addition with no value, off any grid": `start = { a = "sqrt(2)" }
			draw = [{ name = "a", weight = 9, adds = { a = "1/(n - 30)" } }, { name = "b", weight = 1, adds = { a = 0 } }]`,
		"a partition with nothing to draw": `colours = { weight = 0, new = "n < 30 ? 1 : 0" }`,
	} {
		rule, path := ruletest.Parse(t, text), make(oracles.Path, 40)
		if rule.Colours != nil {
			for i := range path {
				path[i] = int32(i)
			}
		}
		if end, err := New(rule, chain.New(rule).Step, nil).Pool(10).Walk(t.Context(), path); err == nil {
			t.Errorf("%s: it made %d draws with no error", why, end.Draws)
		}
	}
}

func TestBetsOnAFavouriteColour(t *testing.T) {
	rule := ruletest.Load(t, "pitman-yor")
	w := New(rule, chain.New(rule).Step, nil)
	// The fourth draw is among three single colours, and takes the first rather than the last.
	// At the fifth neither favourite is single any more.
	if _, err := w.Walk(t.Context(), oracles.Path{0, 1, 2, 0, 1}); err != nil {
		t.Fatal(err)
	}
	got := [][3]float64{{w.Latest.Observed, w.Latest.Expected, w.Latest.Stake}, {w.Earliest.Observed, w.Earliest.Expected, w.Earliest.Stake}}
	if diff := cmp.Diff([][3]float64{{0, 1.0 / 3, 1}, {1, 1.0 / 3, 1}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyPlainWeightsBecomeFloats(t *testing.T) {
	for _, c := range []struct {
		why   string
		x     number.Number
		plain bool
	}{
		{"an exact zero", number.Int(0), true},
		{"a fraction", number.Fraction(1, 3), true},
		{"a large float with a small relative error", number.Approx(1e50, 1e30), true},
		{"a negative weight is a fault", number.Int(-1), false},
		{"this may or may not be zero", number.Approx(0, 1e-20), false},
		{"a small float with a large relative error", number.Approx(1e-20, 1e-25), false},
		{"its chance could underflow", number.Approx(1e-150, 0), false},
		{"so could another's beside it", number.Approx(1e150, 0), false},
	} {
		if got := weight(c.x); (got == c.x.Float64()) != c.plain || math.IsNaN(got) == c.plain {
			t.Errorf("%s: %v", c.why, got)
		}
	}
}
