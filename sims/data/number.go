package data

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// A printed number keeps how finely it was written.
type printed struct {
	value            float64
	digits, decimals int
}

func isDigit(b byte) bool { return b-'0' < 10 }

func isDigits(cell []byte) bool { return len(cell) > 0 && len(bytes.TrimLeft(cell, "0123456789")) == 0 }

// parseWhole is the quick way for a cell of a few digits.
func parseWhole(cell []byte) (float64, bool) {
	var whole int64
	for _, b := range cell {
		if !isDigit(b) {
			return 0, false
		}
		whole = 10*whole + int64(b-'0')
	}
	return float64(whole), len(cell) > 0 && len(cell) < 16
}

// parseNumber reads a finite decimal or percentage, whose decimal mark is a point or mark.
func parseNumber(cell []byte, mark byte) (p printed, ok bool) {
	var room [64]byte
	if len(cell) > len(room) {
		return p, false
	}
	plain := room[:0]
	if rest, minus := bytes.CutPrefix(cell, []byte("−")); minus {
		plain, cell = append(plain, '-'), rest
	}
	cell, percent := bytes.CutSuffix(cell, []byte("%"))
	fraction := false
mantissa:
	for i, b := range cell {
		switch {
		case isDigit(b):
			if p.digits > 0 || b != '0' {
				p.digits++
			}
			if fraction {
				p.decimals++
			}
		case b == '.' || b == mark:
			b, fraction = '.', true
		case (b == 'e' || b == 'E') && i > 0:
			exponent, _ := strconv.Atoi(string(cell[i+1:])) // ParseFloat refuses one that is no number
			p.decimals, plain = p.decimals-exponent, append(plain, cell[i:]...)
			break mantissa
		case i > 0 || b != '-' && b != '+':
			return p, false
		}
		plain = append(plain, b)
	}
	var err error
	if p.value, err = strconv.ParseFloat(string(plain), 64); percent {
		p.value, p.decimals = p.value/100, p.decimals+2
	}
	return p, err == nil
}

// ungroup reads a number that may be in groups of thousands: 1,343 or 1.343 or 1 343.
func ungroup(cell []byte) (float64, bool) {
	groups := bytes.FieldsFunc(cell, func(r rune) bool { return bytes.ContainsRune([]byte(",.'’_ \u00a0\u202f"), r) })
	if len(groups) < 2 || len(groups[0]) > 3 || !isDigit(cell[0]) || cell[0] == '0' {
		return 0, false
	}
	for _, group := range groups[1:] {
		if len(group) != 3 {
			return 0, false
		}
	}
	return parseWhole(bytes.Join(groups, nil))
}

func isCount(x float64) bool { return x >= 0 && x <= 1<<53 && x == math.Trunc(x) }

// number reads a cell that must be one, and keeps the header's account of the digits.
func (t *table) number(r *row, column int) (float64, error) {
	cell := r.cell(column)
	if whole, ok := parseWhole(cell); ok {
		return whole, nil
	}
	p, ok := parseNumber(cell, t.mark)
	if !ok {
		return 0, t.notNumber(r, column)
	}
	if p.value != math.Trunc(p.value) {
		// Past 15 digits it is the float that rounds, and not the printing.
		t.header.Digits, t.header.Decimals = min(max(t.header.Digits, p.digits), 15), max(t.header.Decimals, p.decimals)
	}
	return p.value, nil
}

// count reads a cell that must be a whole number.
func (t *table) count(r *row, column int) (float64, error) {
	x, ok := t.ungrouped(r, column, t.mark)
	if !ok {
		return 0, t.notNumber(r, column)
	}
	if !isCount(x) {
		return 0, rowError(r.number, "%s in %s is not a count, which is a whole number from 0 to 2^53", quote(r.cell(column)), t.describe(column))
	}
	return x, nil
}

// ungrouped takes 1,343 and 1.343 for thousands, unless the column's first numbers all have a mark, as in 27.000.
func (t *table) ungrouped(r *row, column int, mark byte) (float64, bool) {
	cell := r.cell(column)
	if whole, ok := parseWhole(cell); ok {
		return whole, true
	}
	p, ok := parseNumber(cell, mark)
	bare := func(r *row) bool { return isDigits(r.cell(column)) }
	if whole, grouped := ungroup(cell); grouped && (!ok || slices.ContainsFunc(t.sample[:min(len(t.sample), 20)], bare)) {
		return whole, true
	}
	return p.value, ok
}

func (t *table) notNumber(r *row, column int) error {
	cell := r.cell(column)
	if _, grouped := ungroup(cell); grouped {
		return rowError(r.number, "%s in %s may be thousands or a decimal; write it with no separator, or with a decimal point",
			quote(cell), t.describe(column))
	}
	if isMissing(cell) {
		return t.missing(r, column)
	}
	return rowError(r.number, "%s in %s is not a finite number; mend or remove the row, or choose another column with --column",
		quote(cell), t.describe(column))
}

func (t *table) missing(r *row, column int) error {
	return rowError(r.number, "the value in %s is missing (%s); mend or remove the row, or choose another column with --column",
		t.describe(column), quote(r.cell(column)))
}
