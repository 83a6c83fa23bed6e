package judge

import (
	"cmp"
	"strconv"

	"example.com/polya/checks/result"
)

// Lengths hold the number of draws in each run against the number wanted.
type lengths struct {
	wanted             int // or -1
	shortest, longest  int
	runs, right, wrong int64
	short, long        *result.Witness // the first of each; long also stands for a run that has no length
}

// add takes a run, and whether the rule can halt where it ends.
func (l *lengths) add(draws, row int, halted bool) {
	if l.runs++; l.runs == 1 {
		l.shortest = draws
	}
	l.shortest, l.longest = min(l.shortest, draws), max(l.longest, draws)
	first := &l.short
	switch {
	case l.wanted < 0:
		return
	case draws == l.wanted || draws < l.wanted && halted:
		l.right++
		return
	case draws > l.wanted:
		first = &l.long
	}
	if l.wrong++; *first == nil {
		*first = &result.Witness{Row: row, Of: "the number of draws", Observed: strconv.Itoa(draws), Expected: strconv.Itoa(l.wanted)}
	}
}

// even reports whether every run went to the same horizon.
func (l *lengths) even() bool {
	if l.wanted < 0 {
		return l.shortest == l.longest && l.long == nil
	}
	return l.right == l.runs
}

// horizon is the number of draws wanted, or else the most seen.
func (l *lengths) horizon() int {
	if l.wanted < 0 {
		return l.longest
	}
	return l.wanted
}

// check fails a run that is too long. Short ones may have been cut on purpose, unless
// strict or all alike; but nothing tells that from a sampler that stops early, so they never pass.
func (l *lengths) check(strict bool) []result.Check {
	if l.long == nil && (l.wanted < 0 || l.runs == 0) {
		return nil
	}
	check := none("length", l.wrong, l.runs, cmp.Or(l.long, l.short))
	if l.long == nil && l.short != nil && !strict && l.shortest < l.longest {
		check.Verdict, check.Reason = result.Inconclusive, "some runs stop before --draws; if they are meant to, leave it out"
	}
	return []result.Check{check}
}

// refute records a run that has no number of draws at all.
func (l *lengths) refute(witness *result.Witness) {
	l.runs, l.wrong, l.long = l.runs+1, l.wrong+1, cmp.Or(l.long, witness)
}
