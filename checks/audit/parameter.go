package audit

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"

	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
)

// parameterSearch binds the rule afresh for each value, and reads those on all cores.
func (a *auditor) parameterSearch(ctx context.Context, c *claim) (*search, error) {
	plan := decimalSearch
	if c.unknown.Whole {
		plan = wholeSearch
	}
	s := plan(c.unknown, a.affordableTries(ctx, c))
	s.read = func(points []int) ([][]reading, error) {
		readings := make([][]reading, len(points))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, point := range points {
			group.Go(func() (err error) {
				readings[i], err = a.readAt(ctx, *c, s.at(point))
				if _, whole := s.at(point).Int64(); err != nil && !whole {
					err = fmt.Errorf(`%w; if only whole values make sense, write the range as "LOW to HIGH"`, err)
				}
				if err != nil {
					return fmt.Errorf("at %s: %w", s.describe(point), err)
				}
				return nil
			})
		}
		return readings, group.Wait()
	}
	return s, nil
}

// readAt reads a copy of a claim with its unknown parameter fixed.
func (a *auditor) readAt(ctx context.Context, c claim, value number.Number) (_ []reading, err error) {
	if err = ctx.Err(); err != nil {
		return nil, err
	}
	if c.rule, err = c.rule.With(map[string]string{c.unknown.Param: value.Decimal()}); err != nil {
		return nil, err
	}
	return a.readings(ctx, &c)
}

// decimalSearch takes steps of 1, 2 or 5 times a power of ten, so that its values are short decimals.
// It places edges to a hundredth of a step, and follows a crossing to a trillionth.
func decimalSearch(unknown *rules.Range, tries int) *search {
	const fine, stride = 1e10, 1e12
	width := unknown.High.Sub(unknown.Low)
	longest := width.Div(number.Int(int64(tries)))
	power := number.Int(10).Pow(number.Int(int64(math.Floor(math.Log10(longest.Float64())))))
	step := power
	for _, factor := range []int64{2, 5, 10} {
		if longer := power.Mul(number.Int(factor)); longer.Cmp(longest) <= 0 {
			step = longer
		}
	}
	spacing := step.Div(number.Int(stride))
	last, _ := width.Div(spacing).Ceil().Int64()
	return &search{scan: scan{last: int(last), stride: stride, fine: fine}, unknown: unknown, spacing: spacing}
}

// affordableTries is how many values a scan tries at first: from 200 down to 10, as each costs more.
func (a *auditor) affordableTries(ctx context.Context, c *claim) int {
	const fewest, most, work = 10, 200, 50_000_000
	draws := 1
	for _, s := range c.sequences {
		draws += len(c.given) + len(s)
	}
	states := draws // a sequence's fraction grows as a law's states do
	if c.sequences == nil {
		draws = c.draws() + 1
		if states = draws; work/draws/states > fewest { // only then is it worth counting them
			states = a.breadth(ctx, *c, c.draws())
		}
	}
	return min(max(work/draws/states, fewest), most)
}

// breadth is how many states a law of c's has at a horizon. It is 1e9 if there
// is no such law, since the scan then meets the same trouble, and says where.
func (a *auditor) breadth(ctx context.Context, c claim, draws int) int {
	c.horizons = []int{draws}
	stops, err := a.exactStops(ctx, &c, chain.Options{Effort: scanEffort})
	if err != nil {
		return 1e9
	}
	return len(stops[0].Law.States)
}
