package judge

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"example.com/polya/checks/internal/bet"
	"example.com/polya/checks/internal/walk"
	"example.com/polya/checks/result"
)

const (
	checkOrder = "independence order"

	mostRemembered = 1 << 16 // runs whose draws every later run is compared with
	mostOrdered    = 1 << 21 // final values whose order is kept
)

// Repeats look for a run that copies another, though its draws are too
// improbable to come twice. Two given runs share a sequence of probability under
// 2^-b with probability under 2^-b, and the union bound does the rest, in any order of rows.
type repeats struct {
	slots *[2 * mostRemembered]slot // an open-addressed index of known
	known []original
	runs  int64

	bits     float64 // of the most improbable sequence that came twice
	row, was int
}

// A slot has enough of a key that a miss seldom needs the rest. A tag of 0 is empty.
type slot struct{ tag, id uint16 }

type original struct {
	key [2]uint64
	row int
}

// add returns a number for the run's sequence, or -1 once it remembers no more.
func (r *repeats) add(end *walk.End, row int) int32 {
	if r.runs++; r.slots == nil {
		r.slots = new([2 * mostRemembered]slot)
	}
	bits, full := min(end.Surprise, walk.KeySurprise)*math.Log2E, r.runs > mostRemembered
	if full && bits <= r.bits {
		return -1
	}
	at, tag := end.Key[0], uint16(end.Key[1])|1
	s := &r.slots[at%uint64(len(r.slots))]
	for s.tag != 0 && (s.tag != tag || r.known[s.id].key != end.Key) {
		at++
		s = &r.slots[at%uint64(len(r.slots))]
	}
	if s.tag != 0 && bits > r.bits {
		r.bits, r.row, r.was = bits, row, r.known[s.id].row
	}
	switch {
	case full:
		return -1
	case s.tag == 0:
		*s, r.known = slot{tag, uint16(len(r.known))}, append(r.known, original{end.Key, row})
	}
	return int32(s.id)
}

func (r *repeats) check(falseAlarm float64) result.Check {
	const name = "independence repeats"
	if r.runs < 2 {
		return skipped(name, "there is one run")
	}
	limit := math.Log2(float64(r.runs)*float64(r.runs-1)/2) - math.Log2(falseAlarm)
	check := result.Check{
		Name: name, Verdict: result.Pass, Basis: result.Sampled, Unit: "bits repeated", FalseAlarm: falseAlarm,
		Gap: result.Some(r.bits), Limit: result.Some(limit), Detects: result.Some(limit),
	}
	if r.bits > limit {
		check.Verdict, check.Reason = result.Fail, "runs that share a seed repeat like this"
		check.Witness = &result.Witness{
			Row: r.row, Of: fmt.Sprintf("the probability of the draws that it shares with row %d", r.was),
			Observed: fmt.Sprintf("2^-%.0f or less", math.Floor(r.bits)), Expected: fmt.Sprintf("over 2^-%.0f", math.Ceil(limit)),
		}
	}
	return check
}

// An order is the outcomes of the runs, numbered, as they came. Independent runs
// come in every order alike, whatever their law: given the rest, the next is a
// draw without replacement. So guessing it from the last few is a fair bet.
type order struct {
	ids        []int32
	last       float64
	rose, fell bool
}

// contexts are how many of the latest outcomes a guess looks for earlier on.
var contexts = [...]int{0, 1, 3, 8, 32}

// add takes an outcome's number, and a value by which the rows may have been sorted.
func (o *order) add(id int32, value float64) {
	if id < 0 || len(o.ids) == mostOrdered {
		return
	}
	if len(o.ids) > 0 && (!o.rose || !o.fell) {
		o.rose, o.fell = o.rose || value > o.last, o.fell || value < o.last
	}
	if len(o.ids) == cap(o.ids) { // append grows a long slice too timidly
		o.ids = slices.Grow(o.ids, 3*len(o.ids))
	}
	o.ids, o.last = append(o.ids, id), value
}

func (o *order) check(falseAlarm float64) result.Check {
	var counts []int32
	stretches := 0
	for i, id := range o.ids {
		for int(id) >= len(counts) {
			counts = append(counts, 0)
		}
		counts[id]++
		if i == 0 || id != o.ids[i-1] {
			stretches++
		}
	}
	switch {
	case len(counts) == len(o.ids):
		return skipped(checkOrder, "no two runs are alike")
	case len(counts) == stretches || o.rose != o.fell:
		return skipped(checkOrder, "the rows are sorted, so their order says nothing")
	}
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
	check := bet.Judge(checkOrder, "share of runs", bet.Share(falseAlarm, lines))
	if check.Urns = int64(len(o.ids)); check.Verdict == result.Fail {
		check.Reason = "runs that share a seed do this; if the rows were only rearranged, shuffle them"
	}
	return check
}

// guess bets that an outcome follows its context as it did the last time. Past
// the first runs only a long repeat is worth the time, and one context in 64 finds it.
func (o *order) guess(context int, left []int32) *bet.Bet {
	const base, size = 0x9e3779b97f4a7c15, 16
	type memory struct{ check, next int32 }
	ids, table, b := o.ids, new([1 << size]memory), new(bet.Bet)
	if context < slices.Max(contexts[:]) {
		ids = ids[:min(len(ids), mostRemembered)]
	}
	hash, leaving := uint64(0), uint64(1)
	for range context {
		leaving *= base
	}
	for i, id := range ids {
		if mixed := (hash ^ hash>>32) * base; i < mostRemembered || mixed>>40&63 == 0 {
			seen, check := &table[mixed>>(64-size)], int32(mixed>>8)|1
			if seen.check == check {
				b.Event(1, float64(left[seen.next])/float64(len(o.ids)-i), indicator(id == seen.next), 1)
			}
			*seen = memory{check, id}
		}
		left[id]--
		if hash = hash*base + uint64(id); i >= context {
			hash -= leaving * uint64(ids[i-context])
		}
	}
	return b
}
