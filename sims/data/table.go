package data

import (
	"bytes"
	"errors"
	"io"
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
	*output
	rule   *rules.Rule
	names  *names
	source source

	sample   []*row // the first rows of data
	complete bool   // the sample is the whole file
	head     *row   // nil if there is no header
	doubt    string // that the first row may be one
	width    int
	spaced   bool // spaces separate the cells
	mark     byte // the decimal mark, beside the point

	by     int // the column of the strata, or none
	strata map[string]string

	spread   func(*row) // nil unless a column holds lists
	extended []int      // the memory of across

	blanks, comments, repeats int // rows passed over
}

// A reader takes the rows of one layout. Only row is needed.
type reader struct {
	row  func(*row) error
	bulk func() // takes the plain rows that come next straight from the source
	end  func() error
	open bool // it takes cells past the table's width
}

// survey reads the first rows and finds where the data begins.
func (t *table) survey() error {
	var comment *row // the last one before the data, which may be its header
	for size := 0; len(t.sample) < sampleRows && (size < sampleBytes || len(t.sample) < 2); {
		r, err := t.source.next()
		if t.complete = errors.Is(err, io.EOF); t.complete {
			break
		} else if err != nil {
			return err
		}
		switch {
		case !t.passOver(r):
			t.sample, size = append(t.sample, r.clone()), size+len(r.cells)+len(r.cells[0])
		case r.comment && len(t.sample) == 0:
			comment = r.clone()
		}
	}
	if len(t.sample) == 0 {
		return errors.New("there is no data in it")
	}
	t.findHeader(comment)
	if len(t.sample) == 0 {
		return rowError(t.head.number, "there is a header but no data")
	}
	for _, r := range t.sample {
		if err := refusePrintout(r); err != nil {
			return err
		}
	}
	if t.mark = '.'; slices.ContainsFunc(t.sample, func(r *row) bool { return slices.ContainsFunc(r.cells, hasDecimalComma) }) {
		t.mark = ','
		t.note("decimal commas")
	}
	return nil
}

// refusePrintout objects to what printing a whole array gives: rows run together, or left out.
func refusePrintout(r *row) error {
	for i, cell := range r.cells {
		if bytes.HasSuffix(cell, []byte("]")) && cell[0] != '[' && bytes.HasPrefix(r.cell(i+1), []byte("[")) {
			return rowError(r.number, "it holds a list of lists; write one run a row")
		} else if string(cell) == "..." {
			return rowError(r.number, `"..." stands for data that printing left out; save it all, as with savetxt or to_csv`)
		}
	}
	return nil
}

func hasDecimalComma(cell []byte) bool {
	if bytes.IndexByte(cell, ',') < 0 {
		return false
	}
	_, grouped := ungroup(cell)
	return !grouped && !notDecimal(cell)
}

// passOver counts a row that holds no run, for the reading to mention.
func (t *table) passOver(r *row) bool {
	switch {
	case r.comment:
		t.comments++
	case r.blank():
		t.blanks++
	default:
		return false
	}
	return true
}

func (t *table) readAll(reader reader) error {
	for _, r := range t.sample {
		if err := t.readRow(&reader, r); err != nil {
			return err
		}
	}
	for !t.complete {
		if reader.bulk != nil {
			reader.bulk()
		}
		r, err := t.source.next()
		if t.complete = err != nil && errors.Is(err, io.EOF); err == nil && !t.passOver(r) {
			err = t.readRow(&reader, r)
		}
		if err != nil && !t.complete {
			return err
		}
	}
	if reader.end != nil {
		if err := reader.end(); err != nil {
			return err
		}
	}
	t.noteSome(t.blanks, "empty row", "passed over")
	t.noteSome(t.comments, "comment", "passed over")
	t.noteSome(t.repeats, "repeated header", "passed over")
	if t.header.Runs == 0 {
		return errors.New("there are no runs in it")
	}
	return t.flush()
}

func (t *table) readRow(reader *reader, r *row) error {
	// Files may be joined end to end, but a header of numbers is like a run.
	if t.head != nil && slices.EqualFunc(r.cells, t.head.cells, bytes.Equal) && t.kindOf(r.cells[0])&aNumber == 0 {
		t.repeats++
		return nil
	}
	if len(r.cells) > t.width && !reader.open && r.width() > t.width {
		return rowError(r.number, "it has %d cells where the others have %d; mend or remove it", r.width(), t.width)
	}
	if t.spread != nil {
		if t.spread(r); r.fits() != nil {
			return r.fits()
		}
	}
	return reader.row(r)
}

func (t *table) noteSome(n int, noun, fate string) {
	if n > 0 {
		t.note("%s %s", plural(n, noun), fate)
	}
}

// endRow ends a run, or this many, that lies in one row.
func (t *table) endRow(r *row, runs int64) error {
	if t.by != none {
		stratum, err := t.stratum(r)
		if err != nil {
			return err
		}
		t.batch.Strata = append(t.batch.Strata, stratum)
	}
	return t.endRun(r.number, runs)
}

func (t *table) stratum(r *row) (string, error) {
	cell := r.cell(t.by)
	if name, ok := t.strata[string(cell)]; ok {
		return name, nil
	}
	if len(cell) == 0 || string(cell) == "NA" {
		return "", rowError(r.number, "the stratum in %s is missing; mend or remove the row, or leave out --by", t.describe(t.by))
	}
	name := string(cell)
	if len(t.strata) < 1<<12 { // only to save allocating it again
		t.strata[name] = name
	}
	return name, nil
}

// ambiguous is the error for a file that can be read in more than one way. Any of the flags settles it.
func ambiguous(what string, flags ...string) error {
	return errors.New(what + "; say which with " + strings.Join(flags, ", or "))
}
