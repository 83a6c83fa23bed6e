package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"

	"example.com/polya/checks/result"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

// A search is a scan over the values of an unknown.
type search struct {
	scan
	at   func(point int) number.Number
	read func(points []int) ([][]reading, error)
}

func (c *claim) unknownHorizon() bool { return c.unknown != nil && c.unknown.Param == "draws" }

// infer finds the values of the unknown at which the claim holds, and shows the one that fits best.
func (a *auditor) infer(ctx context.Context, c *claim) (judgement, error) {
	plan := a.parameterSearch
	if c.unknownHorizon() {
		plan = a.horizonSearch
	}
	s := plan(ctx, c)
	var best comparison
	bestPoint := -1
	s.try = func(points []int) ([]attempt, error) {
		readings, err := s.read(points)
		attempts := make([]attempt, len(points))
		for i := 0; i < len(points) && err == nil; i++ {
			var worst comparison
			worst, err = compareAll(c.printed, readings[i])
			if attempts[i] = (attempt{points[i], worst.miss, -worst.offset()}); bestPoint < 0 || worst.order(best) < 0 {
				best, bestPoint = worst, points[i]
			}
		}
		return attempts, cmp.Or(err, ctx.Err())
	}
	stretches, err := s.run()
	if err != nil {
		return judgement{}, err
	}

	if len(stretches) == 0 && best.truncated { // a last resort, as it would widen every other range
		stretches = [][2]int{{bestPoint, bestPoint}}
	}
	return s.judgement(c.unknown, stretches, best, bestPoint), nil
}

func (s search) judgement(unknown *rules.Range, stretches [][2]int, best comparison, bestPoint int) judgement {
	if len(stretches) > 0 && best.ruling != result.Open {
		best.ruling = result.Consistent
	}
	j, name := best.judgement(), unknown.Param
	for _, stretch := range stretches {
		j.fits = append(j.fits, *interval(s.at(stretch[0]).Float64(), s.at(stretch[1]).Float64()))
	}
	if len(stretches) == 0 {
		j.note("no %s from %s to %s fits", name, unknown.Low.Decimal(), unknown.High.Decimal())
	} else {
		j.Inferred = map[string]result.Interval{name: hull(j.fits)}
	}
	j.note("shown at %s = %s, which comes nearest", name, s.at(bestPoint).Decimal())
	if len(stretches) > 1 {
		j.note("what fits is %d separate stretches", len(stretches))
	}
	if step := func(points int) string { return s.at(points).Sub(s.at(0)).Decimal() }; s.stride > 1 {
		j.note("scanned in steps of %s, and of %s at the edges", step(s.stride), step(1))
	} else {
		j.note("every horizon was tried")
	}
	return j
}

func hull(stretches []result.Interval) result.Interval {
	return result.Interval{stretches[0][0], stretches[len(stretches)-1][1]}
}

// steps is how many values a scan tries at first: from 200 down to 10, as a law of c's at this horizon costs more.
func steps(ctx context.Context, c claim, draws int) int {
	const fewest, most, work = 10, 200, 50_000_000
	states := draws + 1
	if draws > 0 && work/draws/states > fewest { // only then is it worth counting them
		c.horizons = []int{draws}
		stops, err := exactStops(ctx, &c, chain.Options{})
		if err != nil { // the scan meets it again, and says where
			return fewest
		}
		states = len(stops[0].Law.States)
	}
	return min(max(work/max(draws, 1)/states, fewest), most)
}

