package data

import (
	"math"
	"strconv"
	"strings"
)

func isDigit(b byte) bool { return b-'0' < 10 }

func isDigits(cell string) bool { return cell != "" && strings.TrimLeft(cell, "0123456789") == "" }

func isCount(x float64) bool { return x >= 0 && x <= 1<<53 && x == math.Trunc(x) }

// exactDigits is as many as a float always holds exactly.
const exactDigits = 15

// leadingWhole reads the digits that text begins with, up to exactDigits.
func leadingWhole(text string) (value float64, digits int) {
	var whole int64
	for ; digits < min(len(text), exactDigits) && isDigit(text[digits]); digits++ {
		whole = 10*whole + int64(text[digits]-'0')
	}
	return float64(whole), digits
}

// standard respells a number as strconv reads it.
func standard(cell string, decimalCommas bool) string {
	if decimalCommas {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	if rest, minus := strings.CutPrefix(cell, "−"); minus {
		cell = "-" + rest
	}
	if rest, percent := strings.CutSuffix(cell, "%"); percent {
		cell = rest + "e-2"
	}
	return cell
}

// parseNumber reads a finite decimal or percentage.
func parseNumber(cell string, decimalCommas bool) (float64, bool) {
	if whole, digits := leadingWhole(cell); digits == len(cell) {
		return whole, digits > 0
	}
	cell = standard(cell, decimalCommas)
	if last := cell[len(cell)-1]; !isDigit(last) && last != '.' { // strconv would take NaN and Inf
		return 0, false
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil
}

// precision is how finely a number was printed: its significant digits, and its decimal places.
func precision(cell string) (digits, decimals int) {
	mantissa, exponent, _ := strings.Cut(strings.Replace(standard(cell, true), "E", "e", 1), "e")
	_, fraction, _ := strings.Cut(mantissa, ".")
	significant := strings.TrimLeft(mantissa, "+-0.")
	digits, decimals = len(significant)-strings.Count(significant, "."), len(fraction)
	if exponent != "" {
		shift, _ := strconv.Atoi(exponent)
		decimals -= shift
	}
	return digits, decimals
}

// parseGrouped reads a whole number in groups of thousands: 1,343 or 1.343 or 1 343.
func parseGrouped(cell string) (float64, bool) {
	if cell == "" || !isDigit(cell[0]) || cell[0] == '0' {
		return 0, false
	}
	groups := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(",.'’_ \u00a0\u202f", r) })
	if len(groups) < 2 || len(groups[0]) > 3 || !all(groups[1:], func(group string) bool { return len(group) == 3 }) {
		return 0, false
	}
	joined := strings.Join(groups, "")
	whole, digits := leadingWhole(joined)
	return whole, digits == len(joined)
}

func isGrouped(cell string) bool {
	_, ok := parseGrouped(cell)
	return ok
}

// isDecimal allows either decimal mark.
func isDecimal(cell string) bool {
	_, ok := parseNumber(cell, true)
	return ok
}

func isNumber(cell string) bool { return isDecimal(cell) || isGrouped(cell) }

func hasDecimalComma(cell string) bool {
	return strings.Contains(cell, ",") && isDecimal(cell) && !isGrouped(cell)
}

// parseCount takes 1,343 and 1.343 for thousands, unless the column's first numbers all have a mark, as in 27.000.
func (t *table) parseCount(e entry, decimalCommas bool) (float64, bool) {
	x, ok := parseNumber(e.text, decimalCommas)
	if len(e.text) < len("1,343") {
		return x, ok
	}
	marked := func(r *row) bool { return !isDigits(r.cell(e.column)) }
	if whole, grouped := parseGrouped(e.text); grouped && (!ok || !all(t.sample[:min(len(t.sample), 20)], marked)) {
		return whole, true
	}
	return x, ok
}

// number reads an entry that must be one, and keeps the header's account of the digits.
func (t *table) number(e entry) (float64, error) {
	if x, known := t.fractions[e.text]; known {
		return x, nil
	}
	x, ok := parseNumber(e.text, t.decimalCommas)
	if !ok {
		return 0, t.notNumber(e)
	}
	if x != math.Trunc(x) {
		if len(t.fractions) < 1<<13 && len(e.text) < 32 {
			t.fractions[strings.Clone(e.text)] = x
		}
		digits, decimals := precision(e.text)
		// Past 15 digits it is the float that rounds, and not the printing.
		t.header.Digits, t.header.Decimals = min(max(t.header.Digits, digits), exactDigits), max(t.header.Decimals, decimals)
	}
	return x, nil
}

// count reads an entry that must be a whole number.
func (t *table) count(e entry) (float64, error) {
	x, ok := t.parseCount(e, t.decimalCommas)
	if !ok {
		return 0, t.notNumber(e)
	}
	if !isCount(x) {
		return 0, t.refuse(e, "is not a count, which is a whole number from 0 to 2^53")
	}
	return x, nil
}

func (t *table) notNumber(e entry) error {
	switch {
	case isGrouped(e.text):
		return t.refuse(e, "may be thousands or a decimal; write it with no separator, or with a decimal point")
	case isMissing(e.text):
		return t.missing(e)
	}
	return t.refuse(e, "is not a finite number; mend or remove the row, or choose another column with --column")
}

func (t *table) missing(e entry) error {
	return rowError(e.row, "the value in %s is missing (%s); mend or remove the row, or choose another column with --column",
		t.describe(e.column), quote(e.text))
}

func (t *table) refuse(e entry, why string) error {
	return rowError(e.row, "%s in %s %s", quote(e.text), t.describe(e.column), why)
}
