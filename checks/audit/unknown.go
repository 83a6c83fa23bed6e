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
	s, err := plan(ctx, c)
	if err != nil {
		return judgement{}, err
	}
	var best comparison
	bestPoint := -1
	s.try = func(points []int) ([]attempt, error) {
		readings, err := s.read(points)
		attempts := make([]attempt, len(points))
		for i := 0; i < len(points) && err == nil; i++ {
			var worst comparison
			worst, err = compareAll(c.printed, readings[i])
			if attempts[i] = (attempt{points[i], worst.miss, worst.value}); bestPoint < 0 || worst.order(best) < 0 {
				best, bestPoint = worst, points[i]
			}
		}
		return attempts, cmp.Or(err, ctx.Err())
	}
	stretches, err := s.run()
	if len(stretches) > 0 && best.strain() > 2 { // only the edges were tried, and the middle is a fairer showing
		_, err = s.try([]int{(stretches[0][0] + stretches[0][1]) / 2})
	}
	if err != nil {
		return judgement{}, err
	}

	if len(stretches) == 0 && best.truncated { // a last resort, as it would widen every other range
		j, err := a.infer(ctx, c.cutOff())
		j.note(onlyTruncated)
		return j, err
	}
	return s.judgement(c.unknown, stretches, best, bestPoint), nil
}

func (s search) judgement(unknown *rules.Range, stretches [][2]int, best comparison, bestPoint int) judgement {
	if len(stretches) > 0 && best.ruling != result.Open {
		best.ruling = result.Consistent
	}
	j, name := best.judgement(), unknown.Param
	for _, stretch := range stretches {
		j.fits = append(j.fits, *result.Between(s.at(stretch[0]).Float64(), s.at(stretch[1]).Float64()))
	}
	switch j.gaps = unknown.Whole && s.stride > 1; {
	case len(stretches) > 0:
		j.Inferred = map[string]result.Interval{name: hull(j.fits)}
	case j.gaps: // a figure may leap about from one whole value to the next
		j.Verdict, j.Witness = result.Open, nil
		j.note("no value of %s that was tried fits; narrow the range to try every one", name)
	default:
		j.note("no %s from %s to %s fits", name, unknown.Low.Decimal(), unknown.High.Decimal())
	}
	j.note("shown at %s = %s, the nearest that was tried", name, s.at(bestPoint).Decimal())
	if len(stretches) > 1 {
		j.note("what fits is %d separate stretches", len(stretches))
	}
	if len(stretches) > 0 && (stretches[0][0] == 0 || stretches[len(stretches)-1][1] == s.last) {
		j.note("it reaches an end of the range, and may go on past it")
	}
	if s.dense > 0 && s.stride > 1 {
		j.note("every horizon up to %s was tried", s.at(s.dense-1).Decimal())
	}
	if step := func(points int) string { return s.at(points).Sub(s.at(0)).Decimal() }; s.stride > 1 {
		j.note("scanned in steps of %s, and of %s at the edges", step(s.stride), step(1))
	} else {
		j.note("every whole value was tried")
	}
	return j
}

func hull(stretches []result.Interval) result.Interval {
	return result.Interval{stretches[0][0], stretches[len(stretches)-1][1]}
}

// scanEffort is the share of the chain's budget that each pass of a scan may take.
const scanEffort = 0.1

// breadth is how many states a law of c's has at a horizon. It is 1e9 if there
// is no such law, since the scan then meets the same trouble, and says where.
func breadth(ctx context.Context, c claim, draws int) int {
	c.horizons = []int{draws}
	stops, err := exactStops(ctx, &c, chain.Options{Effort: scanEffort})
	if err != nil {
		return 1e9
	}
	return len(stops[0].Law.States)
}

// steps is how many values of a parameter a scan tries at first: from 200 down to 10, as each costs more.
func steps(ctx context.Context, c *claim) int {
	const fewest, most, work = 10, 200, 50_000_000
	draws := 1
	for _, s := range c.sequences {
		draws += len(c.given) + len(s)
	}
	states := draws // a sequence's fraction grows as a law's states do
	if c.sequences == nil {
		draws = c.draws() + 1
		if states = draws; work/draws/states > fewest { // only then is it worth counting them
			states = breadth(ctx, *c, c.draws())
		}
	}
	return min(max(work/draws/states, fewest), most)
}

// wholeSearch is over the whole numbers of a range, of which it tries about so many at first.
func wholeSearch(unknown *rules.Range, tries int) search {
	last := int(unknown.High.Sub(unknown.Low).Float64())
	return search{
		scan: scan{last: last, stride: last/(tries+1) + 1},
		at:   func(point int) number.Number { return unknown.Low.Add(number.Int(int64(point))) },
	}
}

// decimalSearch takes steps of 1, 2 or 5 times a power of ten, so that its values are short decimals.
func decimalSearch(unknown *rules.Range, tries int) search {
	const refinement = 100
	low, high := unknown.Low, unknown.High
	longest := high.Sub(low).Div(number.Int(int64(tries * refinement)))
	power := number.Int(10).Pow(number.Int(int64(math.Floor(math.Log10(longest.Float64())))))
	step := power
	for _, factor := range []int64{2, 5, 10} {
		if longer := power.Mul(number.Int(factor)); longer.Cmp(longest) <= 0 {
			step = longer
		}
	}
	last, _ := high.Sub(low).Div(step).Ceil().Int64()
	return search{
		scan: scan{last: int(last), stride: refinement, continuous: true},
		at: func(point int) number.Number {
			return formula.Min.Apply(low.Add(step.Mul(number.Int(int64(point)))), high)
		},
	}
}

func (a *auditor) parameterSearch(ctx context.Context, c *claim) (search, error) {
	plan := decimalSearch
	if c.unknown.Whole {
		plan = wholeSearch
	}
	s := plan(c.unknown, steps(ctx, c))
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
	return s, nil
}

// readAt reads a copy of a claim with its unknown parameter fixed.
func (a *auditor) readAt(ctx context.Context, c claim, value number.Number) (readings []reading, err error) {
	defer func() {
		if _, whole := value.Int64(); err != nil && !whole {
			err = fmt.Errorf(`at %s = %s: %w; if only whole values make sense, write the range as "LOW to HIGH"`, c.unknown.Param, value.Decimal(), err)
		} else if err != nil {
			err = fmt.Errorf("at %s = %s: %w", c.unknown.Param, value.Decimal(), err)
		}
	}()
	if c.rule, err = c.rule.With(map[string]string{c.unknown.Param: value.Decimal()}); err != nil {
		return nil, err
	}
	if c.sequences != nil {
		return sequenceReadings(ctx, &c, a.alpha)
	}
	stops, err := exactStops(ctx, &c, chain.Options{Effort: scanEffort})
	if err != nil {
		return nil, err
	}
	return readStops(&c, stops, a.alpha)
}
