package data

import (
	"bytes"
	"slices"
	"strings"
)

// A kind is the set of things that a cell could be. Other text has none.
type kind uint8

const (
	aNumber kind = 1 << iota
	aDraw
	aSequence // several draws
	aGap      // a mark such as NA

	draws = aDraw | aSequence
)

var (
	sheetErrors = []string{"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?"}
	gaps        = append([]string{"", "na", "n/a", "<na>", "nan", "null", "none", "nil", "missing", "?", "-", "."}, sheetErrors...)
)

func isMissing(cell []byte) bool {
	return len(cell) < 8 && (len(cell) == 0 || !isDigit(cell[0])) && slices.ContainsFunc(gaps, func(gap string) bool {
		return len(gap) == len(cell) && strings.EqualFold(gap, string(cell))
	})
}

func (t *table) kindOf(cell []byte) (k kind) {
	if len(cell) == 0 {
		return aGap
	}
	if _, whole := parseWhole(cell); whole || !notDecimal(cell) {
		k = aNumber
	} else if _, grouped := ungroup(cell); grouped {
		k = aNumber
	}
	if t.rule.Colours != nil {
		if k == 0 && !isMissing(cell) && !isHeading(cell) {
			k = aDraw // any other text may be a label
		}
	} else if k == 0 || t.Labels != "" {
		if path, strange := t.names.append(nil, cell); len(path) > 1 {
			k |= aSequence
		} else if strange == nil {
			k |= aDraw
		}
	}
	if k == 0 && isMissing(cell) {
		return aGap
	}
	return k
}

// holds says what a column has in these rows: numbers, single draws or
// sequences, whichever are most; else other text; else only gaps.
func (t *table) holds(column int, rows []*row) kind {
	var numbers, singles, sequences, others int
	for _, r := range rows[:min(len(rows), 200)] {
		switch k := t.kindOf(r.cell(column)); {
		case k&aSequence != 0:
			sequences++
		case k&aDraw != 0:
			singles++
		case k == aNumber:
			numbers++
		case k == 0:
			others++
		}
	}
	switch {
	case numbers > 0 && numbers >= singles+sequences:
		return aNumber
	case sequences > singles:
		return aSequence
	case singles > 0:
		return aDraw
	case others > 0:
		return 0
	}
	return aGap
}

// findHeader takes the titles and the header off the sample. A row that is at
// all like the data stays, so that a slip in the first run is an error.
func (t *table) findHeader(comment *row) {
	body := t.sample[len(t.sample)/2:]
	t.width = commonWidth(body)
	kinds := make([]kind, min(t.width, 64))
	for column := range kinds {
		kinds[column] = t.holds(column, body)
	}
	first := slices.IndexFunc(t.sample, func(r *row) bool {
		like, unlike := t.compare(r, kinds)
		return like > 0 && unlike == 0 && r.width() > 0
	})
	if first < 0 { // nothing is recognised: the first row is the header only if it sounds like one
		first = 0
		if !slices.ContainsFunc(t.sample[0].cells, func(cell []byte) bool { return !isHeading(cell) }) && !t.recurs(t.sample[0]) {
			first = 1
		}
	}
	for ; first > 0 && len(t.sample[first-1].cells) >= t.width; first-- {
		if like, _ := t.compare(t.sample[first-1], kinds); like == 0 && !t.recurs(t.sample[first-1]) {
			break
		}
	}
	if first == 0 && t.saidToBeHeader(t.sample[0]) || first+1 < len(t.sample) && t.numbersTheColumns(t.sample[first], t.sample[first+1]) {
		first++
	}
	above := t.sample[:first]
	t.sample = t.sample[first:]
	if first > 0 && t.adopt(above[first-1]) {
		above = above[:first-1]
	} else if first == 0 && comment != nil && comment.width() == t.width && t.adopt(comment) {
		t.comments--
	}
	if len(above) > 0 {
		t.note("%s above the data passed over, from %s", plural(len(above), "title row"), quote(bytes.Join(above[0].cells[:above[0].width()], []byte(" "))))
	}
	if t.head != nil {
		t.note("row %d is the header", t.head.number)
	}
}

