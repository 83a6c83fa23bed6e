package audit

import (
	"context"
	"fmt"
	"slices"

	"example.com/polya/checks/result"
)

// groups splits claims into those that must all hold at one value of an unknown. A claim without one stands alone.
func groups(claims []*claim) (all [][]*claim) {
	places := map[string]int{}
	for _, c := range claims {
		key := c.groupKey()
		if _, seen := places[key]; !seen {
			places[key], all = len(all), append(all, nil)
		}
		all[places[key]] = append(all[places[key]], c)
	}
	return all
}

// groupKey has the range, because an exponent below one and an exponent above it are two unknowns.
func (c *claim) groupKey() string {
	switch {
	case c.unknown == nil:
		return fmt.Sprintf("%q", c.id)
	case c.experiment != "":
		return fmt.Sprintf("%q %q", c.unknown.Param, c.experiment)
	}
	return fmt.Sprintf("%q %q %v %v", c.unknown.Param, drawKey(c.rule), c.unknown.Low, c.unknown.High)
}

// reconcile finds the values of their unknown that fit all of a group. If each fits
// alone but none fits all, they are refuted together, as nothing says which is wrong.
// That spends no budget: the true value fits every claim whose own sample is within its noise.
func (a *auditor) reconcile(ctx context.Context, group []*claim, judged map[*claim]*judgement) error {
	claims := slices.DeleteFunc(slices.Clone(group), func(c *claim) bool { return judged[c].Verdict != result.Consistent })
	if len(claims) < 2 {
		return nil
	}
	name, ids := claims[0].unknown.Param, listed(claims, func(c *claim) string { return c.id })
	var remark string
	if len(claims) < len(group) {
		remark = fmt.Sprintf("of the claims that share %s, only %s fit at all", name, ids)
	}
	common, doubtful := commonFits(claims, judged)
	if len(common) == 0 {
		cut, err := a.judgeCutOff(ctx, claims, judged)
		if err != nil {
			return err
		}
		common, doubtful = commonFits(claims, cut)
		remark = fmt.Sprintf("one value fits all of %s only if later digits were cut off rather than rounded", ids)
	}
	for _, c := range claims {
		switch j := judged[c]; {
		case len(common) > 0:
			j.Together = map[string]result.Interval{name: hull(common)}
			j.note("%s", remark)
		case doubtful:
			j.Verdict = result.Open
			j.note("no one value of %s that was tried fits all of %s, but another may", name, ids)
		default:
			j.Verdict = result.Refuted
			j.note("no one value of %s was found to fit all of %s, and nothing says which is wrong; "+
				"if they are of separate runs, give each its own experiment", name, ids)
		}
	}
	return ctx.Err() // an interrupted try looks like a miss
}

// judgeCutOff judges claims again, allowing that the figures which are not simulated were truncated.
func (a *auditor) judgeCutOff(ctx context.Context, claims []*claim, judged map[*claim]*judgement) (cut map[*claim]*judgement, err error) {
	cut = map[*claim]*judgement{}
	for _, c := range claims {
		if cut[c] = judged[c]; c.urns > 0 {
			continue
		}
		if cut[c], err = a.judge(ctx, c.withFigures(figure.cutOff)); err != nil {
			return nil, err
		}
	}
	return cut, nil
}

// commonFits also reports whether any of the searches may have left out a fit.
func commonFits(claims []*claim, judged map[*claim]*judgement) (common []result.Interval, doubtful bool) {
	common = judged[claims[0]].fits
	for _, c := range claims {
		j := judged[c]
		common, doubtful = overlap(common, j.fits), doubtful || j.doubtful || j.Verdict == result.Open
	}
	if len(common) > 0 && !slices.ContainsFunc(common, func(in result.Interval) bool { return oneFitsAll(claims, judged, in) }) {
		return nil, true
	}
	return common, doubtful
}

// oneFitsAll bisects an overlap for a value that fits every claim. There may be none, as their fits were rounded outwards.
func oneFitsAll(claims []*claim, judged map[*claim]*judgement, in result.Interval) bool {
	const halvings = 40 // as fine as a search goes
	for range halvings {
		middle, sides := (in[0]+in[1])/2, map[int]bool{}
		for _, c := range claims {
			if j := judged[c]; j.side != nil {
				side, err := j.side(float64(middle))
				if err != nil {
					return false
				}
				sides[side] = true
			}
		}
		switch higher, lower := sides[1], sides[-1]; {
		case higher && lower:
			return false
		case higher:
			in[0] = middle
		case lower:
			in[1] = middle
		default:
			return true
		}
	}
	return false
}

// overlap intersects two lists of ascending, disjoint intervals.
func overlap(a, b []result.Interval) (both []result.Interval) {
	for len(a) > 0 && len(b) > 0 {
		if low, high := max(a[0][0], b[0][0]), min(a[0][1], b[0][1]); low <= high {
			both = append(both, result.Interval{low, high})
		}
		if a[0][1] > b[0][1] {
			a, b = b, a
		}
		a = a[1:]
	}
	return both
}
