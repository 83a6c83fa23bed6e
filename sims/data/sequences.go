package data

import (
	"slices"
	"strings"
	"unicode"
)

// isOpen reports whether rows may run on past the table's width.
func (t *table) isOpen(columns []int) bool {
	return t.spread != nil || t.head == nil && t.Column == "" && (len(columns) > 1 || t.rule.Colours != nil)
}

// across lists the columns that a row fills: these, and if the table is open
// any further ones, less the gaps that pad a short row.
func (t *table) across(r *row, columns []int, open bool) []int {
	if open && len(r.cells) > t.width {
		t.extended = append(t.extended[:0], columns...)
		for column := t.width; column < len(r.cells); column++ {
			t.extended = append(t.extended, column)
		}
		columns = t.extended
	}
	if t.Column == "" && len(r.cells) < t.width { // the columns ascend, so a short row need not try each
		reached, _ := slices.BinarySearch(columns, len(r.cells))
		columns = columns[:max(reached, 1)]
	}
	for len(columns) > 1 {
		last := r.cell(columns[len(columns)-1])
		if len(last) == 1 && unicode.IsLetter(rune(last[0])) || !isMissing(last) || t.names.one(last) != unknown {
			break
		}
		columns = columns[:len(columns)-1]
	}
	return columns
}

// sequences reads one run a row: a draw a cell, or all in one cell.
func (t *table) sequences(c *roles) (reader, error) {
	columns := c.data
	if err := t.doubtSequences(c); err != nil {
		return reader{}, err
	}
	t.noteUse(c, "draws", columns)
	parse := t.appendDraws(len(columns) == 1 || c.kinds[columns[0]] == aSequence)
	if t.rule.Colours != nil {
		t.spreadLists(c, columns)
		spelt := len(columns) == 1 && t.spread == nil && t.Draws != 1 && !slices.ContainsFunc(t.sample, func(r *row) bool { return r.width() > t.width })
		parse = t.newSeating(columns).rows(spelt)
	}
	open := t.isOpen(columns)
	return reader{open: open, row: func(r *row) (err error) {
		filled := columns
		if len(columns) > 1 || open {
			filled = t.across(r, columns, open)
			// Padding is how a table holds runs of different lengths, but these should all be as long as the horizon.
			if len(filled) < min(len(columns), t.Draws) && columns[len(filled)] < len(r.cells) && t.rule.Until == nil {
				return rowError(r.number, "the draw in %s is missing; mend or remove the row, or leave out --draws if runs differ in length",
					t.describe(columns[len(filled)]))
			}
		}
		start := len(t.draws)
		if t.draws, err = parse(t.draws, r, filled); err != nil {
			return err
		}
		t.endPath(start)
		return t.endRow(r, 1)
	}}, nil
}

// A rowParser appends the draws in some columns of a row.
type rowParser func(path []int32, r *row, columns []int) ([]int32, error)

// appendDraws parses the draws of a rule with fixed names, and several in a cell only if allowed.
func (t *table) appendDraws(several bool) rowParser {
	return func(path []int32, r *row, columns []int) ([]int32, error) {
		for _, column := range columns {
			cell := r.cell(column)
			if len(cell) == 1 && t.names.letters[cell[0]] != unknown {
				path = append(path, t.names.letters[cell[0]])
				continue
			}
			longer, strange := t.names.append(path, cell)
			if strange == nil && !several && len(longer) > len(path)+1 {
				strange = cell
			}
			if strange != nil {
				return nil, t.strange(r, column, strange)
			}
			path = longer
		}
		return path, nil
	}
}

// strange is the error for a part of a cell that is no draw.
func (t *table) strange(r *row, column int, part []byte) error {
	if isMissing(r.cell(column)) {
		return t.missing(r, column)
	}
	if len(t.sample) == 1 && t.head == nil && t.kindOf(r.cell(0))&^aGap == 0 && t.kindOf(r.cells[r.width()-1]) == 0 {
		return rowError(r.number, "this is the only row, and seems to be a header with no data; if it is a run, name its draws with --labels")
	}
	labels := "--labels LABEL=DRAW,..."
	if len(part) <= 12 && !slices.ContainsFunc(part, func(b byte) bool { return !plain(b) }) {
		labels = t.names.example(string(part))
	}
	return rowError(r.number, "%s in %s is not a draw of this rule (%s), nor the initial of just one; mend the row, or say what it means, as in %s",
		quote(part), t.describe(column), strings.Join(t.rule.Names, ", "), labels)
}
