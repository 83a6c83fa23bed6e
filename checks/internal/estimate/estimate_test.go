package estimate

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/polya/checks/internal/bound"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
	"example.com/polya/rules/ruletest"
	"example.com/polya/sims"
)

func lawOf(t *testing.T, rule *rules.Rule, m rules.Measure, draws int, fractions bool) sims.Law {
	t.Helper()
	laws, err := chain.New(rule).Laws(t.Context(), []int{draws}, chain.Options{Fractions: fractions})
	if err != nil {
		t.Fatal(err)
	}
	law, err := sims.MeasureLaw(rule, m, laws[0])
	if err != nil {
		t.Fatal(err)
	}
	return law
}

func TestRangeHoldsEveryReachableValue(t *testing.T) {
	subjects := []*rules.Rule{ruletest.Load(t, "friedman", "-red", "abs(red - black)", "(red - black)^2", "(red - black)^3", "2^(red - 3)",
		"red % -3", "floor(red / 3) * ceil(-black / 2)", "sqrt(red) - log(black)", "exp(-red)", "min(red, 4) - max(black, 2)",
		"red < 99 ? 5 : red", "not (red > 99)", "red == 2 or black != 2", "red <= 1 and n > 0", "total(red)", "chance(red)")}
	for _, name := range rules.CatalogueNames() {
		subjects = append(subjects, ruletest.Load(t, name))
	}
	for _, rule := range subjects {
		for _, m := range rule.Measures {
			within, law := Range(rule, m.Expr, 6), lawOf(t, rule, m, 6, false)
			for _, value := range law.Values {
				if slack := 1e-14 * math.Abs(value); !(within.Low-slack <= value && value <= within.High+slack) {
					t.Errorf("%s in %s reaches %g, outside %v", m.Name, rule.Name, value, within)
				}
			}
		}
	}
}

func TestRangeIsNarrowForCommonMeasures(t *testing.T) {
	for _, test := range []struct {
		spec, of string
		want     Interval
	}{
		{"polya", "drawn(red) / n", Interval{0, 1}},
		{"polya", "share", Interval{0.1, 0.9}},
		{"attachment", "leaves", Interval{0, 1}},
		{"polya", "1 / (red - black)", anything},
		{"polya", "min(max(1 / (red - black), -2), 2)", Interval{-2, 2}},
	} {
		rule := ruletest.Load(t, test.spec, test.of)
		if diff := cmp.Diff(test.want, Range(rule, rule.Measures[0].Expr, 8), cmpopts.EquateApprox(1e-15, 0)); diff != "" {
			t.Errorf("%s: %s", test.of, diff)
		}
	}
}

func TestMomentsInFloatsHoldThoseInFractions(t *testing.T) {
	rule := ruletest.Load(t, "power:alpha=2,r=2", "share", "red - black + 1e9", "drawn(black) == n")
	for _, m := range rule.Measures {
		exact, rough := lawOf(t, rule, m, 30, true), lawOf(t, rule, m, 30, false)
		if Mean(exact).Cmp(Mean(rough)) != 0 || Variance(exact).Cmp(Variance(rough)) != 0 || !Variance(exact).Exact() {
			t.Errorf("%s: the mean and variance are %v and %v, but %v and %v in floats", m.Name, Mean(exact), Variance(exact), Mean(rough), Variance(rough))
		}
		if radius := Mean(rough).Radius(); radius > 1e-12*math.Abs(rough.Mean()) {
			t.Errorf("%s: the mean is known only to %g", m.Name, radius)
		}
	}
}

// One urn in 200 is far out, so many samples never see it: there a normal interval has no width.
func TestSampledIntervalsCoverARareTail(t *testing.T) {
	const alpha, repeats, p = 0.05, 400, 0.005
	random, within := rand.New(rand.NewPCG(1, 2)), Interval{2, 12}
	mean, sd := 2+10*p, 10*math.Sqrt(p*(1-p))
	_, most := bound.Binomial(alpha, repeats, 1e-9)
	for _, urns := range []int{1, 100, 5000} {
		var missed, widest float64
		for range repeats {
			sample := sims.Sample{Values: []float64{2, 12}, Counts: make([]int64, 2)}
			for range urns {
				sample.Counts[int(random.Float64()+p)]++
			}
			m, s := SampleMean(sample, within, alpha), SampleSD(sample, within, alpha)
			if widest = max(widest, m.Width()); !(m.Low <= mean && mean <= m.High && s.Low <= sd && sd <= s.High) {
				missed += 1.0 / repeats
			}
		}
		if missed > most || urns == 5000 && widest > 0.1 {
			t.Errorf("%d urns: %.3f of the intervals miss, and the widest is %g", urns, missed, widest)
		}
	}
}
