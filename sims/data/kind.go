package data

import (
	"slices"
	"strings"
)

// A kind is what a cell, or most of a column, holds.
type kind int

const (
	otherText kind = iota
	aGap           // a mark such as NA
	aNumber
	aDraw
	aSequence // several draws
)

func (k kind) isData() bool  { return k >= aNumber }
func (k kind) isDraws() bool { return k >= aDraw }
func (k kind) isText() bool  { return k != aNumber && k != aGap }

var (
	sheetErrors = []string{"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?"}
	gaps        = append([]string{"", "na", "n/a", "<na>", "nan", "null", "none", "nil", "missing", "?", "-", "."}, sheetErrors...)
)

func isMissing(cell string) bool {
	if len(cell) == 1 && isPlain(cell) { // the commonest cells are spared the search
		return false
	}
	return slices.ContainsFunc(gaps, func(gap string) bool { return len(gap) == len(cell) && strings.EqualFold(gap, cell) })
}

// kindOf takes a number for a draw only if --labels says so.
func (t *table) kindOf(cell string) kind {
	number := isNumber(cell)
	if t.rule.Colours == nil && (!number || t.Labels != "") {
		if path, _ := t.names.append(nil, cell); len(path) == 1 {
			return aDraw
		} else if len(path) > 1 {
			return aSequence
		}
	}
	switch {
	case number:
		return aNumber
	case isMissing(cell):
		return aGap
	case t.rule.Colours == nil:
		return otherText
	case unwrap(cell) != cell:
		return aSequence
	case isDigit(cell[0]) || !isHeading(cell):
		return aDraw // any other text may be a partition's label
	}
	return otherText
}

// holds says what a column has in these rows: numbers, single draws or
// sequences, whichever are most; else other text; else only gaps.
func (t *table) holds(column int, rows []*row) kind {
	var cells [aSequence + 1]int
	for _, r := range rows[:min(len(rows), 200)] {
		cells[t.kindOf(r.cell(column))]++
	}
	switch {
	case cells[aNumber] > 0 && cells[aNumber] >= cells[aDraw]+cells[aSequence]:
		return aNumber
	case cells[aSequence] > cells[aDraw]:
		return aSequence
	case cells[aDraw] > 0:
		return aDraw
	case cells[otherText] > 0:
		return otherText
	}
	return aGap
}
