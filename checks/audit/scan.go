package audit

import (
	"cmp"
	"math"
	"slices"

	"example.com/polya/rules/number"
)

// A dip is steep if a neighbour misses by this many times as much.
const steep = 1.1

// A scan searches the points 0 to last for those at which a claim fits. It tries
// every stride-th point, then splits each gap that holds an edge, a crossing or a
// near miss. Only a point that was tried counts as a fit.
type scan struct {
	last, stride int
	// dense is how many points, from 0, are all tried.
	dense int
	// fine is how closely the edge of a fit is placed. It is 1 if the points are whole
	// values. Otherwise it is a power of 100, and closer points serve only to find a narrow fit.
	fine int
	// try makes an attempt at each of the ascending points.
	try func(points []int) ([]attempt, error)
}

// An attempt is how a claim fares at one point. A miss is how far the truth is
// above all that a figure allows, or below if negative. It is 0 if the figure fits.
type attempt struct {
	point  int
	misses []float64     // of each figure
	miss   float64       // the worst of them
	value  number.Number // the truth for that figure, which only guides the search
}

func (a attempt) fits() bool { return a.miss == 0 }

func (s scan) continuous() bool { return s.fine > 1 }

// run returns its attempts in ascending order. It is not finished if it gave up
// with gaps still to split, as it must on a figure with endless teeth.
func (s scan) run() (tried []attempt, finished bool, err error) {
	var points []int
	for point := 0; point < s.last; point++ {
		points = append(points, point)
		if point >= s.dense {
			point += s.stride - 1
		}
	}
	points = append(points, s.last)

	most := s.dense + 4*(s.last/s.stride+1) + 200
	for round := 1; len(points) > 0 && len(tried)+len(points) <= most; round++ {
		attempts, err := s.try(points)
		if err != nil {
			return nil, false, err
		}
		tried = append(tried, attempts...)
		slices.SortFunc(tried, func(a, b attempt) int { return a.point - b.point })
		points = s.refinements(tried, round%4 != 0) // halving now and then keeps poor guesses from creeping
	}
	return tried, len(points) == 0, nil
}

// refinements has a new point in each gap that is worth splitting.
func (s scan) refinements(tried []attempt, guessing bool) []int {
	var points []int
	for i := 1; i < len(tried); i++ {
		a, b := tried[i-1], tried[i]
		gap, along := b.point-a.point, 0.5
		switch {
		case gap == 1, a.fits() && b.fits(), (a.fits() || b.fits()) && gap <= s.fine:
		case straddle(a, b):
			if guessing {
				along = guess(a, b)
			}
			fallthrough
		case s.dips(tried, i-1, gap), s.dips(tried, i, gap):
			points = append(points, s.between(a.point, b.point, along))
		}
	}
	return points
}

// straddle reports whether every figure fits at a or b, or is crossed between them.
func straddle(a, b attempt) bool {
	for i := range min(len(a.misses), len(b.misses)) {
		if cmp.Compare(a.misses[i], 0)*cmp.Compare(b.misses[i], 0) > 0 {
			return false
		}
	}
	return true
}

// guess is how far along from a to b a straight line stops fitting or, if neither fits, fits best.
func guess(a, b attempt) float64 {
	from, to := a.value.Float64(), b.value.Float64()
	nearA, nearB := from-a.miss, to-b.miss // the nearest values that would fit
	target := (nearA + nearB) / 2
	if a.fits() {
		target = nearB
	} else if b.fits() {
		target = nearA
	}
	if along := (target - from) / (to - from); 0 <= along && along <= 1 {
		return along
	}
	return 0.5
}

// between returns a round point about so far along between two that are not neighbours.
func (s scan) between(low, high int, along float64) int {
	grain := s.fine
	for grain >= high-low {
		grain /= 100
	}
	point := low + int(along*float64(high-low))
	return min(max((point+grain/2)/grain, low/grain+1), (high-1)/grain) * grain
}

// dips reports whether the truth comes nearest to the figure at i, as it does
// beside a peak that may reach it. At an end of the range, one neighbour decides.
// Over whole numbers, or across a fine gap, a dip that is shallow beside the miss will not reach it.
func (s scan) dips(tried []attempt, i, gap int) bool {
	at, before, after := tried[i], tried[max(i-1, 0)], tried[min(i+1, len(tried)-1)]
	shallow := max(before.miss/at.miss, after.miss/at.miss) < steep
	if at.fits() || shallow && (!s.continuous() || gap <= s.fine) {
		return false
	}
	left, right := at.nearer(before), at.nearer(after)
	return min(left, right) >= 0 && left+right > 0
}

// nearer is positive if a misses by less than b, on the same side. Far out on a
// narrow peak's flanks the misses are equal to all their digits, but the values still differ.
func (a attempt) nearer(b attempt) int {
	if ratio := b.miss / a.miss; !(math.Abs(ratio-1) <= 1e-9) {
		return cmp.Compare(ratio, 1)
	}
	return b.value.Cmp(a.value) * cmp.Compare(a.miss, 0)
}

// stretches returns the runs of points that fit, in ascending order. A continuous
// scan's reach to the next points tried, so that they hold all that fits between.
func (s scan) stretches(tried []attempt) (found [][2]int) {
	for i, at := range tried {
		if !at.fits() {
			continue
		}
		before, after := tried[max(i-1, 0)], tried[min(i+1, len(tried)-1)]
		stretch := [2]int{at.point, at.point}
		if s.continuous() {
			stretch = [2]int{before.point, after.point}
		}
		if n := len(found); n > 0 && found[n-1][1] >= before.point {
			found[n-1][1] = stretch[1]
		} else {
			found = append(found, stretch)
		}
	}
	return found
}

// leap returns the first point after which a continuous scan's value crosses the
// figure with no fit found. It jumps there, or is too steep to follow.
func (s scan) leap(tried []attempt) (point int, found bool) {
	for i := 1; i < len(tried) && s.continuous(); i++ {
		if a, b := tried[i-1], tried[i]; !a.fits() && !b.fits() && straddle(a, b) {
			return a.point, true
		}
	}
	return 0, false
}

// touch returns the first point to which a continuous scan followed a dip that was still
// deepening from both sides. The value may reach the figure between there and the next point.
func (s scan) touch(tried []attempt) (point int, found bool) {
	for i := 2; i < len(tried)-2 && s.continuous(); i++ {
		if at := tried[i]; s.dips(tried, i, 1) && min(tried[i-2].miss/at.miss, tried[i+2].miss/at.miss) >= steep {
			return at.point, true
		}
	}
	return 0, false
}

// side is 0 if a point fits. Otherwise it is 1 or -1, as the nearest known fit is above or below.
// It tries the point unless it lies between two that fit.
func (s scan) side(tried []attempt, point int) (int, error) {
	next, known := slices.BinarySearchFunc(tried, point, func(a attempt, point int) int { return a.point - point })
	if tried[next].fits() && (known || tried[next-1].fits()) {
		return 0, nil
	}
	attempts, err := s.try([]int{point})
	if err != nil || attempts[0].fits() {
		return 0, err
	}
	fits := slices.DeleteFunc(slices.Clone(tried), func(a attempt) bool { return !a.fits() })
	distance := func(a attempt) int { return max(a.point-point, point-a.point) }
	nearest := slices.MinFunc(fits, func(a, b attempt) int { return distance(a) - distance(b) })
	return cmp.Compare(nearest.point, point), nil
}
