package bias

import (
	"testing"

	"example.com/polya/rules/number"
	"example.com/polya/rules/ruletest"
)

// The density of Beta(3, 1) is 3v², so E[V^k] is 3/(3 + k) and its CDF is v³.
func TestLimitsUnderBeta31(t *testing.T) {
	law, _ := Beta([]number.Number{number.Int(3), number.Int(1)})
	f := number.Fraction
	for of, want := range map[string][]number.Number{
		"share":            {f(3, 4), f(3, 80)},
		"drawn(black) / n": {f(1, 4), f(3, 80)},
		"share^2":          {f(3, 5), f(12, 175)},
		"share < 1/2":      {f(1, 8), f(7, 64)},
		"1 / log(n)":       nil, // it is still moving at any horizon
		"total(share) / n": nil, // the counts do not settle it
	} {
		rule := ruletest.Load(t, "polya:r=3", of)
		mean, variance, found := law.Limit(rule, rule.Measures[0].Expr)
		if found != (want != nil) || found && (mean.Cmp(want[0]) != 0 || variance.Cmp(want[1]) != 0 || mean.Radius()+variance.Radius() > 1e-3) {
			t.Errorf("%s tends to mean %v and variance %v (found: %t), want %v", of, mean, variance, found, want)
		}
	}
}

func TestGapTakesBothSidesOfAStep(t *testing.T) {
	uniform, _ := Beta([]number.Number{number.Int(1), number.Int(1)})
	for _, atom := range []float64{0.25, 0.75} {
		if gap := Gap(uniform, []float64{atom}, []int64{9}, 9); gap < 0.75-1e-12 || gap > 0.75+1e-12 {
			t.Errorf("an atom at %g is %g from the uniform law, want 0.75", atom, gap)
		}
	}
}
