package audit

import (
	"slices"

	"example.com/polya/checks/result"
)

// sharing returns the claims that leave out the same thing about the same rule as c, c among them.
func (f *File) sharing(c *claim) []*claim {
	if c.unknown == nil {
		return []*claim{c}
	}
	return slices.DeleteFunc(slices.Clone(f.claims), func(other *claim) bool {
		return other.unknown == nil || other.unknown.Param != c.unknown.Param || other.rule.Name != c.rule.Name
	})
}

// reconcile says whether one value of their unknown fits all the claims.
func reconcile(claims []*claim, judged map[*claim]*judgement) {
	claims = slices.DeleteFunc(claims, func(c *claim) bool { return judged[c].Verdict == result.Open })
	if len(claims) < 2 {
		return
	}
	common := judged[claims[0]].fits
	for _, c := range claims[1:] {
		common = overlap(common, judged[c].fits)
	}
	name, ids := claims[0].unknown.Param, join(claims, func(c *claim) string { return c.id })
	for _, c := range claims {
		if len(common) == 0 {
			judged[c].note("no one value of %s fits all of %s", name, ids)
		} else {
			judged[c].Together = map[string]result.Interval{name: hull(common)}
		}
	}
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
