package data

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/polya/rules"
)

// The layout is decided from the first rows, up to either of these.
const (
	sampleRows  = 1000
	sampleBytes = 1 << 20
)

// A table is a file being read.
type table struct {
	Options
	output
	rule  *rules.Rule
	names *names

	sample   []*row // the first rows of data
	size     int    // of the sample, in bytes
	complete bool   // the sample is the whole file
	comment  *row   // the last one above the sample, which may be its header
	spaced   bool   // spaces separate the cells

	// These are worked out from the sample, in this order.
	width         int
	head          *row // nil if there is no header
	decimalCommas bool
	roles
	reader reader

	blanks, comments, headers passed
	fractions                 map[string]float64 // the first that were read, as final values recur
}

// A reader takes the rows of one layout. Only row is needed.
type reader struct {
	row   func(*row) error
	end   func() error
	open  bool        // it takes cells past the table's width
	quick func(*text) // it takes plain lines of one cell, for as long as it can
}

// readers makes the reader of each layout.
var readers = map[string]func(*table) (reader, error){
	asValues: (*table).values, asHistogram: (*table).histogram, asSequences: (*table).sequences, asLong: (*table).long, asCounts: (*table).counts,
}

// passed counts rows of one kind that hold no run, for the reading to mention.
type passed struct{ rows, first int }

func (p *passed) add(r *row) {
	if p.rows++; p.rows == 1 {
		p.first = r.number
	}
}

func (t *table) notePassed(p passed, noun string) {
	if p.rows == 1 {
		t.note("1 %s passed over, at row %d", noun, p.first)
	} else if p.rows > 1 {
		t.note("%d %ss passed over, the first at row %d", p.rows, noun, p.first)
	}
}

// take is given every row of the file in turn.
func (t *table) take(r *row) error {
	switch {
	case r.comment:
		if t.comments.add(r); t.sample == nil {
			t.comment = r.clone()
		}
	case r.blank():
		t.blanks.add(r)
	case t.reader.row != nil:
		return t.readRow(r)
	default:
		t.sample, t.size = append(t.sample, r.clone()), t.size+len(strings.Join(r.cells, ","))
		if len(t.sample) == sampleRows || t.size > sampleBytes && len(t.sample) > 1 {
			return t.begin()
		}
	}
	return nil
}

// begin works out from the sample how to read the file, and reads the sample so.
func (t *table) begin() error {
	if err := t.findHeader(); err != nil {
		return err
	}
	for _, r := range t.sample {
		if err := refusePrintout(r); err != nil {
			return err
		}
		t.decimalCommas = t.decimalCommas || slices.ContainsFunc(r.cells, hasDecimalComma)
	}
	if t.decimalCommas {
		t.note("decimal commas")
	}
	err := t.assignRoles()
	if err != nil {
		return err
	}
	if t.header.Layout, err = t.infer(); err == nil {
		t.reader, err = readers[t.header.Layout](t)
	}
	if t.by != none {
		t.reader.quick = nil
	}
	if err != nil {
		return fmt.Errorf("row %d: %w", t.sample[0].number, err)
	}
	for _, r := range t.sample {
		if err := t.readRow(r); err != nil {
			return err
		}
	}
	return nil
}

// refusePrintout objects to what printing a whole array gives: rows run together, or left out.
func refusePrintout(r *row) error {
	_, afterList, _ := strings.Cut(strings.Join(r.cells, ""), "]")
	switch first := r.cells[0]; {
	case strings.HasPrefix(first, "[") && !strings.HasSuffix(first, "]") && strings.Contains(afterList, "["):
		return rowError(r.number, "it holds a list of lists; write one run a row")
	case slices.Contains(r.cells, "..."):
		return rowError(r.number, `"..." stands for data that printing left out; save it all, as with savetxt or to_csv`)
	}
	return nil
}

func (t *table) readRow(r *row) error {
	// Files may be joined end to end, but a header of numbers is like a run.
	if t.head != nil && slices.Equal(r.cells, t.head.cells) && !isNumber(r.cells[0]) {
		t.headers.add(r)
		return nil
	}
	if !t.reader.open && r.width() > t.width {
		return rowError(r.number, "it has %d cells where the others have %d; mend or remove it", r.width(), t.width)
	}
	return t.reader.row(r)
}

// finish follows the last row.
func (t *table) finish() error {
	if t.sample == nil {
		return errors.New("there is no data in it")
	}
	if t.complete = t.reader.row == nil; t.complete {
		if err := t.begin(); err != nil {
			return err
		}
	}
	if t.reader.end != nil {
		if err := t.reader.end(); err != nil {
			return err
		}
	}
	if t.header.Runs == 0 {
		return errors.New("there are no runs in it")
	}
	t.notePassed(t.blanks, "empty row")
	t.notePassed(t.comments, "comment")
	t.notePassed(t.headers, "repeated header")
	return t.flush()
}

// endRow ends a run, or this many, that lies in one row.
func (t *table) endRow(r *row, runs int64) error {
	stratum, err := t.stratum(r)
	if err != nil {
		return err
	}
	return t.endRun(r.number, stratum, runs)
}

// stratum is "" without --by. Letter case makes no difference.
func (t *table) stratum(r *row) (string, error) {
	name := r.cell(t.by)
	if t.by != none && (name == "" || name == "NA") {
		return "", rowError(r.number, "the stratum in %s is missing; mend or remove the row, or leave out --by", t.describe(t.by))
	}
	return strings.ToLower(name), nil
}
