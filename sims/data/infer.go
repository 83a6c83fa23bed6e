package data

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// infer returns the layout that was given, or else the only one that fits the sample.
func (t *table) infer() (string, error) {
	switch {
	case t.Layout != "":
		return t.Layout, nil
	case t.rule.Colours != nil:
		return t.inferPartition()
	case t.Labels != "" || slices.ContainsFunc(t.data, t.holdsText):
		return t.inferDraws()
	}
	return t.inferNumbers()
}

func (t *table) inferDraws() (string, error) {
	drawn := t.drawColumns()
	switch {
	case len(drawn) == 1 && t.kinds[drawn[0]] == aDraw && (t.Draws != 1 || t.step != none):
		return asLong, nil
	case len(drawn) == 1:
	case len(t.sample) == 1 && t.head == nil && slices.EqualFunc(t.sample[0].cells, t.rule.Names, strings.EqualFold):
		return "", errors.New("this seems to be a header with no data; if it is a run, give --layout sequences")
	case !t.anonymous(drawn):
		return "", ambiguous(t.describe(drawn...)+" all hold draws", t.flag(drawn[len(drawn)-1]), "--layout sequences")
	case t.kinds[drawn[0]] == aSequence:
		return "", ambiguous("each cell may be a run, or a part of one", t.flag(drawn[0]), "--layout sequences")
	case t.complete && len(t.sample) == t.Draws && len(drawn) > t.Draws:
		return "", fmt.Errorf("there are %d rows of %d draws, so each run seems to be a column; transpose the table, "+
			"or give --layout sequences if each row is a run", len(t.sample), len(drawn))
	}
	return asSequences, nil
}

// inferPartition tells labels from sizes. Rows of one or two numbers may also be values or a histogram.
func (t *table) inferPartition() (string, error) {
	s := t.newSpan(t.drawColumns())
	rowsOf := func(length int) int {
		return len(where(t.sample, func(r *row) bool { return len(s.entries(r)) == length }))
	}
	switch single, column := rowsOf(1) == len(t.sample), s.columns[0]; {
	case single && (t.repeats(t.run) || t.step != none && !t.repeats(t.step)):
		return asLong, nil
	case single && !t.holdsText(column), !single && !t.anonymous(s.columns):
		return t.inferNumbers()
	case single && t.every(column, func(cell string) bool { return len(cell) <= 1 }):
		return asLong, nil
	}
	s.findLists()
	mostly := func(rows int) bool { return 2*rows > len(t.sample) }
	hasText := func(r *row) bool { return !all(s.entries(r), func(e entry) bool { return !t.kindOf(e.text).isText() }) }
	if mostly(len(where(t.sample, hasText))) {
		return asSequences, nil
	}
	sum, sizes := t.commonSum(s)
	labels := mostly(rowsOf(t.Draws)) || t.Draws < 0 && len(s.columns) > 2 && mostly(rowsOf(len(s.columns)))
	if sizes && labels && t.Draws >= 0 { // a few rows of labels may share a sum by chance, but hardly the right one
		sizes = sum == t.sumOfSizes()
	}
	switch {
	case sizes && (!labels || len(t.sample) >= 10):
		return asCounts, nil
	case labels && !sizes:
		return asSequences, nil
	case rowsOf(2) == len(t.sample):
		return t.inferNumbers()
	}
	return "", ambiguous("a row may be a label for each draw, or the sizes of the colours", "--layout sequences", "--layout counts")
}

// sumOfSizes is what a partition's sizes add up to at the horizon.
func (t *table) sumOfSizes() float64 {
	sum := t.Draws
	for _, size := range t.rule.Colours.Start {
		sum += size
	}
	for _, size := range t.rule.Colours.Arrive {
		sum += t.Draws * size
	}
	return float64(sum)
}

