package data

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"example.com/polya/checks/result"
	"example.com/polya/rules"
)

// The limits on what is read. A text file may be of any length.
const (
	maxLine     = 32 << 20  // bytes in a row
	maxCells    = 1 << 21   // in a row
	maxHeld     = 1 << 25   // draws of a long form's runs that are unfinished at one time
	maxOpen     = 1 << 21   // such runs
	maxWorkbook = 64 << 20  // bytes
	maxUnpacked = 512 << 20 // bytes of a workbook's contents
)

// Read passes every run in a text file or a workbook to each, a batch at a time and in order.
// If it fails, one read of in may still be under way.
func Read(ctx context.Context, name string, in io.Reader, rule *rules.Rule, o Options,
	each func(*Header, *Batch) error,
) (result.Reading, result.Input, error) {
	// The pipe hashes beside the parsing, and lets the context end a read that would wait for ever.
	hash := sha256.New()
	piped, pipe := io.Pipe()
	defer piped.Close()
	defer context.AfterFunc(ctx, func() { pipe.CloseWithError(ctx.Err()) })()
	go func() {
		_, err := io.CopyBuffer(pipe, io.TeeReader(in, hash), make([]byte, chunk))
		pipe.CloseWithError(err)
	}()

	out := &output{ctx: ctx, each: each}
	out.header.Source = name
	err := read(bufio.NewReaderSize(piped, chunk), rule, o, out)
	out.taking.Wait()
	switch {
	case out.refusal != nil:
		return out.header.Reading, result.Input{}, out.refusal
	case err != nil:
		return out.header.Reading, result.Input{}, fmt.Errorf("%s: %w", name, err)
	}
	return out.header.Reading, result.Input{Name: name, SHA256: hex.EncodeToString(hash.Sum(nil))}, nil
}

func read(in *bufio.Reader, rule *rules.Rule, o Options, out *output) error {
	names, err := newNames(rule, o.Labels)
	if err != nil {
		return err
	}
	t := &table{rule: rule, Options: o, names: names, output: out}
	start, err := in.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if bytes.Equal(start, []byte("PK\x03\x04")) {
		sheet, err := openWorkbook(in, t)
		if err != nil {
			return err
		}
		defer sheet.close()
		t.source = sheet
	} else if t.source, err = openText(in, t); err != nil {
		return err
	}
	if err := t.survey(); err != nil {
		return err
	}
	reader, err := t.chooseReader()
	if err != nil && t.doubt != "" {
		return fmt.Errorf("%w; %s", err, t.doubt)
	} else if err != nil {
		return err
	}
	return t.readAll(reader)
}

// A row is a line of text or of a sheet. Its memory is reused for the next.
type row struct {
	number  int
	cells   [][]byte // without quotes or surrounding space
	comment bool     // it began with #, which the cells leave out
	quoted  bool     // its first cell was
}

// A source gives every row, and then io.EOF.
type source interface{ next() (*row, error) }

func (r *row) cell(column int) []byte {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return nil
}

// width leaves out the empty cells at the end.
func (r *row) width() int {
	width := len(r.cells)
	for width > 0 && len(r.cells[width-1]) == 0 {
		width--
	}
	return width
}

func (r *row) fits() error {
	if len(r.cells) > maxCells {
		return rowError(r.number, "it has more than the limit of %d cells; write one run, or one draw, a row", maxCells)
	}
	return nil
}

// blank is false for a lone "", which is how pandas writes a missing value.
func (r *row) blank() bool { return r.width() == 0 && (!r.quoted || len(r.cells) > 1) }

func (r *row) clone() *row {
	c := *r
	c.cells = make([][]byte, len(r.cells))
	text := bytes.Join(r.cells, nil)
	for i, cell := range r.cells {
		c.cells[i], text = text[:len(cell)], text[len(cell):]
	}
	return &c
}

func rowError(number int, format string, args ...any) error {
	return fmt.Errorf("row %d: %s", number, fmt.Sprintf(format, args...))
}

// quote shows a cell in a message.
func quote[Text string | []byte](cell Text) string {
	if len(cell) > 40 {
		return fmt.Sprintf("%.40q...", cell)
	}
	return fmt.Sprintf("%q", cell)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
