package bound

import (
	"math"
	"testing"

	"example.com/polya/sims"
)

// parted is the chance that n flips of one coin and m of another differ in frequency by more than limit.
func parted(p float64, n int, q float64, m int, limit float64) (chance float64) {
	others := binomial(m, q)
	for k, mass := range binomial(n, p) {
		frequency := float64(k) / float64(n)
		chance += mass * outside(others, m, frequency-limit, frequency+limit)
	}
	return chance
}

// Two coins on either side of 1/2 are the noisiest pair with a given gap.
func TestTwoSampleBoundsHoldAndReach(t *testing.T) {
	for _, c := range []struct{ n, m int }{{300, 300}, {200, 900}, {900, 200}} {
		for _, alpha := range []float64{0.2, 1e-6} {
			n, m := int64(c.n), int64(c.m)
			pool := Mean(sims.Law{Values: []float64{0, 1}, P: []float64{0.5, 0.5}}, n, alpha)
			for name, b := range map[string]Bound{
				"ks":   UnequalKS(n, m, alpha),
				"mean": {pool.Above * float64(n+m) / float64(m), Pooled(n, m, alpha)},
			} {
				alarms, caught := parted(0.5, c.n, 0.5, c.m, b.Limit), parted(0.5-b.Detects/2, c.n, 0.5+b.Detects/2, c.m, b.Limit)
				if alarms > alpha || caught < 1-miss {
					t.Errorf("%s, %+v at %g: %+v raises %g false alarms and catches %g", name, c, alpha, b, alarms, caught)
				}
			}
		}
	}
}

// A coin's KS gap to a fair one is its bias, so Distance must tell a bias from one larger by Detects.
func TestDistanceReaches(t *testing.T) {
	const n = 1000
	b := Distance(n, 1e-6)
	if caught := outside(binomial(n, 0.5+b.Detects), n, 0.5-b.Limit, 0.5+b.Limit); caught < 1-miss {
		t.Errorf("%+v catches %g", b, caught)
	}
}

func TestFrequenciesReachNoWorseThanHoeffding(t *testing.T) {
	const n, alpha = 5000, 1e-6
	_, even := Frequencies([]int64{0, 0}, n, sims.Law{P: []float64{0.5, 0.5}}, alpha)
	if want := KS(n, alpha/2).Detects; math.Abs(even.Detects-want) > 1e-9 {
		t.Errorf("the reach is %g, want %g", even.Detects, want)
	}
}

// On a coin the best tilt gives the divergence itself, which Frequency inverts.
func TestTheSearchForATiltLosesLittle(t *testing.T) {
	for _, p := range []float64{1e-5, 0.01, 0.5} {
		for _, n := range []int64{100, 1e6} {
			m := Mean(sims.Law{Values: []float64{0, 1}, P: []float64{1 - p, p}}, n, 1e-6)
			_, high := Frequency(p, n, 1e-6)
			if ratio := m.Above / (high - p); ratio < 1-1e-9 || ratio > math.Sqrt(stride) {
				t.Errorf("p = %g, n = %d: the limit is %g times the best", p, n, ratio)
			}
		}
	}
}
