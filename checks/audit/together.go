package audit

import (
	"context"
	"fmt"
	"slices"

	"example.com/polya/checks/result"
)

// sharing returns the claims that must all hold at one value of c's unknown, c among them.
func (f *File) sharing(c *claim) []*claim {
	if c.unknown == nil {
		return []*claim{c}
	}
	key := sharingKey(c)
	return slices.DeleteFunc(slices.Clone(f.claims), func(other *claim) bool { return other.unknown == nil || sharingKey(other) != key })
}

// sharingKey has the range, because an exponent below one and an exponent above it are two unknowns.
func sharingKey(c *claim) string {
	if c.experiment != "" {
		return fmt.Sprintf("%q %q", c.unknown.Param, c.experiment)
	}
	return fmt.Sprintf("%q %q %v %v", c.unknown.Param, ruleKey(c.rule), c.unknown.Low, c.unknown.High)
}

// reconcile finds the values of their unknown that fit all the claims. If each fits
// alone but none fits all, they are refuted together, as nothing says which is wrong.
// That spends no budget: the true value fits every claim that chance has not already betrayed.
func (a *auditor) reconcile(ctx context.Context, all []*claim, judged map[*claim]*judgement) (err error) {
	claims := slices.DeleteFunc(slices.Clone(all), func(c *claim) bool { return judged[c].Verdict != result.Consistent })
	if len(claims) < 2 {
		return nil
	}
	common, cut := commonFits(claims, judged), map[*claim]*judgement{}
	if len(common) == 0 {
		for _, c := range claims {
			if cut[c] = judged[c]; c.urns == 0 {
				if cut[c], err = a.judge(ctx, c.cutOff()); err != nil {
					return err
				}
			}
		}
		common = commonFits(claims, cut)
	}
	name, ids := claims[0].unknown.Param, join(claims, func(c *claim) string { return c.id })
	unsure := slices.ContainsFunc(claims, func(c *claim) bool { return judged[c].gaps || cut[c] != nil && cut[c].Verdict == result.Open })
	for _, c := range claims {
		switch j := judged[c]; {
		case len(common) == 0 && unsure:
			j.Verdict = result.Open
			j.note("no value of %s that was tried fits all of %s; narrow the range to try every one", name, ids)
		case len(common) == 0:
			j.Verdict = result.Refuted
			j.note("no one value of %s fits all of %s, so at least one is wrong; if they are of separate runs, give each its own experiment", name, ids)
		default:
			j.Together = map[string]result.Interval{name: hull(common)}
			if len(cut) > 0 {
				j.note("one value fits all of %s only if later digits were cut off rather than rounded", ids)
			} else if len(claims) < len(all) {
				j.note("of the claims that share %s, only %s fit at all", name, ids)
			}
		}
	}
	return nil
}

func commonFits(claims []*claim, judged map[*claim]*judgement) []result.Interval {
	common := judged[claims[0]].fits
	for _, c := range claims[1:] {
		common = overlap(common, judged[c].fits)
	}
	return common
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
