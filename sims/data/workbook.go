package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"
)

// A sheet is a source of the rows of one sheet of a workbook.
type sheet struct {
	book *excelize.File
	rows *excelize.Rows
	row  row
}

func openWorkbook(in io.Reader, t *table) (*sheet, error) {
	packed, err := io.ReadAll(io.LimitReader(in, maxWorkbook+1))
	if err != nil {
		return nil, err
	}
	if len(packed) > maxWorkbook {
		return nil, fmt.Errorf("the workbook is larger than the limit of %d MiB; save it as CSV, which has none", maxWorkbook>>20)
	}
	s := new(sheet)
	if s.book, err = excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: maxUnpacked}); err != nil {
		return nil, unreadable(err)
	}
	if err := s.choose(t); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func unreadable(err error) error {
	return fmt.Errorf("cannot read this as an .xlsx workbook (%w); save it as CSV", err)
}

// choose opens the first sheet that holds a number or a draw, and names the others.
func (s *sheet) choose(t *table) error {
	chosen, usable := "", func(cell []byte) bool { return t.kindOf(cell)&(aNumber|draws) != 0 }
	for _, name := range s.book.GetSheetList() {
		filled, found, err := false, false, s.open(name)
		for err == nil && !found && s.row.number < sampleRows {
			if _, err = s.next(); err == nil {
				filled, found = filled || !s.row.blank(), slices.ContainsFunc(s.row.cells, usable)
			}
		}
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case found && chosen == "":
			chosen = name
			t.note("sheet %s", quote(name))
		case filled:
			t.note("sheet %s was not read", quote(name))
		}
	}
	if chosen == "" {
		return errors.New("no sheet of the workbook holds a number or a draw; if the draws have other names, give --labels")
	}
	return s.open(chosen)
}

func (s *sheet) open(name string) (err error) {
	if s.rows != nil {
		s.rows.Close()
	}
	s.row.number = 0
	if s.rows, err = s.book.Rows(name); err != nil {
		return unreadable(err)
	}
	return nil
}

func (s *sheet) next() (*row, error) {
	if !s.rows.Next() {
		if err := s.rows.Error(); err != nil {
			return nil, unreadable(err)
		}
		return nil, io.EOF
	}
	r := &s.row
	if r.number++; r.number > excelize.TotalRows {
		return nil, unreadable(excelize.ErrMaxRows)
	}
	// Without RawCellValue, numbers come rounded as they are displayed.
	cells, err := s.rows.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, unreadable(err)
	}
	r.cells = r.cells[:0]
	for _, cell := range cells {
		r.cells = append(r.cells, trim([]byte(cell), 0))
	}
	return r, nil
}

// close removes the temporary files of a large workbook.
func (s *sheet) close() {
	if s.rows != nil {
		s.rows.Close()
	}
	s.book.Close()
}
