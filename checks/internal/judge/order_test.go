package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"example.com/polya/checks/internal/bet"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
)

func TestSortedRowsPass(t *testing.T) {
	count := func(path oracles.Path) float64 { return reds([]oracles.Path{path})[0] }
	by := func(key func(oracles.Path) float64) func(a, b oracles.Path) int {
		return func(a, b oracles.Path) int { return cmp.Compare(key(a), key(b)) }
	}
	for name, c := range map[string]struct {
		group   int // of rows that are sorted together
		compare func(a, b oracles.Path) int
	}{
		"the sequence":                {6000, slices.Compare[oracles.Path]},
		"the count":                   {6000, by(count)},
		"the first draw":              {6000, by(func(path oracles.Path) float64 { return float64(path[0]) })},
		"the first half":              {6000, by(func(path oracles.Path) float64 { return count(path[:len(path)/2]) })},
		"the lead":                    {6000, by(func(path oracles.Path) float64 { return math.Abs(2*count(path) - float64(len(path))) })},
		"the site, then the count":    {50, by(count)},
		"the site, then the sequence": {500, slices.Compare[oracles.Path]},
	} {
		for _, draws := range []int{1, 4, 12} {
			t.Run(fmt.Sprintf("by %s, %d draws", name, draws), func(t *testing.T) {
				paths := each(plain.run)(random(1), 6000, draws)
				for group := range slices.Chunk(paths, c.group) {
					slices.SortStableFunc(group, c.compare)
				}
				wantVerdict(t, judged(t, options("polya", draws), sequences(paths)), result.Pass)
				wantVerdict(t, judged(t, options("polya", draws), values(reds(paths))), result.Pass)
			})
		}
	}
}

func TestASamplersOwnOrderMustBeRandom(t *testing.T) {
	counts := reds(each(plain.run)(random(1), 4000, 10))
	verdict := func() result.Verdict {
		j := fed(t, options("polya", 10), values(counts))
		j.Strict = true
		return j.judgeIndependence()[0].Verdict
	}
	// This may be sorting or dependence, and the sampler can be run again to tell.
	for group := range slices.Chunk(counts, 100) {
		slices.Sort(group)
	}
	if got := verdict(); got != result.Inconclusive {
		t.Errorf("sorted in hundreds: %s", got)
	}
	if slices.Sort(counts); verdict() != result.Skipped {
		t.Errorf("plainly sorted: %s", verdict())
	}
}

func TestASharedSeedShowsInFinalValues(t *testing.T) {
	for _, share := range []float64{0.5, 0.05, 0.01, 0.002, 0} {
		wantFailure(t, judged(t, options("polya", 10), values(reds(sharedSeed(share)(random(1), 2000, 10)))), checkOrder)
	}
	// The second worker begins long after the runs that are all remembered.
	wantFailure(t, judged(t, options("polya", 3), values(reds(sharedSeed(0.5)(random(1), 300_000, 3)))), checkOrder)
	// Independence holds for a wrong law too, and must not take the blame.
	checks := judged(t, options("polya", 10), values(reds(power(0)(random(1), 20_000, 10))))
	if order := named(t, checks, checkOrder); order.Verdict != result.Pass {
		t.Errorf("independent runs of another rule: %s", order.Verdict)
	}
}

func TestMirroredRunsFail(t *testing.T) {
	for rule, sample := range map[string]sampler{
		"polya": each(plain.run), "polya:b=3": each(recipe{extra: [2]float64{0, 2}}.run), "fair-coin": drawing(func(_, _ float64) float64 { return 0.5 }),
	} {
		for _, draws := range []int{1, 40} {
			paths := antithetic(sample)(random(1), 20_000, draws) // a lopsided urn's mirror is only mildly opposite
			for _, data := range []feed{sequences(paths), values(reds(paths))} {
				if got := named(t, fed(t, options(rule, draws), data).judgeIndependence(), checkOrder); !strings.Contains(got.Reason, "antithetic") {
					t.Errorf("%s, %d draws: %+v", rule, draws, got)
				}
			}
		}
	}
	// Every run has the same count, so only its draws can show the mirror.
	wantFailure(t, judged(t, options("without-replacement:r=50,b=50", 100), sequences(antithetic(emptying(red, 0))(random(1), 2000, 100))), checkOrder)
}