func (t *table) inferNumbers() (string, error) {
	first, last := t.data[0], t.data[len(t.data)-1]
	switch value, _, histogram := t.histogramColumns(); {
	case t.looksLikeCounts():
		return asCounts, nil
	case histogram && t.hasTooManyRows() && t.whole(value) && t.ascending(value) && (t.consecutive(value) || !t.hasFrequencies()):
		return "", ambiguous(t.describe(value)+" may be row numbers, or the values of a histogram", "--layout values "+t.flag(last), "--layout histogram")
	case histogram:
		return asHistogram, nil
	case len(t.data) == 1:
		return asValues, t.doubtValues(first)
	}
	if symbols := t.symbols(); t.rule.Colours == nil && len(symbols) <= len(t.rule.Names) {
		return "", fmt.Errorf("these seem to be draws written as numbers; say which is which, as in %s (or else give --layout or --column)",
			t.names.example(symbols...))
	}
	flags := []string{t.flag(first), t.flag(last)}
	if t.head == nil {
		flags = append(flags, "--layout values (every cell is a run)")
	}
	return "", ambiguous("there are numbers in "+t.describe(t.data...), append(flags, "--layout histogram", "--layout counts")...)
}

// hasTooManyRows reports whether there are more rows than a histogram of a count can have.
func (t *table) hasTooManyRows() bool { return t.Draws >= 0 && len(t.sample) > t.Draws+1 }

func (t *table) looksLikeCounts() bool {
	if t.rule.Colours != nil || len(t.data) < 2 {
		return false
	}
	_, sameSum := t.commonSum(&span{table: t, columns: t.data})
	return t.countNames() != nil || t.anonymous(t.data) && len(t.data) == len(t.rule.Names) && sameSum
}

// doubtValues objects to one column of numbers that may be something other than one value a run.
func (t *table) doubtValues(column int) error {
	switch {
	case t.repeats(t.run):
		return ambiguous(fmt.Sprintf("%s repeats at row %d, so a row may be one draw and not one run", t.describe(t.run), t.repeated(t.run).number),
			t.names.example("1", "0"), "--layout values")
	case len(t.sample) >= 10 && t.consecutive(column) && t.Column == "":
		return fmt.Errorf("%s counts up like row numbers, and there is no other; if these are the values, give --layout values", t.describe(column))
	case t.holdsDigitStrings(column):
		flag := "--layout sequences"
		if t.rule.Colours == nil {
			flag = t.names.example("1", "0")
		}
		return ambiguous(quote(t.sample[0].cell(column))+" may be a number, or draws written as digits", flag, "--layout values")
	case t.complete && t.Column == "" && !t.hasTooManyRows():
		return t.doubtFrequencies(column)
	}
	return nil
}

// doubtFrequencies objects to a few numbers that may be the runs at each value. Both pandas
// and R write the values where they otherwise write row numbers, and NumPy leaves them out.
func (t *table) doubtFrequencies(column int) error {
	rowEach := len(t.sample) == t.Draws+1
	aboveDraws := t.Draws >= 0 && !all(t.numbers(column), func(x float64) bool { return x <= float64(t.Draws) })
	indexed := len(t.index) == 1 && t.width == 2 && t.title(t.index[0]) == ""
	switch {
	case indexed && (rowEach || t.whole(column) && (aboveDraws || t.headed(column, freqWords...) || !t.consecutive(t.index[0]))):
		return ambiguous("the first column may be row numbers, or the values of a histogram", "--layout values", "--layout histogram")
	case t.width == 1 && rowEach && aboveDraws:
		return fmt.Errorf("these may be the runs at each of the values 0 to %d; if so put the values in a column before them, or else give --layout values", t.Draws)
	}
	return nil
}

// holdsDigitStrings reports whether a column is like 0110: digits of one
// length, which have a leading zero, or are as many as the draws, or too many for a count.
func (t *table) holdsDigitStrings(column int) bool {
	length := len(t.sample[0].cell(column))
	if length < 2 || !t.every(column, func(cell string) bool { return len(cell) == length && isDigits(cell) }) {
		return false
	}
	return !t.every(column, func(cell string) bool { return cell[0] != '0' }) || length == t.Draws && length > 3 || length > 15
}

// symbols lists the distinct cells that may be draws, highest first.
func (t *table) symbols() []string {
	columns, found := t.drawColumns(), map[string]bool{}
	for _, r := range t.sample {
		for _, column := range columns {
			if cell := r.cell(column); !isMissing(cell) {
				found[fold(cell)] = true
			}
		}
	}
	symbols := slices.Sorted(maps.Keys(found))
	slices.Reverse(symbols)
	return symbols
}
