package data

import (
	"fmt"
	"slices"
	"strings"
)

// roles sorts a table's columns.
type roles struct {
	index  []int // row numbers, by their headers
	data   []int // those of --column, or else all that may hold the runs
	others []int // the rest that hold numbers, where there is a --column
	kinds  []kind
	run    int // what groups the rows of a long form, or none
	step   int // what orders them, or none; it stays among the data, since it may be a measure
}

// chooseReader settles the layout and the columns.
func (t *table) chooseReader() (chosen reader, err error) {
	build := map[string]func(*roles) (reader, error){
		Values: t.values, Histogram: t.histogram, Sequences: t.sequences, Long: t.long, Counts: t.counts,
	}
	if t.Layout != "" && build[t.Layout] == nil {
		return chosen, fmt.Errorf("--layout is one of values, histogram, sequences, long, counts, not %s", quote(t.Layout))
	}
	c, err := t.assignRoles()
	if err != nil {
		return chosen, err
	}
	if t.header.Layout = t.Layout; t.Layout == "" {
		t.header.Layout, err = t.infer(c)
	}
	if err == nil {
		chosen, err = build[t.header.Layout](c)
	}
	if err != nil {
		return chosen, fmt.Errorf("row %d: %w", t.sample[0].number, err)
	}
	return chosen, nil
}

func (t *table) assignRoles() (c *roles, err error) {
	c, t.by = &roles{kinds: make([]kind, t.width)}, none
	if t.By != "" {
		if t.by, err = t.find("--by", t.By); err != nil {
			return nil, err
		}
		t.strata = map[string]string{}
		t.note("strata from %s", t.describe(t.by))
	}
	chosen, err := t.chosenColumns()
	if err != nil {
		return nil, err
	}
	for column := range t.width {
		c.kinds[column] = t.holds(column, t.sample)
		switch {
		case column == t.by, slices.Contains(chosen, column):
		case t.title(column) == "" && !t.some(column, func(cell []byte) bool { return len(cell) > 0 }):
		case t.isIndex(column):
			c.index = append(c.index, column)
		case t.head == nil || c.kinds[column] != 0 || isNumbered(t.head.cell(column)):
			c.data = append(c.data, column)
		}
	}
	c.run, c.step = t.findRunAndStep(c)
	if chosen != nil {
		c.data, c.others = chosen, t.where(c.data, func(column int) bool { return c.kinds[column] == aNumber })
	}
	if empty := t.where(c.data, func(column int) bool { return c.kinds[column] == aGap }); len(empty) > 0 && len(c.data) <= 2 && t.Layout == "" && t.rule.Colours == nil {
		return nil, t.missing(t.sample[0], empty[0])
	}
	if len(c.data) == 0 {
		return nil, t.nothingKnown(c)
	}
	return c, nil
}

// isIndex trusts the header, unless it holds nothing but draws, or stands alone and does not count up.
func (t *table) isIndex(column int) bool {
	notDraw := func(cell []byte) bool { return t.kindOf(cell)&aNumber != 0 || t.kindOf(cell)&draws == 0 }
	if t.head == nil || t.width == 1 && !t.consecutive(column) || t.rule.Colours == nil && !t.some(column, notDraw) {
		return false
	}
	// R calls the row names X when it reads a file back.
	return isRowNumbers(heading(t.head.cell(column))) && t.counted(column) == "" || t.title(column) == "X" && t.consecutive(column)
}

func (t *table) chosenColumns() (columns []int, err error) {
	if t.Column == "" {
		return nil, nil
	}
	if column, err := t.find("--column", t.Column); err == nil { // a header may have a comma in it
		return []int{column}, nil
	}
	for name := range strings.SplitSeq(t.Column, ",") {
		column, err := t.find("--column", name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// nothingKnown is the error for a file whose columns hold only row numbers and strange text.
func (t *table) nothingKnown(c *roles) error {
	for _, column := range slices.Backward(t.all()) {
		if column != t.by && !slices.Contains(c.index, column) && t.rule.Colours == nil {
			return t.strange(t.sample[0], column, t.sample[0].cell(column))
		}
	}
	return rowError(t.sample[0].number, "no column seems to hold the runs; name one with --column")
}

// noteUse says which columns hold what, and which were not read.
func (t *table) noteUse(c *roles, what string, used []int, also ...int) {
	if t.head != nil || len(used) < t.width {
		t.note("%s from %s", what, t.describe(used...))
	}
	taken := make([]bool, t.width)
	for _, column := range slices.Concat(used, also, []int{t.by}) {
		if column != none {
			taken[column] = true
		}
	}
	if index := t.where(c.index, func(column int) bool { return !taken[column] }); len(index) > 0 {
		t.note("row numbers in %s", t.describe(index...))
	}
	unread := t.where(t.all(), func(column int) bool {
		return !taken[column] && !slices.Contains(c.index, column) && (t.title(column) != "" || c.kinds[column] != aGap)
	})
	if len(unread) > 0 {
		t.note("%s not read", t.describe(unread...))
	}
}
