package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// values reads one value a run: from one column, or with no header from every cell.
func (t *table) values(c *roles) (reader, error) {
	add := func(r *row, column int) error {
		value, err := t.number(r, column)
		if err != nil {
			return err
		}
		t.batch.Values = append(t.batch.Values, value)
		return t.endRow(r, 1)
	}
	if len(c.data) == 1 {
		column := c.data[0]
		t.noteUse(c, "values", c.data)
		t.nameColumn(column)
		one := reader{row: func(r *row) error { return add(r, column) }}
		if s, isText := t.source.(*text); isText && s.separator == 0 && t.by == none {
			one.bulk = func() { t.header.Runs += s.takeWholes(&t.batch) }
		}
		return one, nil
	}
	if t.head != nil || t.Column != "" || t.by != none {
		return reader{}, ambiguous("there are values in "+t.describe(c.data...), t.flag(c.data[0]), t.flag(c.data[1]))
	}
	t.note("every cell is a run")
	return reader{open: true, row: func(r *row) (err error) {
		for column := c.data[0]; column < r.width() && err == nil; column++ {
			err = add(r, column)
		}
		return err
	}}, nil
}

func (t *table) nameColumn(column int) {
	if title := t.title(column); title != "" {
		t.header.Columns = []string{title}
	}
}

// weightColumns are those that may count the runs beside a column of values.
func (t *table) weightColumns(c *roles) []int {
	candidates := c.others
	if t.Column == "" {
		candidates = c.data
	}
	if named := t.where(candidates, func(column int) bool { return t.headed(column, freqWords) }); len(named) == 1 {
		return named
	}
	return candidates
}

func (t *table) hasFrequencies(c *roles) bool {
	weights := t.weightColumns(c)
	return len(weights) == 1 && t.headed(weights[0], freqWords)
}

// histogramColumns finds the values and their weights, or none, and says whether the sample looks like a histogram.
func (t *table) histogramColumns(c *roles) (value, weight int, likely bool) {
	weights := t.weightColumns(c)
	switch {
	case t.Column != "" && len(c.data) == 1 && len(weights) == 1:
		value, weight = c.data[0], weights[0]
		likely = t.hasFrequencies(c) || t.ascending(value)
	case t.Column == "" && len(c.data) == 2:
		value, weight = c.data[0], c.data[1]
		if len(weights) == 1 && weights[0] == value {
			value, weight = weight, value
		}
		// uniq -c puts the weights first, and only their order gives that away.
		likely = t.hasFrequencies(c) || t.ascending(value) || !t.ascending(weight)
	case t.Column == "" && len(c.data) == 1 && len(c.index) == 1:
		return c.index[0], c.data[0], false
	default:
		return none, none, false
	}
	_, measure := t.rule.Definitions[t.title(weight)]
	named := t.hasFrequencies(c)
	return value, weight, likely && t.repeated(value) == nil && (named || t.whole(weight) && !measure && t.counted(weight) == "")
}

func (t *table) histogram(c *roles) (reader, error) {
	value, weight, _ := t.histogramColumns(c)
	if value == none {
		return reader{}, errors.New("a histogram has a column of values, which --column names, and one of runs, headed count if there are more")
	}
	t.noteUse(c, "values", []int{value}, weight)
	t.note("the runs at each value from %s", t.describe(weight))
	t.nameColumn(value)
	return reader{row: func(r *row) error {
		x, err := t.number(r, value)
		if err != nil {
			return err
		}
		runs, err := t.count(r, weight)
		if err != nil || runs == 0 {
			return err
		}
		if t.header.Runs+int64(runs) > 1<<53 {
			return rowError(r.number, "the runs add up to more than the limit of 2^53")
		}
		t.batch.Values, t.batch.Weights = append(t.batch.Values, x), append(t.batch.Weights, int64(runs))
		return t.endRow(r, int64(runs))
	}}, nil
}

// countNames returns what each column counts, or nil unless each names a different draw or counter.
func (t *table) countNames(columns []int) (names []string) {
	for _, column := range columns {
		name := t.counted(column)
		if name == "" || slices.Contains(names, name) {
			return nil
		}
		names = append(names, name)
	}
	return names
}

func (t *table) looksLikeCounts(c *roles) bool {
	if t.rule.Colours != nil || len(c.data) < 2 {
		return false
	}
	_, same := t.commonSum(c.data, false)
	return t.countNames(c.data) != nil || t.anonymous(c.data) && len(c.data) == len(t.rule.Names) && same
}

// commonSum reports whether nearly all of the sample's rows add up to one total. The rest are for the checks to fail.
func (t *table) commonSum(columns []int, open bool) (float64, bool) {
	rows := map[float64]int{}
	for _, r := range t.sample {
		sum := 0.0
		for _, column := range t.across(r, columns, open) {
			if p, ok := parseNumber(r.cell(column), t.mark); ok {
				sum += p.value
			}
		}
		sum = math.Round(sum*1e6) / 1e6
		if rows[sum]++; 10*rows[sum] > 9*len(t.sample) {
			return sum, true
		}
	}
	return 0, false
}

// counts reads a vector a row: of each draw or counter, or of a partition's sizes, among which 0 is padding.
func (t *table) counts(c *roles) (reader, error) {
	sizes, parse := t.rule.Colours != nil, t.number
	if sizes {
		parse = t.count
		t.spreadLists(c, c.data)
		t.noteUse(c, "sizes", c.data)
		t.note("each row is the sizes of one run's colours")
	} else if err := t.nameCounts(c); err != nil {
		return reader{}, err
	}
	open := sizes && t.isOpen(c.data)
	return reader{open: open, row: func(r *row) error {
		start, columns := len(t.entries), c.data
		if sizes {
			columns = t.across(r, columns, open)
		}
		for _, column := range columns {
			if entry, err := parse(r, column); err != nil {
				return err
			} else if entry != 0 || !sizes {
				t.entries = append(t.entries, entry)
			}
		}
		t.batch.Vectors = append(t.batch.Vectors, slices.Clip(t.entries[start:]))
		return t.endRow(r, 1)
	}}, nil
}

func (t *table) nameCounts(c *roles) error {
	t.noteUse(c, "counts", c.data)
	if t.header.Columns = t.countNames(c.data); t.header.Columns != nil {
		return nil
	}
	names := strings.Join(t.rule.Names, ", ")
	if len(c.data) != len(t.rule.Names) {
		return fmt.Errorf("counts need one column for each of %s, but the file has %s; "+
			"head them with the names of draws or counters, or list them in --column", names, t.describe(c.data...))
	}
	t.note("the counts are of %s, in that order", names)
	return nil
}
