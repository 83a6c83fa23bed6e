package audit

import (
	"context"
	"errors"
	"fmt"

	"example.com/polya/oracles/chain"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

const (
	// Moments are read at every draw up to the longest of these horizons that fits the chain's budget.
	farScan, nearScan = 200_000, 10_000
	// scannedStates is about the most that the laws of one scan hold.
	scannedStates = 1 << 20
)

// horizonSearch tries every horizon that it can afford to, since a figure is often saw-toothed in the horizon.
func (a *auditor) horizonSearch(ctx context.Context, c *claim) (*search, error) {
	low, high := int(c.unknown.Low.Float64()), int(c.unknown.High.Float64())
	every, err := a.readEveryHorizon(ctx, c, low, high)
	if every == nil && err == nil && high > nearScan {
		every, err = a.readEveryHorizon(ctx, c, low, nearScan)
	}
	if err != nil {
		return nil, err
	}
	tries := high
	if low+len(every) <= high {
		tries = min(max(scannedStates/a.breadth(ctx, *c, high), 10), maxHorizons)
	}
	s := wholeSearch(c.unknown, tries)
	s.dense = len(every)
	s.read = func(points []int) (readings [][]reading, err error) {
		rest := *c
		rest.horizons = nil
		for _, point := range points {
			if point < s.dense {
				readings = append(readings, every[point])
			} else {
				rest.horizons = append(rest.horizons, low+point)
			}
		}
		stops, err := a.stops(ctx, &rest)
		for i := 0; i < len(stops) && err == nil; i++ { // each has the whole budget, as only one is the true horizon
			var some []reading
			some, err = readStops(ctx, c, stops[i:i+1], a.alpha)
			readings = append(readings, some)
		}
		return readings, err
	}
	return s, nil
}

// readEveryHorizon takes one pass. It returns nothing if that is past the budget, or if
// the claim needs each whole law, as the noise of any sample but a frequency does.
func (a *auditor) readEveryHorizon(ctx context.Context, c *claim, low, high int) ([][]reading, error) {
	if high > farScan || low > high || c.given != nil || !c.isMoment() || c.urns > 0 && !c.isProbability() {
		return nil, nil
	}
	powers := []*formula.Expr{c.of().Expr}
	if c.statistic.name != "mean" {
		powers = append(powers, formula.New(formula.Mul, powers[0], powers[0]))
	}
	key := fmt.Sprintf("means %s %q %d %d", stateKey(c.rule), c.of().Name, len(powers), high)
	means, err := remember(ctx, &a.cache, key, func() ([][]number.Number, int, error) {
		means, err := chain.New(c.rule).Means(ctx, high, powers)
		return means, high / 3, err // three horizons take the room of a state
	})
	if _, past := errors.AsType[*chain.BudgetError](err); past {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var readings [][]reading
	for draws := low; draws <= high && ctx.Err() == nil; draws++ {
		mean, square := means[0][draws], means[len(means)-1][draws]
		if !mean.Defined() {
			return nil, fmt.Errorf("%s has no value in some urns after %d draws; leave that horizon out of the range", c.of().Name, draws)
		}
		r := reading{value: mean}
		if c.isProbability() {
			r = frequency(mean, c.urns, a.alpha)
		} else if len(means) > 1 {
			r.value = c.moment(mean, square.Sub(mean.Mul(mean)))
		}
		r.label = c.quantity() + " " + after(draws)
		readings = append(readings, []reading{r})
	}
	return readings, ctx.Err()
}
