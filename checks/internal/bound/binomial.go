package bound

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Binomial is [Frequency] for an event, from the binomial's own tails: no interval
// with equal tails is narrower. Past ten million urns, where rounding tells, it is Frequency.
func Binomial(p float64, n int64, alpha float64) (low, high float64) {
	low, high = Frequency(p, n, alpha)
	urns := float64(n)
	if urns > 1e7 || p <= 0 || p >= 1 {
		return low, high
	}
	misses := mostHits(math.Nextafter(1-p, 1), urns, math.Floor((1-low)*urns)+1, alpha/2)
	return (urns - misses) / urns, mostHits(p, urns, math.Floor(high*urns)+1, alpha/2) / urns
}

// mostHits returns the least count that n trials exceed with probability at most
// alpha. It walks down from a count that is known to be no less.
func mostHits(p, n, count, alpha float64) float64 {
	if p == 1 {
		return n
	}
	count = min(count, n)
	law, odds := distuv.Binomial{N: n, P: p}, p/(1-p)
	mass, tail := law.Prob(count), 0.0
	for k, term := count, mass; k < n && term > alpha*1e-12; k++ {
		term *= odds * (n - k) / (k + 1)
		tail += term
	}
	// The margin covers the terms left out, and rounding in the first.
	for count > 0 && tail+mass <= alpha*(1-1e-6) {
		tail += mass
		count--
		if mass < 0x1p-900 { // too near underflow to build on
			mass = law.Prob(count)
		} else {
			mass *= (count + 1) / (odds * (n - count))
		}
	}
	return count
}
