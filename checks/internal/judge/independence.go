package judge

import (
	"fmt"
	"math"
	"math/bits"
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
	slots []int32 // an open-addressed index of known, from 1
	known []original
	runs  int64

	bits     float64 // of the most improbable sequence that came twice
	row, was int
}

type original struct {
	key [2]uint64
	row int
}

// add returns a number for the run's sequence, or -1 once it remembers no more.
func (r *repeats) add(end *walk.End, row int) int32 {
	if r.slots == nil {
		r.slots = make([]int32, 4*mostRemembered)
	}
	r.runs++
	slot := end.Key[0] % (4 * mostRemembered)
	for r.slots[slot] != 0 && r.known[r.slots[slot]-1].key != end.Key {
		slot = (slot + 1) % (4 * mostRemembered)
	}
	switch id := r.slots[slot]; {
	case id != 0:
		if bits := min(end.Surprise, walk.KeySurprise) / math.Ln2; bits > r.bits {
			r.bits, r.row, r.was = bits, row, r.known[id-1].row
		}
	case r.runs <= mostRemembered:
		r.known = append(r.known, original{end.Key, row})
		r.slots[slot] = int32(len(r.known))
	}
	if r.runs > mostRemembered {
		return -1
	}
	return r.slots[slot] - 1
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
	if len(o.ids) > 0 {
		o.rose, o.fell = o.rose || value > o.last, o.fell || value < o.last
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

// guess bets that an outcome follows its context as it did the last time.
func (o *order) guess(context int, left []int32) *bet.Bet {
	const base = 0x9e3779b97f4a7c15
	type memory struct{ check, next int32 }
	size := min(bits.Len(uint(len(o.ids))), 17)
	table := make([]memory, 1<<size)
	hash, leaving := uint64(0), uint64(1)
	for range context {
		leaving *= base
	}
	b := new(bet.Bet)
	for i, id := range o.ids {
		mixed := (hash ^ hash>>32) * base
		seen, check := &table[mixed>>(64-size)], int32(mixed>>8)|1
		if seen.check == check {
			b.Event(1, float64(left[seen.next])/float64(len(o.ids)-i), indicator(id == seen.next), 1)
		}
		*seen = memory{check, id}
		left[id]--
		if hash = hash*base + uint64(id); i >= context {
			hash -= leaving * uint64(o.ids[i-context])
		}
	}
	return b
}
