package data

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// chunk is the number of bytes read at once.
const chunk = 256 << 10

// A text gives the lines of a file, which are cut from large blocks so that none is allocated.
type text struct {
	limit  io.LimitedReader
	in     *bufio.Reader
	buffer bytes.Buffer
	block  string // whole lines, still to be taken
	number int    // of the last line taken
}

func (t *table) readText(in io.Reader) error {
	s := new(text)
	s.limit.R = transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	s.in = bufio.NewReader(&s.limit)
	if err := s.fill(); err != nil {
		return err
	}
	if strings.Contains(s.block, "\x00") {
		return errors.New("this is neither text nor an .xlsx workbook; save it as CSV, or if it is a program, name it after --")
	}
	separator, err := t.chooseSeparator(strings.SplitN(s.block, "\n", sampleRows+1))
	if err != nil {
		return err
	}
	for r, p := new(row), t.newSplitter(separator); s.block != ""; {
		if err := s.next(r, p); err != nil {
			return err
		}
		if err := t.take(r); err != nil {
			return err
		}
		if t.reader.quick != nil && separator == oneColumn {
			t.reader.quick(s)
		}
		if err := s.fill(); err != nil {
			return err
		}
	}
	return nil
}

// fill reads another block if the last is spent. The block stays empty at the end of the file.
func (s *text) fill() error {
	if s.block != "" {
		return nil
	}
	s.limit.N = chunk + maxLine
	s.buffer.Reset()
	s.buffer.Grow(2 * chunk) // at once, rather than by doubling
	if _, err := s.buffer.ReadFrom(io.LimitReader(s.in, chunk)); err != nil {
		return err
	}
	rest, err := s.in.ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	s.buffer.WriteString(rest)
	s.block = strings.ReplaceAll(strings.ReplaceAll(s.buffer.String(), "\r\n", "\n"), "\r", "\n")
	if s.limit.N == 0 {
		return rowError(s.number+strings.Count(s.block[:chunk], "\n")+1,
			"it is longer than the limit of %d MiB; write one run, or one draw, a row", maxLine>>20)
	}
	return nil
}

func (s *text) line() (line string) {
	line, s.block, _ = strings.Cut(s.block, "\n")
	s.number++
	return line
}

// next sets r to the next row.
func (s *text) next(r *row, p *splitter) (err error) {
	line := s.line()
	*r = row{number: s.number, cells: r.cells[:0]}
	if p.separator == oneColumn && isPlain(line) {
		r.cells = append(r.cells, line)
		return nil
	}
	bare := strings.TrimSpace(line)
	r.comment, r.quoted = isComment(bare), strings.HasPrefix(bare, `"`)
	switch {
	case bare == "", bare == `""` && p.separator != oneColumn: // only a lone column's "" is a missing value
		return nil
	case r.comment:
		line = bare[1:]
	case strings.Count(line, `"`)%2 == 1 && (r.quoted || strings.Contains(line, p.separator+`"`)): // and is no stray one
		if line, err = s.closeQuote(line); err != nil {
			return err
		}
	}
	cells, ok := p.split(r.cells, line)
	if r.cells = cells; !ok {
		return tooManyCells(r.number)
	}
	return nil
}

// closeQuote joins to a line the rest of its last cell, which has line breaks in it.
func (s *text) closeQuote(first string) (string, error) {
	lines, number := []string{first}, s.number
	for size := 0; size < chunk; {
		if err := s.fill(); err != nil {
			return "", err
		}
		if s.block == "" {
			break
		}
		line := s.line()
		if lines, size = append(lines, line), size+len(line)+1; strings.Count(line, `"`)%2 == 1 {
			return strings.Join(lines, " "), nil
		}
	}
	return "", rowError(number, "a quote opens here and is never closed")
}

// isPlain reports whether text begins and ends with a letter or a digit, and so has nothing around it to take off.
func isPlain(text string) bool {
	return text != "" && isAlphanumeric(text[0]) && isAlphanumeric(text[len(text)-1])
}

func isAlphanumeric(b byte) bool { return isDigit(b) || (b|0x20)-'a' < 26 }

// isComment is false for a spreadsheet's #N/A and its like.
func isComment(line string) bool {
	return strings.HasPrefix(line, "#") && !slices.ContainsFunc(sheetErrors, func(mark string) bool {
		return strings.HasPrefix(strings.ToLower(line), mark)
	})
}
