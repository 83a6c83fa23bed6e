package estimate

import (
	"math"
	"sort"

	"example.com/polya/sims"
)

// NoRange explains why a simulated measure with an unbounded Range has no interval.
const NoRange = "no bound on the measure is known, so no sample can bound its mean; " +
	"if it stays between A and B, write it as min(max(..., A), B)"

// SampleSD returns an interval that holds the true standard deviation of a
// measure that lies within a finite range, except with probability alpha.
func SampleSD(sample sims.Sample, within Interval, alpha float64) Interval {
	n := sample.Urns() - sample.Undefined
	if n < 2 {
		return Interval{0, within.Width() / 2}
	}
	sd := sample.SD() * math.Sqrt(float64(n)/float64(n-1))
	stray := SDStray(within, n, alpha)
	return Interval{max(0, sd-stray), min(sd+stray, within.Width()/2)}
}

// SDStray is how far the standard deviation of n values, with n - 1 as its divisor,
// strays from the true one, except with probability alpha (Maurer and Pontil, 2009).
func SDStray(within Interval, n int64, alpha float64) float64 {
	return within.Width() * math.Sqrt(2*math.Log(2/alpha)/float64(n-1))
}

// MeanStray is the same for their mean, given a ceiling on the deviation (Bernstein).
func MeanStray(within Interval, sd float64, n int64, alpha float64) float64 {
	rate := math.Log(2/alpha) / float64(n)
	jump := within.Width() * rate / 3
	return jump + math.Hypot(jump, sd*math.Sqrt(2*rate))
}

// SampleMean is SampleSD for the mean. A range much wider than the values seen
// costs about its width times log(1/alpha)/n, as it must: so rare a value may have gone unseen.
func SampleMean(sample sims.Sample, within Interval, alpha float64) Interval {
	if len(sample.Values) == 0 || within.Width() == 0 {
		return within
	}
	return Interval{
		within.Low + leastDistance(sample, within.Low, alpha/2),
		within.High - leastDistance(sample, within.High, alpha/2),
	}
}

// leastDistance bounds from below the true mean distance m of the values from an
// end of their range. For any stake s in (0, 1), the product of 1 + s(distance/m - 1)
// over the urns has mean 1, so by Markov's inequality it is rarely large.
func leastDistance(sample sims.Sample, end, alpha float64) float64 {
	const stakes = 32
	excluded := func(m float64) bool {
		logProduct := func(i int) (sum float64) {
			stake := 1 / (1 + math.Ldexp(1, i-stakes/2))
			for j, value := range sample.Values {
				sum += float64(sample.Counts[j]) * math.Log1p(stake*(math.Abs(value-end)/m-1))
			}
			return sum
		}
		best := sort.Search(stakes-1, func(i int) bool { return logProduct(i) >= logProduct(i+1) }) // it has one peak
		return logProduct(best) > math.Log(stakes/alpha)
	}
	low, high := 0.0, math.Abs(sample.Mean()-end)
	for i := 0; i < 32 && high > 0; i++ {
		if middle := (low + high) / 2; excluded(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
