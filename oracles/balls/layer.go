package balls

import "slices"

// A layer is some states at one draw, and the ways out of them.
type layer struct {
	census
	firsts []int // how often the first draw came up, on one path to each state

	// By state, then by way.
	sums       [][maxWays]float64
	thresholds [][maxWays]uint16
	next       [][maxWays]int32
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (l *layer) size() int { return len(l.firsts) }

// reach returns the place of a state, which it adds if it is new.
func (l *layer) reach(row []float64, firsts int) int32 {
	place := l.add(row, 0)
	if place == l.size() {
		l.firsts = append(l.firsts, firsts)
	}
	return int32(place)
}

// expand finds the ways out of the states that hold urns, or of all if urns
// is nil, and so makes the next layer. A halted state leads only to itself.
// It reports whether any state has not halted.
func (l *layer) expand(b *batch, urns []int64, to *layer) (moving bool, err error) {
	l.sums, l.thresholds, l.next = resized(l.sums, l.size()), resized(l.thresholds, l.size()), resized(l.next, l.size())
	to.empty()
	to.firsts = to.firsts[:0]
	b.halt = func(urn int) {
		place := b.labels[urn]
		same := to.reach(l.row(place), 0)
		for way := range maxWays {
			l.sums[place][way], l.thresholds[place][way], l.next[place][way] = 1, threshold(1), same
		}
	}
	for place := 0; place < l.size() && err == nil; {
		for b.live = 0; place < l.size() && b.live < batchWidth; place++ {
			if urns == nil || urns[place] > 0 {
				b.push(place, l.row(place))
			}
		}
		err = b.weigh()
		for way := 0; way < len(b.weights) && err == nil; way++ {
			err = l.follow(b, way, to)
		}
		moving = moving || b.live > 0
	}
	return moving, err
}

// follow finds where one way leads from each state in the batch. Where it has no
// weight, a neighbour that has some stands in, so that its additions cannot fail.
func (l *layer) follow(b *batch, way int, to *layer) error {
	totals := b.totals()
	for urn, total := range totals {
		if b.points[urn] = 0; way > 0 {
			b.points[urn] = min(b.sums[way-1][urn], justUnder(total))
		}
	}
	b.pick()
	if err := b.add(); err != nil {
		return err
	}
	for urn, total := range totals {
		place, sum := b.labels[urn], b.sums[way][urn]
		next := to.reach(b.row(b.next, urn), l.firsts[place]+bit(b.picks[urn] == 0))
		l.sums[place][way], l.thresholds[place][way] = sum, threshold(sum/total)
		l.next[place][way], l.next[place][maxWays-1] = next, next // three ways have a fourth that is never taken
	}
	return nil
}
