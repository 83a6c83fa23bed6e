package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"example.com/polya/checks/result"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
)

// scanEffort is the share of the chain's budget that each pass of a scan may take.
const scanEffort = 0.1

// A search is a scan over the values of an unknown.
type search struct {
	scan
	unknown *rules.Range
	spacing number.Number // of its points
	// read returns the claim's readings at each of the ascending points.
	read func(points []int) ([][]reading, error)

	best      comparison // of all that were tried
	bestPoint int
}

// wholeSearch is over the whole numbers of a range, of which it tries about so many at first.
func wholeSearch(unknown *rules.Range, tries int) *search {
	last := int(unknown.High.Sub(unknown.Low).Float64())
	return &search{scan: scan{last: last, stride: last/(tries+1) + 1, fine: 1}, unknown: unknown, spacing: number.Int(1)}
}

// at is the unknown's value at a point.
func (s *search) at(point int) number.Number {
	if value := s.unknown.Low.Add(s.length(point)); value.Cmp(s.unknown.High) < 0 {
		return value
	}
	return s.unknown.High
}

// nearest is the point closest to a value.
func (s *search) nearest(value float64) int {
	point := math.Round((value - s.unknown.Low.Float64()) / s.spacing.Float64())
	return min(max(int(point), 0), s.last)
}

func (s *search) length(points int) number.Number { return s.spacing.Mul(number.Int(int64(points))) }

func (c *claim) unknownHorizon() bool { return c.unknown != nil && c.unknown.Param == "draws" }

// infer finds the values of the unknown at which the claim holds, and shows the one that fits best.
func (a *auditor) infer(ctx context.Context, c *claim) (judgement, error) {
	plan := a.parameterSearch
	if c.unknownHorizon() {
		plan = a.horizonSearch
	}
	s, err := plan(ctx, c)
	if err != nil {
		return judgement{}, err
	}
	if s.continuous() {
		c = c.withFigures(figure.toNineDigits)
	}
	s.try = func(points []int) ([]attempt, error) {
		attempts, err := s.attempts(c.printed, points)
		return attempts, cmp.Or(err, ctx.Err())
	}
	tried, finished, err := s.run()
	stretches := s.stretches(tried)
	if len(stretches) > 0 && s.best.strain() > 2 && stretches[0][1]-stretches[0][0] > 1 {
		// Only the edges were tried, and the middle is a fairer showing.
		_, err = s.try([]int{s.between(stretches[0][0], stretches[0][1], 0.5)})
	}
	if err != nil {
		return judgement{}, err
	}
	if len(stretches) == 0 && s.best.truncated { // a last resort, as it would widen every other range
		j, err := a.infer(ctx, c.withFigures(figure.cutOff))
		j.note(onlyTruncated)
		return j, err
	}
	j := s.judgement(stretches, s.doubt(tried, finished))
	if s.continuous() {
		j.side = func(value float64) (int, error) { return s.side(tried, s.nearest(value)) }
	}
	return j, nil
}

// attempts holds the figures to their readings at each point, and keeps the best.
func (s *search) attempts(figures []figure, points []int) ([]attempt, error) {
	readings, err := s.read(points)
	if err != nil {
		return nil, err
	}
	attempts := make([]attempt, len(points))
	for i, point := range points {
		all, worst, err := compareAll(figures, readings[i])
		if err != nil {
			return nil, fmt.Errorf("at %s: %w", s.describe(point), err)
		}
		attempts[i] = attempt{point: point, miss: worst.miss, value: worst.value}
		for _, each := range all {
			attempts[i].misses = append(attempts[i].misses, each.miss)
		}
		if s.best.ruling == "" || worst.order(s.best) < 0 {
			s.best, s.bestPoint = worst, point
		}
	}
	return attempts, nil
}

func (s *search) describe(point int) string { return s.unknown.Param + " = " + s.at(point).Decimal() }

// doubt gives a reason to think that a value which was not tried may fit, if there is one.
func (s *search) doubt(tried []attempt, finished bool) string {
	leap, leaps := s.leap(tried)
	touch, touches := s.touch(tried)
	switch {
	case !finished:
		return "the value rises and falls too often to search the whole range; narrow it"
	case leaps:
		return fmt.Sprintf("the value passes the figure at about %s = %s, in a jump or too steeply to follow",
			s.unknown.Param, result.Short(s.at(leap).Float64()))
	case touches:
		return fmt.Sprintf("the value may just touch the figure at about %s = %s", s.unknown.Param, result.Short(s.at(touch).Float64()))
	case !s.continuous() && s.stride > 1: // a figure may leap about from one whole value to the next
		return "narrow the range to try every value"
	}
	return ""
}

func (s *search) judgement(stretches [][2]int, doubt string) judgement {
	if s.best.ruling == result.Confirmed { // but only for a value that was inferred
		s.best.ruling = result.Consistent
	}
	j, name := s.best.judgement(), s.unknown.Param
	for _, stretch := range stretches {
		j.fits = append(j.fits, *result.Between(s.at(stretch[0]).Float64(), s.at(stretch[1]).Float64()))
	}
	span := fmt.Sprintf("%s from %s to %s", name, s.unknown.Low.Decimal(), s.unknown.High.Decimal())
	switch j.doubtful = doubt != ""; {
	case len(stretches) > 0:
		j.Inferred = map[string]result.Interval{name: hull(j.fits)}
	case j.doubtful:
		j.Verdict, j.Witness = result.Open, nil
		j.note("no %s that was tried fits", span)
	case s.continuous():
		j.note("no %s that was tried fits, nor does the value cross the figure between them; a peak narrower than a step could be missed", span)
	default:
		j.note("no %s fits", span)
	}
	j.note("shown at %s, the nearest that was tried", s.describe(s.bestPoint))
	if len(stretches) > 1 {
		j.note("what fits is %d separate stretches", len(stretches))
	}
	if len(stretches) > 0 && (stretches[0][0] == 0 || stretches[len(stretches)-1][1] == s.last) {
		j.note("it reaches an end of the range, and may go on past it")
	}
	j.note("%s", s.resolution())
	if j.doubtful {
		j.note("%s", doubt)
	}
	return j
}

func (s *search) resolution() string {
	if s.stride == 1 {
		return "every whole value was tried"
	}
	steps := fmt.Sprintf("scanned in steps of %s, and of %s at the edges", s.length(s.stride).Decimal(), s.length(s.fine).Decimal())
	if s.dense > 0 {
		return fmt.Sprintf("every horizon up to %s was tried; %s", s.at(s.dense-1).Decimal(), steps)
	}
	return steps
}

func hull(stretches []result.Interval) result.Interval {
	return result.Interval{stretches[0][0], stretches[len(stretches)-1][1]}
}
