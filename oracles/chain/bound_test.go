package chain

import (
	"math"
	"testing"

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
		{"floats lose one move at the second draw, and three at the third", false, 4},
	} {
		if got := lawAt(t, New(rule), 3, Options{Fractions: c.fractions}).Dropped / smallest; math.Round(got) != c.dropped || got < c.dropped {
			t.Errorf("%s: got %v", c.why, got)
		}
	}
	// At 2^-190, the dense sum loses the states of 6 to 8 blacks, and allows one more for lifting.
	if got := lawAt(t, New(ruletest.Parse(t, urn("1", "2^-190"), "n")), 8, Options{}).Dropped / smallest; math.Round(got) != 4 {
		t.Errorf("dense: got %v, want 4", got)
	}
}

// Black has a true chance of about 1e-15, which the dense sum cannot tell from none.
func TestTheDenseSumOwnsUpToADoubtfulDraw(t *testing.T) {
	const draws = 20
	rule := ruletest.Parse(t, urn("1", "(1e-15 + sqrt(2)) - sqrt(2)"), "n")
	b := newBudget(t.Context(), 1, 0)
	p := pass{sum: newDense(newLattice(New(rule), rule.Start()), nil, b), budget: b}
	if err := p.reach(draws, draws); err != nil {
		t.Fatal(err)
	}
	if law := p.law(draws); len(law.States) != 1 || law.Dropped < draws*1e-15 || law.Dropped > draws*1e-14 {
		t.Errorf("got %d states and %g dropped", len(law.States), law.Dropped)
	}
}
