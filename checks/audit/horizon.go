package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"example.com/polya/oracles/chain"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

const (
	// maxScanned is the longest horizon up to which a moment is read at every draw.
	maxScanned = 200_000
	// scannedStates is about the most that the laws of one scan hold.
	scannedStates = 1 << 20
)

// horizonSearch tries every horizon that it can afford to, since a figure is often saw-toothed in
// the horizon. One pass gives the moments at all of them, but a sample's noise takes each whole law.
func (a *auditor) horizonSearch(ctx context.Context, c *claim) search {
	low, high := int(c.unknown.Low.Float64()), int(c.unknown.High.Float64())
	if (c.isProbability() || c.isMoment() && c.urns == 0) && c.given == nil && high <= maxScanned {
		s := wholeSearch(c.unknown, high)
		s.read = func([]int) ([][]reading, error) { return a.readEveryHorizon(ctx, c, low, high) }
		return s
	}
	s := wholeSearch(c.unknown, min(max(scannedStates/breadth(ctx, *c, high), 10), maxHorizons))
	s.read = func(points []int) ([][]reading, error) {
		some := *c
		some.horizons = nil
		for _, point := range points {
			some.horizons = append(some.horizons, low+point)
		}
		stops, err := exactStops(ctx, &some, chain.Options{Effort: scanEffort})
		readings := make([][]reading, len(points))
		for i := 0; i < len(points) && err == nil; i++ {
			readings[i], err = readStops(c, stops[i:i+1], a.alpha)
			err = cmp.Or(err, ctx.Err())
		}
		return readings, err
	}
	return s
}

func (a *auditor) readEveryHorizon(ctx context.Context, c *claim, low, high int) ([][]reading, error) {
	powers := []*formula.Expr{c.of().Expr}
	if !c.isProbability() {
		powers = append(powers, formula.New(formula.Mul, powers[0], powers[0]))
	}
	means, err := chain.New(c.rule).Means(ctx, high, powers, chain.Options{})
	if err != nil {
		return nil, unsimulated(err)
	}
	var readings [][]reading
	for draws := low; draws <= high && ctx.Err() == nil; draws++ {
		first, last := means[0][draws], means[len(means)-1][draws]
		if math.IsNaN(first + last) {
			return nil, fmt.Errorf("%s has no value in some urns after %d draws; leave that horizon out of the range", c.of().Name, draws)
		}
		rounding := float64(draws+1) * 1e-13 // the chain's grows by far less with each draw
		var r reading
		if c.isProbability() {
			r = frequency(number.Approx(first, first*rounding+1e-280), c.urns, a.alpha)
		} else {
			rounding += 0x1p-36 // of each value, whose mean size is at most its root mean square
			mean, square := number.Approx(first, math.Sqrt(last)*rounding+1e-280), number.Approx(last, last*rounding+1e-280)
			r.value = c.moment(mean, square.Sub(mean.Mul(mean)))
		}
		r.label = c.quantity() + " " + after(draws)
		readings = append(readings, []reading{r})
	}
	return readings, ctx.Err()
}
