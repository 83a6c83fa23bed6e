package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	zipSignature = "PK\x03\x04"
	sheetSkim    = 100 // rows in which a sheet must show data
)

// readWorkbook reads the first sheet that holds a number or a draw, and names the others.
func (t *table) readWorkbook(in io.Reader) error {
	packed, err := io.ReadAll(io.LimitReader(in, maxWorkbook+1))
	if err != nil {
		return err
	}
	if len(packed) > maxWorkbook {
		return fmt.Errorf("the workbook is larger than the limit of %d MiB; save it as CSV, which has none", maxWorkbook>>20)
	}
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: maxUnpacked})
	if err != nil {
		return unreadable(err)
	}
	defer book.Close()

	chosen := ""
	for _, sheet := range book.GetSheetList() {
		filled, usable := false, false
		err := eachRow(book, sheet, sheetSkim, func(r *row) error {
			filled = filled || !r.blank()
			usable = usable || slices.ContainsFunc(r.cells, func(cell string) bool { return t.kindOf(cell).isData() })
			return nil
		})
		switch {
		case err != nil:
			return err
		case usable && chosen == "":
			chosen = sheet
			t.note("sheet %s", quote(sheet))
		case filled:
			t.note("sheet %s was not read", quote(sheet))
		}
	}
	if chosen == "" {
		return errors.New("no sheet of the workbook holds a number or a draw; if the draws have other names, give --labels")
	}
	return eachRow(book, chosen, math.MaxInt, t.take)
}

// eachRow streams a sheet, as far as its last row or this one. (GetRows would stop at a broken row in silence.)
func eachRow(book *excelize.File, sheet string, last int, take func(*row) error) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return unreadable(err)
	}
	defer rows.Close()
	for r := (&row{number: 1}); r.number <= last && rows.Next(); r.number++ {
		// Without RawCellValue, numbers come rounded as they are displayed.
		if r.cells, err = rows.Columns(excelize.Options{RawCellValue: true}); err != nil {
			return unreadable(err)
		}
		for i, cell := range r.cells {
			r.cells[i] = strings.TrimSpace(cell)
		}
		r.cells = r.filled()
		if err := take(r); err != nil {
			return err
		}
	}
	if err := rows.Error(); err != nil {
		return unreadable(err)
	}
	return nil
}

func unreadable(err error) error {
	return fmt.Errorf("cannot read this as an .xlsx workbook (%w); save it as CSV", err)
}
