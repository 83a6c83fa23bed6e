package audit

import (
	"cmp"
	"math"
	"slices"

	"example.com/polya/rules/number"
)

// A scan searches the points 0 to last for those at which a claim fits. It tries
// every stride-th point, then splits each gap that holds an edge or a near miss,
// so it assumes nothing about the shape except between neighbouring tries.
type scan struct {
	last, stride int
	// dense is how many points, from 0, are all tried.
	dense int
	// continuous means that there are values between the points.
	continuous bool
	// try makes an attempt at each of the ascending points.
	try func(points []int) ([]attempt, error)
}

type attempt struct {
	point int
	miss  float64       // 0 if the claim fits, or else how far the truth is past fitting, with its sign
	value number.Number // the truth, which only guides the search
}

// run returns the stretches that fit, in ascending order.
func (s scan) run() ([][2]int, error) {
	var points []int
	for point := 0; point < s.last; point++ {
		points = append(points, point)
		if point >= s.dense {
			point += s.stride - 1
		}
	}
	points = append(points, s.last)

	var tried []attempt
	most := s.dense + 4*(s.last/s.stride+1) + 100 // so that a saw-toothed figure cannot have every point tried
	for round := 1; len(points) > 0; round++ {
		if len(tried)+len(points) > most {
			return nil, undecided("the figure rises and falls too often to search this range; narrow it")
		}
		attempts, err := s.try(points)
		if err != nil {
			return nil, err
		}
		tried = append(tried, attempts...)
		slices.SortFunc(tried, func(a, b attempt) int { return a.point - b.point })
		points = s.refinements(tried, round%4 != 0) // halving now and then keeps poor guesses from creeping
	}
	return s.stretches(tried), nil
}

func (s scan) refinements(tried []attempt, guess bool) []int {
	var points []int
	for i := 1; i < len(tried); i++ {
		a, b := tried[i-1], tried[i]
		edge := cmp.Compare(a.miss, 0) != cmp.Compare(b.miss, 0)
		if b.point-a.point > 1 && (edge || s.dips(tried, i-1) || s.dips(tried, i)) {
			points = append(points, split(a, b, guess))
		}
	}
	return points
}

// split returns a point between two: the middle, or as a guess where only one
// fits, where a straight line between them stops fitting.
func split(a, b attempt, guess bool) int {
	from, to := a.value.Float64(), b.value.Float64()
	edge := from - a.miss
	if a.miss == 0 {
		edge = to - b.miss
	}
	along := (edge - from) / (to - from)
	if !guess || (a.miss == 0) == (b.miss == 0) || !(0 <= along && along <= 1) {
		along = 0.5
	}
	return min(max(a.point+int(math.Round(along*float64(b.point-a.point))), a.point+1), b.point-1)
}

// dips reports whether the truth comes nearest to the figure at i, as it does
// beside a peak that may reach it. At an end of the range, one neighbour decides.
// Over whole numbers, a dip that is shallow beside the miss is only the tooth of a saw.
func (s scan) dips(tried []attempt, i int) bool {
	at, before, after := tried[i], tried[max(i-1, 0)], tried[min(i+1, len(tried)-1)]
	if at.miss == 0 || !s.continuous && max(before.miss/at.miss, after.miss/at.miss) < 1.1 {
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

// stretches rounds a continuous scan's edges outwards, so that they hold all that fits.
func (s scan) stretches(tried []attempt) [][2]int {
	var found [][2]int
	add := func(low, high int) {
		if n := len(found); n > 0 && found[n-1][1] >= low {
			found[n-1][1] = high
			return
		}
		found = append(found, [2]int{low, high})
	}
	for i, b := range tried {
		if i > 0 {
			a := tried[i-1]
			both, either := a.miss == 0 && b.miss == 0, a.miss == 0 || b.miss == 0
			if both || s.continuous && (either || crosses(tried, i)) {
				add(a.point, b.point)
			}
		}
		if b.miss == 0 {
			add(b.point, b.point)
		}
	}
	return found
}

// crosses reports whether the value passes through the figure between i-1 and i.
// If it is far steeper there than on either side, it jumps over instead.
func crosses(tried []attempt, i int) bool {
	slope := func(i int) float64 {
		if i < 1 || i >= len(tried) {
			return 0
		}
		return math.Abs(tried[i].miss-tried[i-1].miss) / float64(tried[i].point-tried[i-1].point)
	}
	return (tried[i-1].miss < 0) != (tried[i].miss < 0) && slope(i) <= 4*max(slope(i-1), slope(i+1))
}
