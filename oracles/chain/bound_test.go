package chain

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
	"example.com/polya/rules/ruletest"
)

// Real errors are far under the bound, so no comparison of laws would miss a term that was left out of it.
func TestRoundingIsTheBoundThatThePackageCommentDerives(t *testing.T) {
	const long = stripWidth + 2*stride // two leaps, after single draws until the row is wider than a strip
	for _, c := range []struct {
		why    string
		chain  *Chain
		draws  int
		rounds float64 // the summed error, in units of roundoff
	}{
		{"sparse: 3 for a chance and 2 moves into a state, but 1 at the first draw", sparseChain(ruletest.Load(t, "polya")), 10, 10*(3+2) - 1},
		{"dense, whole weights: 2 for each of two directions", New(ruletest.Load(t, "polya")), 10, 10 * 4},
		{"and of three", New(ruletest.Load(t, "three-colour")), 10, 10 * 6},
		{"a rounded weight counts twice", New(ruletest.Load(t, "fair-coin:p=1/3")), 10, 10 * (2 + 4)},
		{"a cell evaluated exactly: 3 for its chance and 1 for each draw, counted twice", New(ruletest.Parse(t, urn("1", "1 + (red + black) % 2"), "n")), 10, 10 * (2*5 + 4)},
		{"each join of strips adds 1", New(ruletest.Load(t, "polya")), long + 1, (long+1)*4 + 2},
	} {
		got := lawAt(t, c.chain, c.draws, Options{}).Rounding / roundoff / (1 + 0x1p-10)
		if !(math.Abs(got-c.rounds) < 0.01) {
			t.Errorf("%s: got %v, want %v", c.why, got, c.rounds)
		}
	}
}

// Black comes up with chance 2^-600 at each of 3 draws. Only two blacks or more underflow.
func TestDroppedCountsEachMassThatUnderflows(t *testing.T) {
	rule := ruletest.Parse(t, urn("1", "2^-600"), "n")
	for _, c := range []struct {
		why       string
		fractions bool
		dropped   float64
	}{
		{"fractions lose only the two final masses", true, 2},
		{"floats lose one move at the second draw and three at the third, and add a thousandth", false, 4 * (1 + 0x1p-10)},
	} {
		if got := lawAt(t, New(rule), 3, Options{Fractions: c.fractions}).Dropped / smallest; !(math.Abs(got-c.dropped) < 1e-9) {
			t.Errorf("%s: got %v", c.why, got)
		}
	}
	// At 2^-190, the dense sum loses the states of 6 to 8 blacks, and allows one more for lifting.
	if got := lawAt(t, New(ruletest.Parse(t, urn("1", "2^-190"), "n")), 8, Options{}).Dropped / smallest; math.Round(got) != 4 {
		t.Errorf("dense: got %v, want 4", got)
	}
}

// Floats cannot tell this weight from zero. Each draw of it adds the same doubt, in either sum and in any strip.
func TestDoubtfulDrawsAddUp(t *testing.T) {
	const unseen = "(1e-15 + sqrt(2)) - sqrt(2)"
	dropped := func(chain func(*rules.Rule) *Chain, draws int, times ...int) float64 {
		usual, doubtful := "1", ""
		for _, n := range times {
			usual += fmt.Sprintf(" * (n != %d)", n)
			doubtful += fmt.Sprintf("[[draw]]\nname = 'black'\nweight = 'n == %d ? %s : 0'\nadds.black = 1\n", n, unseen)
		}
		law := lawAt(t, chain(ruletest.Parse(t, urn("1", usual)+doubtful, "n")), draws, Options{})
		if !law.Doubtful {
			t.Errorf("the law at %d does not own up to its doubtful draws", draws)
		}
		return law.Dropped
	}
	once := dropped(sparseChain, 5, 3)
	if truth := 1e-15; once < truth || once > 10*truth {
		t.Fatalf("%g is no close bound on a chance of %g", once, truth)
	}
	for why, c := range map[string]struct{ got, times float64 }{
		"sparse":                {dropped(sparseChain, 5, 1, 3, 3), 3},
		"dense":                 {dropped(New, 5, 1, 3, 3), 3},
		"in each of two strips": {dropped(New, stripWidth+2*stride, 3, stripWidth+100), 1 + 2},
	} {
		if !(math.Abs(c.got/once-c.times) < 0.01) {
			t.Errorf("%s: %v times the doubt of one draw, want %v", why, c.got/once, c.times)
		}
	}
}

func TestDoubtCoversTheGreatestWeightThatMayBeZero(t *testing.T) {
	rule := ruletest.Parse(t, urn("1", "1"), "n")
	rule.Draws[0].Weight.Expr = formula.Constant(number.Approx(1e-9, 1e-9)) // from 0 to 2e-9
	moves, err := New(rule).Step(rule.Start())
	if err != nil || len(moves) != 2 {
		t.Fatalf("got %v and %v", moves, err)
	}
	if red := moves[1].Chance; red.Sign() != 0 || red.Float64()+red.Radius() < 2e-9/(1+2e-9) {
		t.Errorf("red has the chance %v ± %g", red, red.Radius())
	}
}

// Red's weight is about exp(-40-n), which floats cannot tell from zero, so every count is reachable.
func TestADoubtfulDrawIsFollowedAndMarked(t *testing.T) {
	rule := ruletest.Parse(t, urn("log(1 + exp(-40 - n))", "1"), "n")
	for _, c := range []*Chain{New(rule), sparseChain(rule)} {
		if law := lawAt(t, c, 10, Options{}); len(law.States) != 11 || law.Dropped > 1e-13 {
			t.Errorf("got %d states, with %g dropped", len(law.States), law.Dropped)
		}
	}
	// Here only the first red is in doubt, so of the states after two draws only two reds are.
	graph, err := New(ruletest.Parse(t, urn("n == 0 ? log(1 + exp(-40)) : 1", "1"), "n")).Explore(t.Context(), 2, 100)
	if err != nil {
		t.Fatal(err)
	}
	var doubtful []string
	for _, node := range graph.Nodes {
		if node.Doubtful {
			doubtful = append(doubtful, rule.Describe(node.State))
		}
	}
	if got := strings.Join(doubtful, "; "); got != "black = 0, red = 1, n = 1; black = 0, red = 2, n = 2" {
		t.Errorf("the doubtful states are %s", got)
	}
}

// Three reds empty the urn of them, though floats leave a trace. A fourth would make the weight negative.
func TestAWeightThatCancelsToZeroLeadsToNoFault(t *testing.T) {
	rule := ruletest.Parse(t, `start.red = "3*sqrt(2)"
		draw = [{ name = "red", weight = "red", adds.red = "-sqrt(2)" }, { name = "black", weight = 1 }]`, "n")
	for _, c := range []*Chain{New(rule), sparseChain(rule)} {
		if law := lawAt(t, c, 10, Options{}); law.Doubtful || slices.ContainsFunc(law.States, func(s oracles.State) bool { return s.Counters[0].Sign() < 0 }) {
			t.Errorf("a fourth red was drawn: %v", law.States)
		}
	}
}

// Relative errors compound, and enlarge the absolute ones that came before.
func TestLargeErrorsCompound(t *testing.T) {
	var law oracles.Law
	errorBound{relative: 1, absolute: 1}.fill(&law)
	if law.Rounding < math.E-1 || law.Dropped < math.E {
		t.Errorf("got rounding %v and dropped %v", law.Rounding, law.Dropped)
	}
}
