package outline

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/polya/checks/result"
)

// Significant digits: of gaps and bounds, and of the figures that a reader came for.
const (
	rough = 3
	fine  = 6

	// Shortest is as many as it takes to read the same number back.
	Shortest = -1
)

// Number writes x to some significant digits, so that nothing small rounds to
// zero. A whole number is written in full, and one that is not finite not at all.
func Number(x float64, digits int) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return ""
	case x == 0:
		return "0"
	case size < 1e15 && (x == math.Trunc(x) || digits > 0 && size >= math.Pow10(digits)-0.5):
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strings.Replace(strconv.FormatFloat(x, 'g', digits, 64), "e-0", "e-", 1)
}

// Apart writes the numbers with as many more digits as it takes for neighbours that differ to look different.
func Apart(digits int, xs ...float64) []string {
	texts := make([]string, len(xs))
	for i := 0; i < len(xs); i++ {
		texts[i] = Number(xs[i], digits)
		if i > 0 && texts[i] == texts[i-1] && xs[i] != xs[i-1] && digits < 17 {
			digits, i = digits+1, -1
		}
	}
	return texts
}

// roundedUp writes two digits of a bound or a reach, never claiming a finer one than there was.
func roundedUp(x float64) string {
	if unit := math.Pow(10, math.Floor(math.Log10(x))-1); unit > 0 {
		x = math.Ceil(x/unit-1e-9) * unit
	}
	return Number(x, 2)
}

// value reads an optional number. JSON cannot tell a missing one from one that is not finite, so neither does a report.
func value(x *result.Float) float64 {
	if x == nil || math.IsInf(float64(*x), 0) {
		return math.NaN()
	}
	return float64(*x)
}

func optional(x *result.Float, digits int) string { return Number(value(x), digits) }

func interval(ends result.Interval) string {
	return between(Apart(fine, float64(ends[0]), float64(ends[1])))
}

func between(ends []string) string { return join(" to ", slices.Compact(ends)...) }

// unlessZero writes a count, or nothing for none.
func unlessZero[N int | int64](n N) string { return when(n > 0, result.Grouped(n)) }
