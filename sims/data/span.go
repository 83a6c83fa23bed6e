package data

import (
	"iter"
	"strings"
)

// A span is the part of a row that holds one run's draws, labels or sizes. Its length may differ from row to row.
type span struct {
	*table
	columns []int
	open    bool                          // it runs on past the table's width
	items   func(string) iter.Seq[string] // takes apart a lone cell that holds the whole run, or is nil
	memory  []entry
}

func (t *table) newSpan(columns []int) *span {
	return &span{table: t, columns: columns, open: t.head == nil && t.Column == "" && (len(columns) > 1 || t.rule.Colours != nil)}
}

// findLists looks for a partition's lists in a lone column, such as "[3, 1]".
func (s *span) findLists() {
	if len(s.columns) == 1 && !s.every(s.columns[0], func(cell string) bool { return !strings.ContainsFunc(cell, isPunctuation) }) {
		s.items = func(cell string) iter.Seq[string] { return strings.FieldsFuncSeq(cell, isPunctuation) }
	}
}

// entries returns at least one, less the gaps that pad a short row. Their memory is reused for the next row.
func (s *span) entries(r *row) []entry {
	entries := s.memory[:0]
	entries = append(entries, r.at(s.columns[0]))
	if s.items != nil && !isMissing(entries[0].text) {
		entries = s.takeApart(entries)
	}
	for _, column := range s.columns[1:] {
		if column >= len(r.cells) && s.Column == "" { // the columns ascend, so a short row need not try each
			break
		}
		entries = append(entries, r.at(column))
	}
	for column := s.width; s.open && column < len(r.cells); column++ {
		entries = append(entries, r.at(column))
	}
	s.memory = entries
	for len(entries) > 1 && s.isPadding(entries[len(entries)-1].text) {
		entries = entries[:len(entries)-1]
	}
	return entries
}

// takeApart replaces a lone entry by its items. It stops once there are too many, for the reader to refuse.
func (s *span) takeApart(lone []entry) []entry {
	whole, items := lone[0], lone[:0]
	for item := range s.items(whole.text) {
		if items = append(items, entry{item, whole.row, whole.column}); len(items) > maxCells {
			break
		}
	}
	return items[:max(len(items), 1)] // an empty list stays as it was
}

func (s *span) isPadding(cell string) bool { return isMissing(cell) && s.names.one(cell) == unknown }

// reader gives each row's entries to add, which must put one run in the batch.
func (s *span) reader(add func(*row, []entry) error) reader {
	return reader{open: s.open, row: func(r *row) error {
		entries := s.entries(r)
		if len(entries) > maxCells {
			return tooManyCells(r.number)
		}
		if err := add(r, entries); err != nil {
			return err
		}
		return s.endRow(r, 1)
	}}
}
