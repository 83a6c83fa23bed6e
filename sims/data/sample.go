package data

import (
	"math"
	"slices"
	"strings"
)

// The questions here are asked of the sample. A cell that is not what a
// question expects is passed over, for the reader to refuse with its row.

// columns lists them all.
func (t *table) columns() []int {
	columns := make([]int, t.width)
	for i := range columns {
		columns[i] = i
	}
	return columns
}

// every reports whether all of a column's cells pass a test.
func (t *table) every(column int, test func(cell string) bool) bool {
	return all(t.sample, func(r *row) bool { return test(r.cell(column)) })
}

func (t *table) numbers(column int) (numbers []float64) {
	for _, r := range t.sample {
		if x, ok := t.parseCount(r.at(column), true); ok {
			numbers = append(numbers, x)
		}
	}
	return numbers
}

func (t *table) whole(column int) bool {
	numbers := t.numbers(column)
	return numbers != nil && all(numbers, isCount)
}

// ascending reports whether each of a column's numbers is above the last.
func (t *table) ascending(column int) bool {
	numbers := t.numbers(column)
	return numbers != nil && slices.IsSorted(numbers) && len(slices.Compact(numbers)) == len(numbers)
}

// consecutive reports whether a column counts up from 0 or 1.
func (t *table) consecutive(column int) bool {
	numbers := t.numbers(column)
	for i, x := range numbers {
		if x != numbers[0]+float64(i) {
			return false
		}
	}
	return numbers != nil && (numbers[0] == 0 || numbers[0] == 1)
}

// repeated returns the first row whose cell an earlier one of its stratum had, or nil.
func (t *table) repeated(column int) *row {
	seen := map[key]bool{}
	for _, r := range t.sample {
		if seen[t.keyOf(r, column)] {
			return r
		}
		seen[t.keyOf(r, column)] = true
	}
	return nil
}

func (t *table) repeats(column int) bool { return column != none && t.repeated(column) != nil }

// A key is a cell within its stratum.
type key struct{ stratum, cell string }

func (t *table) keyOf(r *row, column int) key {
	return key{strings.ToLower(r.cell(t.by)), r.cell(column)}
}

// commonSum reports whether nearly all rows add up to one total. The rest are for the checks to fail.
func (t *table) commonSum(s *span) (float64, bool) {
	sum, rows := commonest(t.sample, func(r *row) (sum float64) {
		for _, e := range s.entries(r) {
			if x, ok := parseNumber(e.text, t.decimalCommas); ok {
				sum += x
			}
		}
		return math.Round(sum*1e6) / 1e6
	})
	return sum, 10*rows > 9*len(t.sample)
}

// commonest returns the value that most rows give, and how many give it. A tie goes to the later rows.
func commonest[T comparable](rows []*row, of func(*row) T) (common T, most int) {
	counts := map[T]int{}
	for _, r := range rows {
		value := of(r)
		if counts[value]++; counts[value] >= most {
			common, most = value, counts[value]
		}
	}
	return common, most
}

func where[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}
