package data

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A row is a line of text or of a sheet. Its memory is reused for the next.
type row struct {
	number  int
	cells   []string // without quotes or surrounding space
	comment bool     // it began with #, which the cells leave out
	quoted  bool     // it began with a quote
}

// An entry is a cell, or one item of a list in a cell, with its place for messages.
type entry struct {
	text        string
	row, column int
}

// none stands for a column that the file does not have.
const none = -1

// cell is empty in a column that the row does not have.
func (r *row) cell(column int) string {
	if column != none && column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

func (r *row) at(column int) entry { return entry{r.cell(column), r.number, column} }

// width leaves out the empty cells at the end.
func (r *row) width() int {
	width := len(r.cells)
	for width > 0 && r.cells[width-1] == "" {
		width--
	}
	return width
}

func (r *row) filled() []string { return r.cells[:r.width()] }

// blank is false for one empty cell, written "", which is how pandas saves a missing value.
func (r *row) blank() bool { return len(r.cells) != 1 && r.width() == 0 }

func (r *row) clone() *row {
	c := *r
	c.cells = slices.Clone(r.cells)
	return &c
}

func rowError(number int, format string, args ...any) error {
	return fmt.Errorf("row %d: %s", number, fmt.Sprintf(format, args...))
}

func tooManyCells(number int) error {
	return rowError(number, "it has more than the limit of %d cells; write one run, or one draw, a row", maxCells)
}

// ambiguous is the error for a file that can be read in more than one way. Any of the flags settles it.
func ambiguous(what string, flags ...string) error {
	return errors.New(what + "; say which with " + strings.Join(flags, ", or "))
}

// quote shows a cell in a message.
func quote(cell string) string {
	if len(cell) > 40 {
		return fmt.Sprintf("%.40q...", cell)
	}
	return fmt.Sprintf("%q", cell)
}
