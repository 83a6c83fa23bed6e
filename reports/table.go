package reports

import (
	"cmp"
	"math"
	"strings"

	"example.com/polya/reports/internal/outline"
)

const longestBar = 40

// A slot is where a table's column stands on the terminal.
type slot struct {
	start, end int
	point      int // where numbers line up
	dropped    bool
}

func (t *terminal) table(s outline.Section) {
	if len(s.Rows) == 0 {
		return
	}
	slots, bars := t.slots(s), s.IsHistogram()
	for i, column := range s.Columns {
		switch {
		case column.Kind == outline.Whole:
			t.put(slots[i].end-length(column.Name), column.Name, faint)
		case !slots[i].dropped:
			t.put(slots[i].start, column.Name, faint)
		}
	}
	t.end()
	indent, barAt := cmp.Or(slots[0].start, slots[0].end+gutter), slots[len(slots)-1].end+gutter
	for _, row := range s.Rows {
		t.put(0, row.Status.Word, tones[row.Status.Tone])
		t.cells(s, slots, row)
		if room := min(t.width-barAt, longestBar); bars && room > 0 && t.column < barAt {
			t.put(barAt, bar(row.Bar, room), plain)
		}
		t.end()
		for _, note := range row.Notes {
			t.line(indent, note, plain)
		}
		if row.Replay != "" {
			t.put(indent, "replay: "+row.Replay, plain) // unbroken, so that it can be pasted
			t.end()
		}
	}
}

// slots fits each column to its cells. A cell that would crowd out the rest overflows instead.
func (t *terminal) slots(s outline.Section) []slot {
	next := 0
	for _, row := range s.Rows {
		if n := length(row.Status.Word); n > 0 {
			next = max(next, n+gutter)
		}
	}
	slots := make([]slot, len(s.Columns))
	for i, column := range s.Columns {
		var before, after int
		for _, row := range s.Rows {
			if i < len(row.Cells) && !s.Spans(row, i) && length(row.Cells[i]) <= t.width/2 {
				n := lead(column, row.Cells[i])
				before, after = max(before, n), max(after, length(row.Cells[i])-n)
			}
		}
		here := slot{start: next, point: next + before, end: next + max(before+after, length(column.Name))}
		if column.Kind == outline.Whole {
			here.point = here.end
		}
		here.dropped = column.Kind == outline.Minor && here.end > t.width && !t.verbose
		slots[i], next = here, here.end+gutter
	}
	return slots
}

// lead is how much of a cell stands before its column's point.
func lead(column outline.Column, cell string) int {
	if !column.Numeric() {
		return 0
	}
	if i := strings.IndexAny(cell, ".e/ "); i >= 0 {
		cell = cell[:i]
	}
	return length(cell)
}

func (t *terminal) cells(s outline.Section, slots []slot, row outline.Row) {
	for i, cell := range row.Cells {
		switch here := slots[i]; {
		case here.dropped && !s.Spans(row, i):
		case s.Columns[i].Numeric() && !s.Spans(row, i):
			t.put(max(here.start, here.point-lead(s.Columns[i], cell)), cell, plain)
		case here.start+length(cell) > t.width && here.start > t.width*2/3: // too little room to wrap in
			t.wrap(slots[0].start, cell, plain)
		default:
			t.wrap(here.start, cell, plain)
		}
	}
}

// bar draws a share of the room in eighths of a column. Anything above zero shows.
func bar(share *float64, room int) string {
	if share == nil || !(*share > 0) {
		return ""
	}
	eighths := max(1, int(math.Round(min(*share, 1)*float64(8*room))))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
