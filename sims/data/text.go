package data

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// chunk is the number of bytes read at once.
const chunk = 256 << 10

// A text is a source of delimited rows. It is not encoding/csv, which cannot
// split at runs of spaces, drops empty lines and allocates for every row.
type text struct {
	in        *bufio.Reader
	newline   byte
	separator byte // 0 if there is one column; a space stands for any run of spaces and tabs

	lines  int
	row    row
	long   []byte // a line that outgrew the reader's buffer
	joined []byte // a row whose quoted cell spans lines
}

func openText(in io.Reader, t *table) (*text, error) {
	s := &text{in: bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), chunk), newline: '\n'}
	start, err := s.in.Peek(chunk)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.IndexByte(start, 0) >= 0 {
		return nil, errors.New("this is neither text nor an .xlsx workbook; save it as CSV")
	}
	if bytes.Count(start, []byte("\r")) > 2*bytes.Count(start, []byte("\n")) {
		s.newline = '\r'
	}
	s.separator, err = t.chooseSeparator(bytes.SplitN(start, []byte{s.newline}, sampleRows))
	return s, err
}

func (s *text) line() ([]byte, error) {
	s.lines++
	line, err := s.in.ReadSlice(s.newline)
	if err == nil {
		return line[:len(line)-1], nil
	}
	for s.long = append(s.long[:0], line...); errors.Is(err, bufio.ErrBufferFull) && len(s.long) <= maxLine; s.long = append(s.long, line...) {
		line, err = s.in.ReadSlice(s.newline)
	}
	if line = bytes.TrimSuffix(s.long, []byte{s.newline}); len(line) > maxLine {
		return nil, rowError(s.lines, "it is longer than the limit of %d MiB; write one run, or one draw, a row", maxLine>>20)
	}
	if len(line) > 0 && errors.Is(err, io.EOF) {
		return line, nil
	}
	return line, err
}

func (s *text) next() (*row, error) {
	line, err := s.line()
	if err != nil {
		return nil, err
	}
	r := &s.row
	r.number, r.comment, r.quoted, r.cells = s.lines, false, false, r.cells[:0]
	if last := len(line) - 1; last > 0 && line[last] == '\r' {
		line = line[:last]
	}
	if s.separator == 0 && len(line) > 0 && plain(line[0]) && plain(line[len(line)-1]) {
		r.cells = append(r.cells, line)
		return r, nil
	}
	line = trim(line, s.separator)
	if r.comment = isComment(line); r.comment {
		line = trim(line[1:], s.separator)
	}
	if s.separator != 0 && string(line) == `""` { // an empty row, which is a missing value only in a lone column
		line = nil
	}
	if r.quoted = len(line) > 0 && line[0] == '"'; !r.comment && s.endsInQuote(line) {
		if line, err = s.joinQuoted(line); err != nil {
			return nil, err
		}
	}
	r.cells = split(r.cells, unwrap(line), s.separator)
	return r, r.fits()
}

// takeWholes is the quick way through the commonest file. It takes buffered lines of a few
// digits, and leaves the batch's last place to the next row, which sends it on.
func (s *text) takeWholes(b *Batch) (taken int64) {
	buffered, _ := s.in.Peek(s.in.Buffered())
	unread, newline, values, rows := buffered, s.newline, b.Values, b.Rows
	for ; len(values) < batchRuns-1 && len(unread) > 17; taken++ {
		line, end, whole := (*[17]byte)(unread), 0, int64(0)
		for ; end < 15 && isDigit(line[end]); end++ {
			whole = 10*whole + int64(line[end]-'0')
		}
		if end > 0 && line[end] == '\r' && newline == '\n' {
			end++
		}
		if end == 0 || line[end] != newline {
			break
		}
		values, rows, unread = append(values, float64(whole)), append(rows, s.lines+int(taken)+1), unread[end+1:]
	}
	_, _ = s.in.Discard(len(buffered) - len(unread))
	b.Values, b.Rows, s.lines = values, rows, s.lines+int(taken)
	return taken
}

// plain bytes need no trimming, and open no quote, bracket or comment.
func plain(b byte) bool { return b >= '0' && b <= 'Z' || b >= 'a' && b <= 'z' }

// isComment is false for a spreadsheet's #N/A and its like.
func isComment(line []byte) bool {
	return len(line) > 0 && line[0] == '#' && !slices.ContainsFunc(sheetErrors, func(mark string) bool {
		return len(line) >= len(mark) && bytes.EqualFold(line[:len(mark)], []byte(mark))
	})
}

// endsInQuote ignores a stray quote in the middle of a cell.
func (s *text) endsInQuote(line []byte) bool {
	if bytes.Count(line, []byte{'"'})%2 == 0 {
		return false
	}
	return line[0] == '"' || bytes.Contains(line, []byte{s.separator, '"'})
}

func (s *text) joinQuoted(first []byte) ([]byte, error) {
	s.joined = append(s.joined[:0], first...)
	for len(s.joined) <= chunk {
		line, err := s.line()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if s.joined = append(append(s.joined, '\n'), line...); bytes.Count(line, []byte{'"'})%2 == 1 {
			return s.joined, nil
		}
	}
	return nil, rowError(s.row.number, "a quote opens here and is never closed")
}

// unwrap takes the brackets off a printed list or tuple.
func unwrap(line []byte) []byte {
	if last := len(line) - 1; last > 0 && (line[0] == '[' && line[last] == ']' || line[0] == '(' && line[last] == ')') {
		return trim(line[1:last], 0)
	}
	return line
}

// trim removes surrounding space, but for tabs that separate cells.
func trim(cell []byte, separator byte) []byte {
	if len(cell) == 0 || plain(cell[0]) && plain(cell[len(cell)-1]) {
		return cell
	}
	if separator == '\t' {
		return bytes.Trim(cell, " \r\n")
	}
	return bytes.TrimSpace(cell)
}

// split appends a line's cells, and stops once there are too many.
func split(cells [][]byte, line []byte, separator byte) [][]byte {
	for len(cells) <= maxCells {
		bare := 0
		for bare < len(line) && plain(line[bare]) && line[bare] != separator {
			bare++
		}
		if bare > 0 && bare < len(line) && line[bare] == separator && separator != 0 {
			cells, line = append(cells, line[:bare]), line[bare+1:]
			continue
		}
		for len(line) > 0 && (line[0] == ' ' || line[0] == '\t' && separator == ' ') {
			line = line[1:]
		}
		end := 0
		if len(line) > 0 && (line[0] == '"' || line[0] == '\'') {
			end = closingQuote(line)
		}
		for end < len(line) && (line[end] != separator || separator == 0) && (line[end] != '\t' || separator != ' ') {
			end++
		}
		cells = append(cells, unquote(trim(line[:end], 0)))
		if end == len(line) {
			break
		}
		line = line[end+1:]
	}
	return cells
}

// closingQuote passes over doubled quotes. It is 0 if there is none.
func closingQuote(line []byte) int {
	for at := 1; at < len(line); at++ {
		if line[at] == line[0] {
			if at++; at == len(line) || line[at] != line[0] {
				return at
			}
		}
	}
	return 0
}

func unquote(cell []byte) []byte {
	if last := len(cell) - 1; last > 0 && cell[0] == cell[last] && (cell[0] == '"' || cell[0] == '\'') {
		return trim(cell[1:last], 0)
	}
	return cell
}