// parameterSearch takes steps of 1, 2 or 5 times a power of ten, so that its values are short decimals.
func (a *auditor) parameterSearch(ctx context.Context, c *claim) search {
	const refinement = 100
	low, high, draws := c.unknown.Low, c.unknown.High, 0
	if c.sequences == nil {
		draws = c.draws()
	}
	longest := high.Sub(low).Div(number.Int(int64(steps(ctx, *c, draws) * refinement)))
	power := number.Int(10).Pow(number.Int(int64(math.Floor(math.Log10(longest.Float64())))))
	step := power
	for _, factor := range []int64{2, 5, 10} {
		if longer := power.Mul(number.Int(factor)); longer.Cmp(longest) <= 0 {
			step = longer
		}
	}
	last, _ := high.Sub(low).Div(step).Ceil().Int64()
	s := search{scan: scan{last: int(last), stride: refinement, continuous: true}}
	s.at = func(point int) number.Number {
		return formula.Min.Apply(low.Add(step.Mul(number.Int(int64(point)))), high)
	}
	s.read = func(points []int) ([][]reading, error) {
		readings := make([][]reading, len(points))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, point := range points {
			group.Go(func() (err error) {
				if err = ctx.Err(); err == nil {
					readings[i], err = a.readAt(ctx, *c, s.at(point))
				}
				return err
			})
		}
		return readings, group.Wait()
	}
	return s
}

// readAt reads a copy of a claim with its unknown parameter fixed.
func (a *auditor) readAt(ctx context.Context, c claim, value number.Number) (readings []reading, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("at %s = %s: %w", c.unknown.Param, value.Decimal(), err)
		}
	}()
	if c.rule, err = c.rule.With(map[string]string{c.unknown.Param: value.Decimal()}); err != nil {
		return nil, err
	}
	if c.sequences != nil {
		return sequenceReadings(ctx, &c, a.alpha)
	}
	stops, err := exactStops(ctx, &c, chain.Options{})
	if err != nil {
		return nil, err
	}
	return readStops(&c, stops, a.alpha)
}

// horizonSearch tries every horizon where that is cheap. A probability is often
// saw-toothed in the horizon, and one pass gives it at all of them.
func (a *auditor) horizonSearch(ctx context.Context, c *claim) search {
	low, high := int(c.unknown.Low.Float64()), int(c.unknown.High.Float64())
	s := search{scan: scan{last: high - low, stride: 1}, at: func(point int) number.Number { return number.Int(int64(low + point)) }}
	if c.isProbability() && c.given == nil && high <= maxScanned {
		s.read = func([]int) ([][]reading, error) { return a.readEveryHorizon(ctx, c, low, high) }
		return s
	}
	if high >= maxHorizons {
		s.stride = max(s.last/steps(ctx, *c, high), 1)
	}
	s.read = func(points []int) ([][]reading, error) {
		some := *c
		some.horizons = nil
		for _, point := range points {
			some.horizons = append(some.horizons, low+point)
		}
		stops, err := exactStops(ctx, &some, chain.Options{})
		readings := make([][]reading, len(points))
		for i := 0; i < len(points) && err == nil; i++ {
			readings[i], err = readStops(c, stops[i:i+1], a.alpha)
		}
		return readings, cmp.Or(err, ctx.Err())
	}
	return s
}

// maxScanned is the longest horizon up to which a probability is read at every draw.
const maxScanned = 200_000

func (a *auditor) readEveryHorizon(ctx context.Context, c *claim, low, high int) ([][]reading, error) {
	means, err := chain.New(c.rule).Means(ctx, high, []*formula.Expr{c.of().Expr}, chain.Options{})
	if err != nil {
		return nil, unsimulated(err)
	}
	var readings [][]reading
	for draws := low; draws <= high && ctx.Err() == nil; draws++ {
		p := means[0][draws]
		if math.IsNaN(p) {
			return nil, fmt.Errorf("%s has no value in some urns after %d draws; leave that horizon out of the range", c.of().Name, draws)
		}
		// The chain's rounding grows by far less than this with each draw.
		r := frequency(number.Approx(p, p*float64(draws+1)*1e-13+1e-280), c.urns, a.alpha)
		r.label = c.quantity() + " " + after(draws)
		readings = append(readings, []reading{r})
	}
	return readings, ctx.Err()
}
