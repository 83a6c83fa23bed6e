package data

import (
	"encoding/csv"
	"regexp"
	"strings"
)

// oneColumn is the separator of a file that has none: no line holds it.
const oneColumn = "\x1f"

var spaceAfterQuote = regexp.MustCompile(`" +`)

// A splitter cuts lines into cells. Only a line with quotes needs encoding/csv, which takes twice as long.
type splitter struct {
	separator string
	unwraps   bool // it takes the brackets off a line
	line      strings.Reader
	csv       *csv.Reader
}

func (t *table) newSplitter(separator string) *splitter {
	// In a column of a partition's lists, [4] is one of them and not a number.
	p := &splitter{separator: separator, unwraps: separator != oneColumn || t.rule.Colours == nil}
	p.csv = csv.NewReader(&p.line)
	p.csv.Comma, p.csv.FieldsPerRecord, p.csv.LazyQuotes, p.csv.ReuseRecord = rune(separator[0]), -1, true, true
	p.csv.TrimLeadingSpace = separator != "\t" // which also makes a run of spaces one separator
	return p
}

// split appends a line's cells, unless there are too many.
func (p *splitter) split(cells []string, line string) (_ []string, ok bool) {
	if p.separator != "\t" {
		line = strings.TrimSpace(strings.ReplaceAll(line, "\t", " "))
	}
	if p.unwraps {
		line = unwrap(line)
	}
	switch {
	case len(line) > maxCells && strings.Count(line, p.separator) >= maxCells:
		return nil, false
	case strings.Contains(line, `"`):
		if p.separator != " " && strings.Contains(line, `" `) { // CSV allows no space after a closing quote
			line = spaceAfterQuote.ReplaceAllString(line, `"`)
		}
		p.line.Reset(line)
		record, _ := p.csv.Read() // with lazy quotes, it cannot fail
		cells = append(cells, record...)
	default:
		for cell := range strings.SplitSeq(line, p.separator) {
			if cell != "" || p.separator != " " {
				cells = append(cells, cell)
			}
		}
	}
	for i, cell := range cells {
		if !isPlain(cell) {
			cells[i] = strings.TrimSpace(strings.Trim(strings.TrimSpace(cell), `'"`))
		}
	}
	return cells, true
}

// unwrap takes the brackets off a printed list or tuple.
func unwrap(line string) string {
	if last := len(line) - 1; last > 0 && (line[0] == '[' && line[last] == ']' || line[0] == '(' && line[last] == ')') {
		return strings.TrimSpace(line[1:last])
	}
	return line
}
