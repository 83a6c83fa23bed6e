package data

import (
	"slices"
	"strings"
)

// roles says what each column is for.
type roles struct {
	kinds  []kind
	by     int   // the strata, or none
	index  []int // row numbers, by their headers
	data   []int // those of --column, or else all that may hold the runs
	others []int // with --column, the rest that hold numbers
	run    int   // what groups the rows of a long form, or none
	step   int   // what orders them, or none; it stays among the data, since it may be a measure
}

func (t *table) assignRoles() (err error) {
	if t.by = none; t.By != "" {
		if t.by, err = t.find("--by", t.By); err != nil {
			return err
		}
		t.note("strata from %s", t.describe(t.by))
	}
	chosen, err := t.chosenColumns()
	if err != nil {
		return err
	}
	for column := range t.width {
		t.kinds = append(t.kinds, t.holds(column, t.sample))
		switch {
		case column == t.by, slices.Contains(chosen, column):
		case t.title(column) == "" && t.every(column, func(cell string) bool { return cell == "" }):
		case t.isIndex(column):
			t.index = append(t.index, column)
		case t.head == nil || t.kinds[column] != otherText || isNumbered(t.title(column)):
			t.data = append(t.data, column)
		}
	}
	// A remark would pass for a partition's label, so lists and numbered columns come first.
	likely := func(column int) bool { return t.kinds[column] == aSequence || isNumbered(t.title(column)) }
	if t.rule.Colours != nil && t.head != nil && slices.ContainsFunc(t.data, likely) {
		t.data = where(t.data, func(column int) bool { return likely(column) || t.kinds[column] != aDraw })
	}
	t.step = t.findStep()
	t.run = t.findRun()
	if chosen != nil {
		t.data, t.others = chosen, t.holding(aNumber)
	}
	// Beside an empty column of values, row numbers would be taken for the values.
	if empty := t.holding(aGap); len(empty) > 0 && len(t.data) <= 2 && t.Layout == "" && t.rule.Colours == nil {
		return t.missing(t.sample[0].at(empty[0]))
	}
	if len(t.data) == 0 {
		return t.nothingKnown()
	}
	return nil
}

// holding lists the data's columns of one kind.
func (t *table) holding(k kind) []int {
	return where(t.data, func(column int) bool { return t.kinds[column] == k })
}

func (t *table) holdsText(column int) bool { return t.kinds[column].isText() }

// drawColumns are the data's columns that may hold draws.
func (t *table) drawColumns() []int {
	if len(t.data) == 1 {
		return t.data
	}
	columns := where(t.data, func(column int) bool { return column != t.step })
	if words := where(columns, func(column int) bool { return t.kinds[column] != aNumber }); len(words) > 0 && t.rule.Colours == nil {
		return words
	}
	return columns
}

// isIndex trusts the header, unless the column holds nothing but draws, or stands alone and does not count up.
func (t *table) isIndex(column int) bool {
	isDraws := func(cell string) bool { return !isNumber(cell) && t.kindOf(cell).isDraws() }
	if t.head == nil || t.width == 1 && !t.consecutive(column) || t.rule.Colours == nil && t.every(column, isDraws) {
		return false
	}
	// R calls the row names X when it reads a file back.
	return isRowNumbers(t.title(column)) && t.counted(column) == "" || t.title(column) == "X" && t.consecutive(column)
}

func (t *table) findStep() int {
	if len(t.data) == 1 && t.Column == "" {
		return none
	}
	for _, word := range stepWords {
		for _, column := range t.data {
			if t.headed(column, word) && t.whole(column) {
				return column
			}
		}
	}
	return none
}

func (t *table) findRun() int {
	run := none
	for _, column := range t.index {
		if !t.headed(column, rowWords...) {
			return column
		}
		// An id is the run's, and not the row's, if it or the step comes round again.
		if !t.headed(column, "") && (t.repeats(column) || t.repeats(t.step)) {
			run = column
		}
	}
	return run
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
func (t *table) nothingKnown() error {
	if rest := without(t.columns(), append(t.index, t.by)); len(rest) > 0 && t.rule.Colours == nil {
		e := t.sample[0].at(slices.Max(rest))
		return t.notDraw(e, e.text)
	}
	return rowError(t.sample[0].number, "no column seems to hold the runs; name one with --column")
}

// noteUse says which columns hold what, and which were not read.
func (t *table) noteUse(what string, used []int, also ...int) {
	if t.head != nil || len(used) < t.width {
		t.note("%s from %s", what, t.describe(used...))
	}
	if index := without(t.index, slices.Concat(used, also)); len(index) > 0 {
		t.note("row numbers in %s", t.describe(index...))
	}
	unread := without(t.columns(), slices.Concat(used, also, t.index, []int{t.by}))
	if unread = where(unread, func(column int) bool { return t.title(column) != "" || t.kinds[column] != aGap }); len(unread) > 0 {
		t.note("%s not read", t.describe(unread...))
	}
}

// without takes some columns from a list, in time that suits a row of a million.
func without(columns, some []int) []int {
	some = slices.Sorted(slices.Values(some))
	return where(columns, func(column int) bool {
		_, found := slices.BinarySearch(some, column)
		return !found
	})
}
