package figure

import (
	"math"
	"slices"

	"example.com/polya/checks/result"
)

// bins are equal stretches from low to high; the last may be cut short.
type bins struct {
	low, high, width float64
	count            int
	step             float64 // between the values, if they lie on a lattice; else 0
}

// binsFor covers distinct ascending values. On a lattice each bin holds equally
// many of its points, for otherwise a flat law would look like a comb.
func binsFor(values []float64) bins {
	first, last := values[0], values[len(values)-1]
	step := last - first
	if len(values) == 1 {
		step = max(1, math.Abs(first))
	}
	for i := 1; i < len(values); i++ {
		step = min(step, values[i]-values[i-1])
	}
	steps := math.Round((last - first) / step)
	off := func(x float64) bool { return math.Abs(math.Remainder((x-first)/step, 1)) > 0.01 }
	if steps > 100*bars+4*float64(len(values)) || slices.ContainsFunc(values, off) {
		return bins{low: first, high: last, width: (last - first) / bars, count: bars}
	}
	each := math.Ceil((steps + 1) / bars)
	return bins{first - step/2, last + step/2, each * step, int(math.Ceil((steps + 1) / each)), step}
}

func (b bins) ends(i int) (low, high float64) {
	return b.low + float64(i)*b.width, min(b.low+float64(i+1)*b.width, b.high)
}

func (b bins) masses(values, p []float64) []float64 {
	masses := make([]float64, b.count)
	for i, x := range values {
		if b.low <= x && x <= b.high {
			masses[min(int((x-b.low)/b.width), b.count-1)] += p[i]
		}
	}
	return masses
}

// series shows each bin's mass or, on a lattice, the mean mass of its points.
func (b bins) series(name string, mark result.Mark, masses []float64) result.Series {
	series := result.Series{Name: name, Mark: mark}
	for i, mass := range masses {
		low, high := b.ends(i)
		if b.step > 0 {
			mass /= math.Round((high - low) / b.step)
		}
		series.X, series.Y = append(series.X, result.Float(low+b.width/2)), append(series.Y, result.Float(mass))
	}
	return series
}
