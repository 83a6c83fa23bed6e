package data

import (
	"cmp"
	"errors"
)

// values reads one value a run: from one column, or with no header from every cell.
func (t *table) values() (reader, error) {
	first := t.data[0]
	add := func(r *row, column int) error {
		value, err := t.number(r.at(column))
		if err != nil {
			return err
		}
		t.batch.Values = append(t.batch.Values, value)
		return t.endRow(r, 1)
	}
	if len(t.data) == 1 {
		t.noteValues(first, none)
		return reader{quick: t.takeWholes, row: func(r *row) error { return add(r, first) }}, nil
	}
	if t.head != nil || t.Column != "" || t.by != none {
		return reader{}, ambiguous("there are values in "+t.describe(t.data...), t.flag(first), t.flag(t.data[1]))
	}
	t.note("every cell is a run")
	return reader{open: true, row: func(r *row) (err error) {
		for column := first; column < r.width() && err == nil; column++ {
			err = add(r, column)
		}
		return err
	}}, nil
}

func (t *table) noteValues(value, weight int) {
	t.noteUse("values", []int{value}, weight)
	if title := t.title(value); title != "" {
		t.header.Columns = []string{cmp.Or(t.measure(title), t.counted(value), title)}
	}
}

// histogram reads a value and its number of runs from each row.
func (t *table) histogram() (reader, error) {
	value, weight, _ := t.histogramColumns()
	if value == none {
		return reader{}, errors.New("a histogram has a column of values, which --column names, and one of runs, headed count if there are more")
	}
	t.noteValues(value, weight)
	t.note("the runs at each value from %s", t.describe(weight))
	return reader{row: func(r *row) error {
		x, err := t.number(r.at(value))
		if err != nil {
			return err
		}
		runs, err := t.count(r.at(weight))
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

// weightColumns are those that may count the runs beside a column of values.
func (t *table) weightColumns() []int {
	candidates := t.others
	if t.Column == "" {
		candidates = t.data
	}
	if named := where(candidates, func(column int) bool { return t.headed(column, freqWords...) }); len(named) == 1 {
		return named
	}
	return candidates
}

// hasFrequencies reports whether the header says which column counts the runs.
func (t *table) hasFrequencies() bool {
	weights := t.weightColumns()
	return len(weights) == 1 && t.headed(weights[0], freqWords...)
}

// histogramColumns finds the values and their weights, or none, and says whether the sample looks like a histogram.
func (t *table) histogramColumns() (value, weight int, likely bool) {
	weights := t.weightColumns()
	switch {
	case t.Column != "" && len(t.data) == 1 && len(weights) == 1:
		value, weight = t.data[0], weights[0]
		likely = t.ascending(value)
	case t.Column == "" && len(t.data) == 2:
		value, weight = t.data[0], t.data[1]
		if len(weights) == 1 && weights[0] == value {
			value, weight = weight, value
		}
		// uniq -c puts the weights first, and only their order gives that away.
		likely = t.ascending(value) || !t.ascending(weight)
	case t.Column == "" && len(t.data) == 1 && len(t.index) == 1:
		return t.index[0], t.data[0], false
	default:
		return none, none, false
	}
	likely = likely && t.whole(weight) && t.measure(t.title(weight)) == "" && t.counted(weight) == ""
	return value, weight, (likely || t.hasFrequencies()) && !t.repeats(value)
}
