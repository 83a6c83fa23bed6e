package data

import (
	"fmt"
	"slices"
	"strings"
)

// counts reads a vector a row: of each draw or counter, or of a partition's sizes.
func (t *table) counts() (reader, error) {
	if t.rule.Colours != nil {
		return t.sizes(), nil
	}
	t.noteUse("counts", t.data)
	if t.header.Columns = t.countNames(); t.header.Columns == nil {
		names := strings.Join(t.rule.Names, ", ")
		if named := where(t.data, func(column int) bool { return t.counted(column) != "" }); len(named) > 1 && len(t.data) > max(len(named), len(t.rule.Names)) {
			return reader{}, fmt.Errorf("not all of %s are counts; list those that are, as in %s", t.describe(t.data...), t.flag(named...))
		}
		if len(t.data) != len(t.rule.Names) {
			return reader{}, fmt.Errorf("counts need one column for each of %s, but the file has %s; "+
				"head them with the names of draws or counters, or list them in --column", names, t.describe(t.data...))
		}
		t.note("the counts are of %s, in that order", names)
	}
	return reader{row: func(r *row) error {
		start := len(t.amounts)
		for _, column := range t.data {
			amount, err := t.number(r.at(column))
			if err != nil {
				return err
			}
			t.amounts = append(t.amounts, amount)
		}
		t.endVector(start)
		return t.endRow(r, 1)
	}}, nil
}

// countNames returns what each column counts, or nil unless each names a different draw or counter.
func (t *table) countNames() (names []string) {
	for _, column := range t.data {
		name := t.counted(column)
		if name == "" || slices.Contains(names, name) {
			return nil
		}
		names = append(names, name)
	}
	return names
}

// sizes reads the sizes of one run's colours from each row, among which 0 is padding.
func (t *table) sizes() reader {
	t.noteUse("sizes", t.data)
	t.note("each row is the sizes of one run's colours")
	s := t.newSpan(t.data)
	s.findLists()
	return s.reader(func(_ *row, entries []entry) error {
		start := len(t.amounts)
		for _, e := range entries {
			if size, err := t.count(e); err != nil {
				return err
			} else if size != 0 {
				t.amounts = append(t.amounts, size)
			}
		}
		t.endVector(start)
		return nil
	})
}