// saidToBeHeader is true with --header, and of a row that has a word which another flag names.
func (t *table) saidToBeHeader(r *row) bool {
	return t.Header != nil && *t.Header || slices.ContainsFunc(r.cells, func(cell []byte) bool {
		return len(cell) > 0 && !isDigits(cell) && (string(cell) == t.Column || string(cell) == t.By)
	})
}

func commonWidth(rows []*row) int {
	counts, common := map[int]int{}, 1
	for _, r := range rows {
		width := max(r.width(), 1)
		if counts[width]++; counts[width] >= counts[common] {
			common = width
		}
	}
	return common
}

// compare counts a row's cells that are like their column's, and unlike.
func (t *table) compare(r *row, kinds []kind) (like, unlike int) {
	if r.width() == 0 {
		return 1, 0
	}
	for column, want := range kinds {
		cell := r.cell(column)
		if want&(aNumber|draws) == 0 || len(cell) == 0 {
			continue
		}
		if want&draws != 0 {
			want = draws
		}
		k := t.kindOf(cell)
		slip := k == 0 && !bytes.ContainsRune(cell, ' ') && (isDigit(cell[0]) || want == draws && t.names.nearlyInitials(cell))
		if k&(want|aGap) != 0 || slip || k == aNumber && t.Labels != "" {
			like++
		} else {
			unlike++
		}
	}
	return like, unlike
}

// recurs reports whether a row of a partition ends in a label that another row has too.
func (t *table) recurs(r *row) bool {
	return t.rule.Colours != nil && slices.ContainsFunc(t.sample, func(other *row) bool {
		return other != r && r.width() > 0 && !slices.EqualFunc(r.cells, other.cells, bytes.Equal) &&
			slices.ContainsFunc(other.cells, func(cell []byte) bool { return bytes.Equal(cell, r.cells[r.width()-1]) })
	}) && t.kindOf(r.cells[r.width()-1]) == 0
}

// numbersTheColumns recognises a header that counts 0, 1, 2, as pandas writes for an array.
func (t *table) numbersTheColumns(r, below *row) bool {
	cells := r.cells[:r.width()]
	indexed := len(cells) > 1 && isRowNumbers(heading(cells[0])) && len(below.cell(0)) > 0
	if indexed {
		cells = cells[1:]
	}
	for i, cell := range cells {
		first, _ := parseWhole(cells[0])
		if n, ok := parseWhole(cell); !ok || first > 1 || n != first+float64(i) {
			return false
		}
	}
	if indexed || t.Labels != "" && len(cells) > 2 && t.kindOf(cells[len(cells)-1])&aDraw == 0 {
		return true
	}
	if r.number > 1 || t.spaced || string(r.cell(0)) != "0" {
		return false
	}
	// With no index it could be a run, unless the others are counts of a total that it lacks.
	// To drop a run for its value would bias the rest, so the reading only mentions the doubt.
	if sum, common := t.commonSum(t.all(), true); common && sum > 0 && len(cells) > 1 && 2*int(sum) != len(cells)*(len(cells)-1) {
		return true
	}
	t.doubt = "row 1 is taken as data (--header if it only numbers the columns)"
	t.note("%s", t.doubt)
	return false
}

// adopt makes a row the header, if it is wide enough.
func (t *table) adopt(r *row) bool {
	// R's write.table gives the row names no heading. Two bare columns under one word may be a titled histogram.
	if r.width() == t.width-1 && len(r.cells) < t.width && len(t.sample) > 0 &&
		(t.sample[0].quoted || t.width > 2) && t.consecutive(0) {
		r.cells = slices.Insert(r.cells, 0, nil)
	}
	width := r.width()
	if width == t.width-1 && len(r.cells) == t.width && t.consecutive(width) {
		width++ // the row numbers come last
	}
	// Spaces split a title into more words than there are columns.
	reached := func(below *row) bool { return len(below.cells) >= width }
	if len(t.sample) > 0 && (width < t.width || t.spaced && !slices.ContainsFunc(t.sample, reached)) {
		return false
	}
	t.head, t.width = r, width
	return true
}
