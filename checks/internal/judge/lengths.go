package judge

import (
	"cmp"
	"strconv"

	"example.com/polya/checks/result"
)

// Lengths hold the number of draws in each run against the number wanted.
type lengths struct {
	wanted            int // or -1
	shortest, longest int
	runs, right       int64
	short, long       *result.Witness // the first of each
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
	if *first == nil {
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

func (l *lengths) horizon() int {
	if l.wanted < 0 {
		return l.longest
	}
	return l.wanted
}

// check fails a run that is too long. Unless strict, runs may be cut short, so long as some are not.
func (l *lengths) check(strict bool) []result.Check {
	if l.long == nil && (l.wanted < 0 || l.runs == 0) {
		return nil
	}
	check := result.Check{Name: "length", Verdict: result.Fail, Witness: l.long}
	switch {
	case l.long != nil:
	case l.short == nil:
		check.Verdict = result.Pass
	case strict || l.right == 0:
		check.Witness = l.short
	default:
		check = skipped("length", "some runs stop before --draws, the first in row "+strconv.Itoa(l.short.Row))
	}
	return []result.Check{check}
}

// refute records a run that has no number of draws at all.
func (l *lengths) refute(witness *result.Witness) { l.long = cmp.Or(l.long, witness) }
