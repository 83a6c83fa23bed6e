package outline

import (
	"cmp"
	"math"
	"slices"

	"example.com/polya/checks/result"
)

const (
	mostUnbinned = 32   // values that still get a line each
	binCount     = 21   // at most, apart from the two tails; odd
	tailMass     = 1e-4 // what each tail may hold, so that the bins are spent where the mass is

	longestBeside = 40 // characters of a fraction that leave room for a bar; longer ones go under their rows
)

// A bin is the values [from, to) of a distribution, and the width that they cover.
type bin struct {
	from, to int
	width    float64
}

// Distribution is the histogram of a law or a sample. It lists every value if
// they are few, if they have fractions, or if asked to.
func Distribution(r *result.Result, everyValue bool) Section {
	d := r.Distribution
	if d == nil {
		return Section{}
	}
	s := Section{
		Title:   d.Of + " after " + count(d.Draws, "draw") + " of " + d.Rule,
		Lines:   distributionLines(d),
		Columns: []Column{{"value", Decimals}, {"probability", Decimals}, {"urns", Whole}, {"exactly", Words}},
	}
	mass := d.P
	if d.Counts != nil {
		s.Columns[1].Name, mass = "frequency", frequencies(d)
	}
	var bins []bin
	if everyValue || len(d.Exact)+len(d.ExactValues) > 0 || len(d.Values) <= mostUnbinned {
		for i := range d.Values {
			bins = append(bins, bin{i, i + 1, 1})
		}
	} else {
		bins = equalBins(d.Values, mass)
		s.Lines = append(s.Lines, count(len(d.Values), "value")+" in bins, with bars for the mass per unit of width; --verbose lists each")
	}
	s.Rows = binRows(d, mass, bins)
	return s.pruned()
}

func distributionLines(d *result.Distribution) []string {
	method := "summed by the chain in fractions"
	switch {
	case d.Counts != nil:
		method = count(d.Urns, "urn") + " simulated by " + d.Oracle
	case len(d.Exact) == 0 && d.ErrorBound != nil:
		method = "summed by the chain in floats" + around(", each probability within ", roundedUp(value(d.ErrorBound)), "")
	}
	mean := cmp.Or(optional(&d.Mean, fine), "undefined")
	return present(
		method,
		"mean "+join(" = ", when(d.ExactMean != mean, d.ExactMean), mean)+", sd "+cmp.Or(optional(&d.SD, fine), "undefined"),
		around("mass not yet halted: ", optional(d.Unhalted, fine), ""),
		when(value(d.Undefined) > 0, "mass that halted where the measure has no value: "+optional(d.Undefined, fine)))
}

func frequencies(d *result.Distribution) []float64 {
	mass := make([]float64, len(d.Counts))
	for i, n := range d.Counts {
		mass[i] = float64(n) / float64(d.Urns)
	}
	return mass
}

// equalBins cuts the bulk of a distribution into bins of a whole number of the
// least step between values. Where the steps do not share out equally, an odd
// number of bins differ by one step, so that a symmetric law stays symmetric.
func equalBins(values, mass []float64) []bin {
	first, last := bulk(mass)
	if last-first < binCount {
		return tailedBins(first, last, len(values))
	}
	step := math.Inf(1)
	for i := max(first, 1); i <= min(last+1, len(values)-1); i++ {
		step = min(step, values[i]-values[i-1])
	}
	step = max(step, (values[last]/2-values[first]/2)*0x1p-40) // so that steps can be counted in floats
	steps := func(i int) float64 { return math.Round(values[i]/step - values[first]/step) }
	span, n := steps(last)+1, binCount
	if each := math.Ceil(span / binCount); each >= 1 && each < math.Inf(1) {
		if n = int(math.Ceil(span / each)); math.Mod(span, each) != 0 {
			n |= 1
		}
	}
	edge := func(k int) float64 { return math.Round(span * float64(k) / float64(n)) }

	var bins []bin
	if first > 0 {
		bins = append(bins, bin{0, first, max(edge(1), -steps(0))})
	}
	for from, k := first, 1; from <= last; k++ {
		to := from
		for to <= last && (steps(to) < edge(k) || k == n) {
			to++
		}
		bins = append(bins, bin{from, to, edge(k) - edge(k-1)})
		from = to
	}
	if last < len(values)-1 {
		bins = append(bins, bin{last + 1, len(values), max(edge(1), steps(len(values)-1)-steps(last))})
	}
	return bins
}

// tailedBins gives each value from first to last a bin of its own, and one to each tail.
func tailedBins(first, last, values int) []bin {
	bins := []bin{{0, first, float64(first)}}
	for i := first; i <= last; i++ {
		bins = append(bins, bin{i, i + 1, 1})
	}
	bins = append(bins, bin{last + 1, values, float64(values - last - 1)})
	return slices.DeleteFunc(bins, func(b bin) bool { return b.from == b.to })
}

// bulk gives the first and last values that are in neither tail.
func bulk(mass []float64) (first, last int) {
	allowed := tailMass * sum(mass)
	last = len(mass) - 1
	for tail := mass[first]; tail < allowed && first < last; tail += mass[first] {
		first++
	}
	for tail := mass[last]; tail < allowed && first < last; tail += mass[last] {
		last--
	}
	return first, last
}

func binRows(d *result.Distribution, mass []float64, bins []bin) []Row {
	var ends []float64
	heights := []float64{math.SmallestNonzeroFloat64}
	for _, b := range bins {
		if b.to > b.from {
			ends = append(ends, d.Values[b.from], d.Values[b.to-1])
		}
		heights = append(heights, sum(mass[b.from:b.to])/b.width)
	}
	labels, tallest := Apart(4, ends...), slices.Max(heights)

	long := slices.ContainsFunc(d.Exact, func(fraction string) bool { return len(fraction) > longestBeside })
	rows := make([]Row, len(bins))
	for i, b := range bins {
		cells := []string{"…", Number(sum(mass[b.from:b.to]), fine), "", ""}
		if b.to > b.from {
			cells[0], labels = between(labels[:2]), labels[2:]
			if cells[1] == "0" {
				cells[1] = "~0" // reachable, but too rare for a float
			}
		}
		if d.Counts != nil {
			cells[2] = grouped(sum(d.Counts[b.from:b.to]))
		}
		if len(d.ExactValues) > 0 {
			cells[0] = d.ExactValues[b.from]
		}
		rows[i] = Row{Cells: cells, Bar: new(heights[i+1] / tallest)}
		if long {
			rows[i].Notes = []string{d.Exact[b.from]}
		} else if len(d.Exact) > 0 {
			cells[3] = d.Exact[b.from]
		}
	}
	return rows
}

func sum[N int64 | float64](xs []N) (total N) {
	for _, x := range xs {
		total += x
	}
	return total
}
