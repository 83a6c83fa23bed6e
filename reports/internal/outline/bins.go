package outline

import (
	"math"

	"example.com/polya/checks/result"
)

const (
	binCount = 21   // at most, apart from the two tails; odd
	tailMass = 1e-4 // what each tail may hold, so that the bins are spent where the mass is
)

// A bin is the values [from, to) of a distribution, and the width that they cover.
type bin struct {
	from, to int
	width    float64
}

// singleBins gives each of the values [from, to) a bin of its own.
func singleBins(from, to int) (bins []bin) {
	for i := from; i < to; i++ {
		bins = append(bins, bin{i, i + 1, 1})
	}
	return bins
}

// equalBins cuts the bulk of a distribution into bins, and gives one more to each tail.
func equalBins(values, mass []float64) []bin {
	first, last := result.Bulk(mass, tailMass*sum(mass))
	var bins []bin
	place := func(i int) float64 { return float64(i) }
	if last-first < binCount {
		bins = singleBins(first, last+1)
	} else {
		place = ruler(values, first, last)
		bins = cut(first, last, place)
	}
	// A tail is never narrower than a bin, or its little mass could make the tallest bar.
	width, end := bins[0].width, len(values)
	if first > 0 {
		bins = append([]bin{{0, first, max(width, place(first)-place(0))}}, bins...)
	}
	if last+1 < end {
		bins = append(bins, bin{last + 1, end, max(width, place(end-1)-place(last))})
	}
	return bins
}

// ruler places each value by its distance from the first, counted in the least step between those up to the last.
func ruler(values []float64, first, last int) func(i int) float64 {
	step := math.Inf(1)
	for i := max(first, 1); i <= min(last+1, len(values)-1); i++ {
		step = min(step, values[i]-values[i-1])
	}
	step = max(step, (values[last]/2-values[first]/2)*0x1p-40) // so that steps can be counted in floats
	return func(i int) float64 { return math.Round(values[i]/step - values[first]/step) }
}

// cut makes bins of a whole number of steps. Where the steps do not share out
// equally, it makes an odd number of bins, so that a symmetric law stays symmetric.
func cut(first, last int, place func(int) float64) (bins []bin) {
	steps, n := place(last)+1, binCount
	if each := math.Ceil(steps / binCount); each >= 1 && each < math.Inf(1) {
		if n = int(math.Ceil(steps / each)); math.Mod(steps, each) != 0 {
			n |= 1
		}
	}
	edge := func(k int) float64 { return math.Round(steps * float64(k) / float64(n)) }
	for from, k := first, 1; from <= last; k++ {
		to := from
		for to <= last && (place(to) < edge(k) || k == n) {
			to++
		}
		bins = append(bins, bin{from, to, edge(k) - edge(k-1)})
		from = to
	}
	return bins
}

func sum[N int64 | float64](xs []N) (total N) {
	for _, x := range xs {
		total += x
	}
	return total
}
