package data

import (
	"fmt"
	"slices"
)

// infer picks the only layout that fits the sample.
func (t *table) infer(c *roles) (string, error) {
	if t.rule.Colours != nil {
		if layout, err := t.inferPartition(c); layout != "" || err != nil {
			return layout, err
		}
	} else if t.Labels != "" || slices.ContainsFunc(c.data, func(column int) bool { return c.kinds[column]&(aNumber|aGap) == 0 }) {
		return t.inferDraws(c)
	}
	return t.inferNumbers(c)
}

func (t *table) inferDraws(c *roles) (string, error) {
	drawn := t.drawColumns(c)
	switch {
	case len(drawn) == 1 && c.kinds[drawn[0]] == aDraw && (t.Draws != 1 || c.step != none):
		return Long, nil
	case len(drawn) > 1 && !t.anonymous(drawn):
		return "", ambiguous(t.describe(drawn...)+" all hold draws", t.flag(drawn[len(drawn)-1]), "--layout sequences")
	case len(drawn) > 1 && c.kinds[drawn[0]] == aSequence:
		return "", ambiguous("each cell may be a run, or a part of one", t.flag(drawn[0]), "--layout sequences")
	case len(drawn) > 1 && t.complete && len(t.sample) == t.Draws && len(drawn) > t.Draws:
		return "", fmt.Errorf("there are %d rows of %d draws, so each run seems to be a column; transpose the table, "+
			"or give --layout sequences if each row is a run", len(t.sample), len(drawn))
	}
	return Sequences, nil
}

// drawColumns are the data's columns that may hold draws.
func (t *table) drawColumns(c *roles) []int {
	drawn := t.where(c.data, func(column int) bool {
		return column != c.step && (c.kinds[column] != aNumber || t.rule.Colours != nil)
	})
	if len(drawn) == 0 {
		return t.where(c.data, func(column int) bool { return column != c.step || len(c.data) == 1 })
	}
	return drawn
}

func (t *table) inferNumbers(c *roles) (string, error) {
	if value, _, ok := t.histogramColumns(c); ok && !t.looksLikeCounts(c) {
		// A count has fewer values than this.
		if t.Draws >= 0 && len(t.sample) > t.Draws+1 && t.whole(value) && t.ascending(value) && (t.consecutive(value) || !t.hasFrequencies(c)) {
			return "", ambiguous(t.describe(value)+" may be row numbers, or the values of a histogram",
				"--layout values "+t.flag(c.data[len(c.data)-1]), "--layout histogram")
		}
		return Histogram, nil
	}
	switch {
	case len(c.data) == 1:
		return Values, t.doubtValues(c)
	case t.looksLikeCounts(c):
		return Counts, nil
	case t.rule.Colours == nil && len(t.symbols(t.drawColumns(c))) <= len(t.rule.Names):
		return "", fmt.Errorf("these seem to be draws written as numbers; say which is which, as in %s (or else give --layout or --column)",
			t.names.example(t.symbols(t.drawColumns(c))...))
	}
	flags := []string{t.flag(c.data[0]), t.flag(c.data[len(c.data)-1])}
	if t.head == nil {
		flags = append(flags, "--layout values (every cell is a run)")
	}
	return "", ambiguous("there are numbers in "+t.describe(c.data...), append(flags, "--layout histogram", "--layout counts")...)
}

// doubtValues objects to one column of numbers that may be something other than one value a run.
func (t *table) doubtValues(c *roles) error {
	column := c.data[0]
	if c.run != none && t.repeated(c.run) != nil {
		return ambiguous(fmt.Sprintf("%s repeats at row %d, so a row may be one draw and not one run", t.describe(c.run), t.repeated(c.run).number),
			t.names.example("1", "0"), "--layout values")
	}
	if len(t.sample) >= 10 && t.consecutive(column) && t.Column == "" {
		return fmt.Errorf("%s counts up like row numbers, and there is no other; if these are the values, give --layout values", t.describe(column))
	}
	if !t.digitStrings(column) {
		return t.doubtFrequencies(c)
	}
	flag := "--layout sequences"
	if t.rule.Colours == nil {
		flag = t.names.example("1", "0")
	}
	return ambiguous(quote(t.sample[0].cell(column))+" may be a number, or draws written as digits", flag, "--layout values")
}

// doubtFrequencies objects to a few numbers that may be the runs at each value. Both pandas
// and R write the values where they otherwise write row numbers, and NumPy leaves them out.
func (t *table) doubtFrequencies(c *roles) error {
	column := c.data[0]
	if !t.complete || t.Column != "" || t.Draws >= 0 && len(t.sample) > t.Draws+1 {
		return nil
	}
	rowEach := len(t.sample) == t.Draws+1
	beyond := t.Draws >= 0 && !t.every(column, func(_, x float64, _ bool) bool { return x <= float64(t.Draws) })
	indexed := len(c.index) == 1 && t.width == 2 && t.title(c.index[0]) == ""
	switch {
	case indexed && (rowEach || t.whole(column) && (beyond || t.headed(column, freqWords) || !t.consecutive(c.index[0]))):
		return ambiguous("the first column may be row numbers, or the values of a histogram", "--layout values", "--layout histogram")
	case t.width == 1 && rowEach && beyond:
		return fmt.Errorf("these may be the runs at each of the values 0 to %d; if so put the values in a column before them, or else give --layout values", t.Draws)
	}
	return nil
}

// doubtSequences objects to numbers beside one column of text.
func (t *table) doubtSequences(c *roles) error {
	numbers := t.where(c.data, func(column int) bool { return c.kinds[column] == aNumber })
	text := t.where(c.data, func(column int) bool { return c.kinds[column] != aNumber })
	if t.rule.Colours != nil || t.Column != "" || len(text) != 1 || len(numbers) == 0 {
		return nil
	}
	if last := slices.Max(numbers); c.kinds[text[0]]&draws == 0 && last > text[0] { // as in R's "[1] 37"
		return fmt.Errorf("%s holds neither numbers nor draws; if the values are in %s, give %s", t.describe(text[0]), t.describe(last), t.flag(last))
	}
	return fmt.Errorf("beside the draws there are numbers in %s; if each row is still one run, give %s", t.describe(numbers...), t.flag(text[0]))
}

// digitStrings reports whether a column is like 0110: digits of one length, which is the horizon or has a leading zero.
func (t *table) digitStrings(column int) bool {
	length := len(t.sample[0].cell(column))
	if length < 2 || t.some(column, func(cell []byte) bool { return len(cell) != length || !isDigits(cell) }) {
		return false
	}
	return t.some(column, func(cell []byte) bool { return cell[0] == '0' }) || length == t.Draws && length > 3 || length > 15
}

// symbols lists the distinct cells of some columns, highest first, up to one more than there are draws.
func (t *table) symbols(columns []int) (found []string) {
	for _, r := range t.sample {
		for _, column := range columns {
			if symbol := fold(r.cell(column)); !isMissing(r.cell(column)) && !slices.Contains(found, symbol) && len(found) <= len(t.rule.Names) {
				found = append(found, symbol)
			}
		}
	}
	slices.Sort(found)
	slices.Reverse(found)
	return found
}
