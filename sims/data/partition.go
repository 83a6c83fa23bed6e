package data

import (
	"bytes"
	"fmt"
	"slices"

	"example.com/polya/rules/formula"
)

// inferPartition tells rows of labels from rows of sizes. It returns "" for what may be values or a histogram.
func (t *table) inferPartition(c *roles) (string, error) {
	columns := t.drawColumns(c)
	numeric := !slices.ContainsFunc(columns, func(column int) bool { return c.kinds[column]&(aNumber|aGap) == 0 })
	open := t.isOpen(columns)
	lengths := map[int]int{}
	for _, r := range t.sample {
		lengths[len(t.across(r, columns, open))]++
	}
	mostly := func(length int) bool { return 2*lengths[length] > len(t.sample) }
	single := lengths[1] == len(t.sample)
	switch {
	case single && c.run != none && t.repeated(c.run) != nil, single && c.step != none && t.repeated(c.step) == nil:
		return Long, nil
	case single && !numeric && t.spreadLists(c, columns):
		return t.inferPartition(c)
	case single && numeric, !single && t.spread == nil && !t.anonymous(columns):
		return "", nil
	case single && !t.some(columns[0], func(cell []byte) bool { return len(cell) > 1 }):
		return Long, nil
	case !numeric:
		return Sequences, nil
	}
	sum, sizes := t.commonSum(columns, open)
	labels := mostly(t.Draws) || t.Draws < 0 && mostly(len(columns)) && len(columns) > 2
	if sizes && labels && t.Draws >= 0 { // a few rows of labels may share a sum by chance, but hardly the right one
		sizes = sum == t.sizesAfter(t.Draws)
	}
	switch {
	case sizes && (!labels || len(t.sample) >= 10):
		return Counts, nil
	case labels && !sizes:
		return Sequences, nil
	case lengths[2] == len(t.sample):
		return "", nil
	}
	return "", ambiguous("a row may be a label for each draw, or the sizes of the colours", "--layout sequences", "--layout counts")
}

// spreadLists gives a cell to each entry where one column holds lists, such as "[3, 1]". All but the first follow the row.
func (t *table) spreadLists(c *roles, columns []int) bool {
	column := columns[0]
	if len(columns) > 1 || t.spread != nil || !t.some(column, func(cell []byte) bool { return bytes.ContainsFunc(cell, isPunctuation) }) {
		return false
	}
	t.spread = func(r *row) {
		if cell := r.cell(column); bytes.ContainsFunc(cell, isPunctuation) { // so a row is spread only once
			r.cells = append(r.cells[:r.width()], make([][]byte, max(0, t.width-r.width()))...)
			first := len(r.cells)
			for entry := range bytes.FieldsFuncSeq(cell, isPunctuation) {
				if r.cells = append(r.cells, entry); len(r.cells) > maxCells+1 {
					break
				}
			}
			r.cells[column] = r.cell(first)
			r.cells = slices.Delete(r.cells, first, min(first+1, len(r.cells)))
		}
	}
	for _, r := range t.sample {
		t.spread(r)
	}
	c.kinds[column] = t.holds(column, t.sample)
	return true
}

// sizesAfter is the sum of a partition's sizes.
func (t *table) sizesAfter(draws int) float64 {
	sum := draws
	for _, size := range t.rule.Colours.Start {
		sum += size
	}
	for _, size := range t.rule.Colours.Arrive {
		sum += draws * size
	}
	return float64(sum)
}

// A seating renumbers a partition's labels in order of appearance.
//
// A label not seen before stands for a colour that is there but was never
// drawn, or else for a new one. Where that leaves a choice that matters, the
// labels must count the colours as they appear, from 0 or 1.
type seating struct {
	*table
	numbered bool
	base     float64

	codes   map[string]int32 // of labels that are not small numbers
	colours map[int32]int32  // by code, within one run
}

func (t *table) newSeating(columns []int) *seating {
	s := &seating{table: t, codes: map[string]int32{}, colours: map[int32]int32{}, base: 1}
	c := t.rule.Colours
	undrawn := slices.Concat(c.Start, c.Arrive)
	neverNew := c.New.Op == formula.Const && c.New.Value.Sign() == 0
	if s.numbered = len(undrawn) > 0 && (!neverNew || slices.Min(undrawn) != slices.Max(undrawn)); !s.numbered {
		t.note("labels are renumbered in order of appearance")
		return s
	}
	for _, r := range t.sample {
		for _, column := range t.across(r, columns, t.isOpen(columns)) {
			if p, ok := parseNumber(r.cell(column), t.mark); ok && p.value == 0 {
				s.base = 0
			}
		}
	}
	t.note("labels count the colours from %v, the starting ones first", s.base)
	return s
}

// code is a label's own number if it is a small one, and otherwise negative.
func (s *seating) code(label []byte) int32 {
	number, ok := parseWhole(label)
	if !ok {
		var p printed
		p, ok = parseNumber(label, s.mark)
		number = p.value
	}
	if ok && isCount(number) && number < 1<<31 {
		return int32(number)
	}
	code, known := s.codes[string(label)]
	if !known {
		code = int32(-1 - len(s.codes))
		s.codes[string(label)] = code
	}
	return code
}

// appendCodes is the rowParser for a label a cell.
func (s *seating) appendCodes(path []int32, r *row, columns []int) ([]int32, error) {
	for _, column := range columns {
		// A row of two-letter labels may have an "na" in it, but R's is in capitals.
		if cell := r.cell(column); isMissing(cell) && string(cell) != "na" {
			return nil, s.missing(r, column)
		}
		path = append(path, s.code(r.cell(column)))
	}
	return path, nil
}

// rows returns the parser of one run a row, which if spelt is one cell such as AABAC.
func (s *seating) rows(spelt bool) rowParser {
	return func(path []int32, r *row, columns []int) (longer []int32, err error) {
		clear(s.codes)
		if cell := r.cell(columns[0]); spelt && !isMissing(cell) {
			longer = path
			for label := range bytes.SplitSeq(cell, nil) {
				longer = append(longer, s.code(label))
			}
		} else if longer, err = s.appendCodes(path, r, columns); err != nil {
			return nil, err
		}
		return longer, s.renumber(longer[len(path):], r.number)
	}
}

// renumber turns one run's codes into a path.
func (s *seating) renumber(run []int32, row int) error {
	clear(s.colours)
	present := int32(len(s.rule.Colours.Start))
	for i, code := range run {
		colour, seen := s.colours[code]
		if s.numbered {
			if colour = code - int32(s.base); colour < 0 || colour > present {
				return fmt.Errorf("row %d: draw %d has a label out of turn; this rule has colours that exist before they are drawn, "+
					"so number them all in order of appearance, from %v, or write their sizes and give --layout counts", row, i+1, s.base)
			}
		} else if !seen {
			colour = int32(len(s.colours))
			s.colours[code] = colour
		}
		run[i], present = colour, max(present, colour+1)+int32(len(s.rule.Colours.Arrive))
	}
	return nil
}
