package judge

import (
	"fmt"
	"math"

	"example.com/polya/checks/internal/walk"
	"example.com/polya/checks/result"
)

// mostRemembered is the runs that every later one is compared with.
const mostRemembered = 1 << 16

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
	if limit >= walk.KeySurprise*math.Log2E {
		return skipped(name, "runs are compared over too few draws for so small a budget")
	}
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