// Over all orders of some runs, the crossings must have the mean that the bet expects,
// and stray from it no more readily than the binomial whose bound it takes.
func TestCrossingsAgainstEveryOrder(t *testing.T) {
	const runs = 12
	for highs := 1; highs < runs; highs++ {
		var fair *bet.Bet
		var crossings []float64
		for _, places := range combin.Combinations(runs, highs) {
			o := order{values: make([]float64, runs)}
			for _, i := range places {
				o.values[i] = 1
			}
			fair = o.crossings()
			crossings = append(crossings, fair.Observed)
		}
		if mean := stat.Mean(crossings, nil); fair.Stake != float64(min(highs, runs-highs)) || math.Abs(mean-fair.Expected) > 1e-12 {
			t.Errorf("%d highs cross %v times on average, and the bet is %+v", highs, mean, fair)
		}
		for _, rate := range []float64{-4, -0.5, 0.5, 4} {
			generating := 0.0
			for _, k := range crossings {
				generating += math.Exp(rate*k) / float64(len(crossings))
			}
			if binomial := math.Pow(1+fair.Expected/fair.Stake*math.Expm1(rate), fair.Stake); generating > binomial*(1+1e-12) {
				t.Errorf("%d highs: E exp(%v × crossings) is %v, past the binomial's %v", highs, rate, generating, binomial)
			}
		}
	}
}

func TestASkipSaysThatIndependenceWasNotChecked(t *testing.T) {
	counts := reds(each(plain.run)(random(1), 2000, 10))
	slices.Sort(counts)
	histogram := func(_ testing.TB, j *Judge) error { return j.AddValues("", []float64{3, 4}, []int64{5, 6}, rowsOf(2)) }
	for why, data := range map[string]feed{"sorted": values(counts), "order": histogram, "length": sequences([]oracles.Path{{red}, {red, red}})} {
		got := named(t, fed(t, options("polya", 10), data).judgeIndependence(), checkOrder)
		if got.Verdict != result.Skipped || !strings.Contains(got.Reason, "was not checked") || !strings.Contains(got.Reason, why) {
			t.Errorf("%s: %+v", why, got)
		}
	}
}

func TestDependenceShowsThoughNoRunsAreAlike(t *testing.T) {
	// Each run begins as the one before did, and is then its own.
	paths := drawing(func(_, _ float64) float64 { return 0.5 })(random(1), 2000, 60)
	for i := 1; i < len(paths); i += 2 {
		copy(paths[i], paths[i-1][:10])
	}
	j := fed(t, options("fair-coin", 60), sequences(paths))
	j.Strict = true
	wantVerdict(t, j.judgeIndependence(), result.Inconclusive)
}

func TestCopiesGetNoDiagnosis(t *testing.T) {
	// Thirty runs over and over fail the law too, though no parameter is wrong.
	r := concluded(t, options("polya", 20), sequences(slices.Repeat(each(plain.run)(random(1), 30, 20), 100)))
	if wantFailure(t, r.Checks, "values"); len(r.Findings) > 0 {
		t.Errorf("the findings are %+v", r.Findings)
	}
}

func TestALateCopyOfAnEarlyRun(t *testing.T) {
	paths := append(make([]oracles.Path, 0, mostRemembered+2), flips(random(1), 0.5, 80))
	paths = append(append(paths, slices.Repeat([]oracles.Path{{red}}, mostRemembered)...), paths[0])
	wantFailure(t, fed(t, options("fair-coin", -1), sequences(paths)).judgeIndependence(), "independence repeats")
}
