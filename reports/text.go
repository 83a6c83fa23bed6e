package reports

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/polya/checks/result"
	"example.com/polya/reports/internal/outline"
)

const (
	defaultWidth = 100
	narrowest    = 40
	gutter       = 2
	longestBar   = 40
)

// Select Graphic Rendition codes.
const (
	plain = ""
	bold  = "1"
	faint = "2"
)

var tones = map[result.Verdict]string{result.Pass: "32", result.Fail: "1;31", result.Inconclusive: "1;33", result.Skipped: faint}

// Text writes the result for a terminal: every check of a few subjects or a
// summary of many, and the verdict last.
func Text(w io.Writer, r *result.Result, o Options) error {
	t := &terminal{width: max(cmp.Or(o.Width, defaultWidth), narrowest), colour: o.Colour}
	sections := outline.Body(r, o.Verbose)
	if problems := outline.Problems(r); !problems.Empty() && len(outline.Subjects(r)) > 1 {
		sections = append(sections, problems) // last, where a terminal shows them
	}
	for _, section := range sections {
		t.paragraph()
		t.line(0, section.Title, bold)
		for _, line := range section.Lines {
			t.line(0, line, plain)
		}
		t.table(section, r.Distribution != nil)
	}
	if terms, verdict := outline.Terms(r), outline.Verdict(r); terms != "" || verdict.Word != "" {
		t.paragraph()
		t.put(0, verdict.Word, tones[verdict.Tone])
		indent := t.after()
		for _, line := range append(outline.Totals(r), terms) {
			t.line(indent, line, plain)
		}
	}
	_, err := t.out.WriteTo(w)
	return err
}

// A terminal sets text in columns. All text passes through put, which disarms it.
type terminal struct {
	out     bytes.Buffer
	width   int
	colour  bool
	column  int // of the cursor
	started bool
}

// put writes text unbroken from a column, on the next line if the cursor has passed it.
func (t *terminal) put(column int, text, style string) {
	if text == "" {
		return
	}
	if t.column > 0 && t.column >= column {
		t.end()
	}
	t.out.WriteString(strings.Repeat(" ", column-t.column))
	text = outline.Visible(text)
	t.column, t.started = column+utf8.RuneCountInString(text), true
	if t.colour && style != plain {
		text = "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	t.out.WriteString(text)
}

// wrap writes text from a column, breaking it between words to fit.
func (t *terminal) wrap(column int, text, style string) {
	words := strings.Split(outline.Visible(text), " ")
	for len(words) > 0 {
		n, end := 1, column+length(words[0])
		for ; n < len(words) && end+1+length(words[n]) <= t.width; n++ {
			end += 1 + length(words[n])
		}
		t.put(column, strings.Join(words[:n], " "), style)
		words = words[n:]
	}
}

func (t *terminal) line(column int, text, style string) {
	t.wrap(column, text, style)
	t.end()
}

func (t *terminal) end() {
	if t.column > 0 {
		t.out.WriteByte('\n')
		t.column = 0
	}
}

func (t *terminal) paragraph() {
	if t.started {
		t.out.WriteByte('\n')
	}
}

// after is the column for what follows the text on this line.
func (t *terminal) after() int { return t.column + min(t.column, gutter) }

func length(text string) int { return utf8.RuneCountInString(outline.Visible(text)) }

func (t *terminal) table(s outline.Section, bars bool) {
	if len(s.Rows) == 0 {
		return
	}
	var head outline.Row
	for _, column := range s.Columns {
		head.Cells = append(head.Cells, column.Name)
	}
	edges := t.edges(s, head)
	t.cells(s, edges, head, faint)
	t.end()
	barAt := edges[len(s.Columns)]
	for _, row := range s.Rows {
		t.put(0, row.Status.Word, tones[row.Status.Tone])
		t.cells(s, edges, row, plain)
		if room := min(t.width-barAt, longestBar); bars && row.Bar != nil && room > 0 && t.column < barAt {
			t.put(barAt, bar(*row.Bar, room), plain)
		}
		t.end()
		for _, note := range row.Notes {
			t.line(edges[0], note, plain)
		}
		if row.Replay != "" {
			t.put(edges[0], "replay: "+row.Replay, plain) // unbroken, so that it can be pasted
			t.end()
		}
	}
}

// edges gives the column at which each of the table's columns starts, and one
// more for its end. A cell that would crowd out the rest overflows instead.
func (t *terminal) edges(s outline.Section, head outline.Row) []int {
	widths := make([]int, 1+len(s.Columns))
	for _, row := range append([]outline.Row{head}, s.Rows...) {
		widths[0] = max(widths[0], length(row.Status.Word))
		for i, cell := range row.Cells {
			if n := length(cell); !s.Spans(row, i) && n <= t.width/2 {
				widths[i+1] = max(widths[i+1], n)
			}
		}
	}
	edges := slices.Clone(widths)
	edges[0] += min(widths[0], gutter)
	for i := 1; i < len(edges); i++ {
		edges[i] += edges[i-1] + gutter
	}
	return edges
}

func (t *terminal) cells(s outline.Section, edges []int, row outline.Row, style string) {
	for i, cell := range row.Cells {
		switch start := edges[i]; {
		case s.Columns[i].Numeric && !s.Spans(row, i):
			t.put(max(start, edges[i+1]-gutter-length(cell)), cell, style)
		case start+length(cell) > t.width && start > t.width/2 && strings.Contains(cell, " "):
			t.wrap(edges[0], cell, style)
		default:
			t.wrap(start, cell, style)
		}
	}
}

// bar draws a share of the room in eighths of a column. Anything above zero shows.
func bar(share float64, room int) string {
	if !(share > 0) {
		return ""
	}
	eighths := max(1, int(math.Round(min(share, 1)*float64(8*room))))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
