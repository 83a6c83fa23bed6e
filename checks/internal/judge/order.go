package judge

import (
	"fmt"
	"slices"
	"sync"

	"example.com/polya/checks/internal/bet"
	"example.com/polya/checks/result"
)

const (
	checkOrder  = "independence order"
	mostOrdered = 1 << 21 // final values whose order is kept

	hashBase = 0x9e3779b97f4a7c15
)

// An order is the outcomes of the runs, numbered, as they came. Independent runs
// come in every order alike, whatever their law: given the rest, the next is a
// draw without replacement. So guessing it from the last few is a fair bet.
type order struct {
	ids []int32
}

// contexts are how many of the latest outcomes a guess looks for earlier on.
var contexts = [...]int{0, 1, 3, 8, 32}

// add takes an outcome's number, unless that is negative.
func (o *order) add(id int32) {
	if id < 0 || len(o.ids) == mostOrdered {
		return
	}
	if len(o.ids) == 1<<14 { // rather than copy a long list again and again
		o.ids = append(make([]int32, 0, mostOrdered), o.ids...)
	}
	o.ids = append(o.ids, id)
}

// check fails only if the runs are copies. Sorting them by anything related to
// their outcome loses the bets too, and nothing tells that from other dependence.
func (o *order) check(falseAlarm float64, strict bool) result.Check {
	counts := o.counts()
	if len(counts) == len(o.ids) {
		return skipped(checkOrder, "no two runs are alike")
	}
	check := bet.Judge(checkOrder, "share of runs", bet.Share(falseAlarm, o.lines(counts)))
	switch check.Urns = int64(len(o.ids)); {
	case check.Verdict != result.Fail:
	case byTurns(o.ids) || replayed(o.ids):
		check.Reason = "whole stretches of runs are copies, as when they share a seed"
	case strict && len(stretches(o.ids)) > len(counts):
		check.Verdict, check.Reason = result.Inconclusive, "earlier runs predict later ones; if they were sorted, give them in the order made"
	default:
		return skipped(checkOrder, "the rows seem sorted, so their order says nothing; if they are not, the runs depend on each other")
	}
	return check
}

// counts is the runs with each outcome.
func (o *order) counts() (counts []int32) {
	for _, id := range o.ids {
		for int(id) >= len(counts) {
			counts = append(counts, 0)
		}
		counts[id]++
	}
	return counts
}

func (o *order) lines(counts []int32) []bet.Line {
	lines := make([]bet.Line, len(contexts))
	var guessing sync.WaitGroup
	for i, context := range contexts {
		of := fmt.Sprintf("the share of runs that repeat what followed when the last %d came before", context)
		if context == 0 {
			of = "the share of runs that repeat the one before"
		}
		lines[i] = bet.On(nil, of)
		guessing.Go(func() { lines[i].Bet = o.guess(context, slices.Clone(counts)) })
	}
	guessing.Wait()
	return lines
}

// guess bets that an outcome follows its context as it did the last time. Past
// the first runs only a long repeat is worth the time, and one context in 64 finds it.
func (o *order) guess(context int, left []int32) *bet.Bet {
	type memory struct{ check, next int32 }
	ids, b := o.ids, new(bet.Bet)
	if context < slices.Max(contexts[:]) {
		ids = ids[:min(len(ids), mostRemembered)]
	}
	size := min(16, 5*context+5) // a short context has few values
	table := make([]memory, 1<<size)
	// The hash sheds an outcome by shifting it out, and with no context takes in none.
	hash, shift, gear := uint64(0), (63+context)/max(1, context), hashBase*uint64(min(1, context))
	for i, id := range ids {
		if i < mostRemembered || hash>>58 == 0 {
			mixed := (hash ^ hash>>32) * hashBase
			seen, check := &table[mixed>>(64-size)], int32(mixed>>8)|1
			if seen.check == check {
				b.Event(1, float64(left[seen.next])/float64(len(o.ids)-i), indicator(id == seen.next), 1)
			}
			*seen = memory{check, id}
		}
		left[id]--
		hash = hash<<uint(shift) + uint64(id+1)*gear
	}
	return b
}
