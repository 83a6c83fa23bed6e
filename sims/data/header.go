package data

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// findHeader takes the titles and the header off the sample.
func (t *table) findHeader() error {
	first := t.firstRun()
	switch {
	case first == 0 && t.saidToBeHeader(t.sample[0]), first+1 < len(t.sample) && t.numbersTheColumns(t.sample[first], t.sample[first+1]):
		first++
	case len(t.sample) == 1 && len(t.sample[0].cells[0]) > 1 && t.sample[0].width() > 1 && isRowNumbers(t.sample[0].cells[0]):
		first = 1 // with no data to be unlike, the other headings pass for labels
	case first > 1 && t.width == 1 && t.measure(t.sample[first-2].cells[0]) != "" && t.measure(t.sample[first-1].cells[0]) == "":
		first-- // a measure's name is no title, so what follows it is a slip
	}
	if first == len(t.sample) {
		return rowError(t.sample[first-1].number, "there is a header but no data")
	}
	titles := t.sample[:first]
	t.sample = t.sample[first:]
	switch {
	case first > 0 && t.adopt(titles[first-1]):
		titles = titles[:first-1]
	case first == 0 && t.comment != nil && t.comment.width() == t.width && t.adopt(t.comment):
		t.comments.rows--
	default:
		t.doubtFirstRow()
	}
	if len(titles) > 0 {
		t.notePassed(passed{len(titles), titles[0].number}, "title row")
	}
	if t.head != nil {
		t.note("row %d is the header", t.head.number)
	}
	return nil
}

// firstRun sets the table's width, and finds where the sample begins to look like its later half.
// A row that is at all like the data counts, so that a slip in the first run is an error and not a header.
func (t *table) firstRun() int {
	body := t.sample[len(t.sample)/2:]
	t.width, _ = commonest(body, func(r *row) int { return max(r.width(), 1) })
	kinds := make([]kind, min(t.width, 64))
	for column := range kinds {
		kinds[column] = t.holds(column, body)
	}
	first := slices.IndexFunc(t.sample, func(r *row) bool {
		like, unlike := t.compare(r, kinds)
		return like > 0 && unlike == 0
	})
	if first < 0 { // nothing is recognised, so the first row is the header only if it sounds like one
		if all(t.sample[0].cells, isHeading) && !t.sharesLabel(t.sample[0]) {
			return 1
		}
		return 0
	}
	for ; first > 0; first-- {
		above := t.sample[first-1]
		like, _ := t.compare(above, kinds)
		if len(above.cells) < t.width || like == 0 && above.width() > 0 && !t.sharesLabel(above) {
			break
		}
	}
	return first
}

// compare counts a row's cells that are like their column's, and unlike.
func (t *table) compare(r *row, kinds []kind) (like, unlike int) {
	// Any heading would pass for a partition's label, so other columns are a better guide.
	skipLabels := t.rule.Colours != nil && (slices.Contains(kinds, aNumber) || slices.Contains(kinds, aSequence))
	for column, want := range kinds {
		switch cell := r.cell(column); {
		case cell == "", !want.isData(), want == aDraw && skipLabels:
		case t.resembles(cell, want):
			like++
		default:
			unlike++
		}
	}
	return like, unlike
}

// resembles reports whether a cell may be one of a column's, though perhaps with a slip in it.
func (t *table) resembles(cell string, want kind) bool {
	switch k := t.kindOf(cell); {
	case k == want, k == aGap, t.Labels != "" && isNumber(cell):
		return true
	case t.rule.Colours != nil && want != aSequence && cell != "0" && !strings.ContainsFunc(cell, unicode.IsLetter):
		return true // sizes such as "3 1" mix with a lone 4, but a lone 0 is pandas' header
	case k == otherText && !strings.Contains(cell, " "):
		_, err := strconv.ParseFloat(cell, 64) // Inf
		return err == nil || isDigit(cell[0]) || want.isDraws() && t.names.nearlyInitials(cell)
	default:
		return k.isDraws() && want.isDraws() && t.rule.Colours == nil // a run may have just one draw
	}
}

// sharesLabel reports whether a partition's row ends in what sounds like a heading, such as t1, but is a label in a different row.
func (t *table) sharesLabel(r *row) bool {
	last := r.cell(r.width() - 1)
	return t.rule.Colours != nil && t.kindOf(last) == otherText && slices.ContainsFunc(t.sample, func(other *row) bool {
		return !slices.Equal(r.cells, other.cells) && slices.Contains(other.cells, last)
	})
}

// saidToBeHeader is true with --header, and of a row that has a word which another flag names.
func (t *table) saidToBeHeader(r *row) bool {
	if t.Header != nil {
		return *t.Header
	}
	return slices.ContainsFunc(r.cells, func(cell string) bool {
		return cell != "" && !isDigits(cell) && (cell == t.Column || cell == t.By)
	})
}

// numbersTheColumns recognises a header that counts 0, 1, 2 and cannot be a run: it has
// a heading over the row numbers, as pandas writes, or goes past the digits in --labels.
func (t *table) numbersTheColumns(r, below *row) bool {
	cells := r.filled()
	countsUp := func(cells []string) bool { return countsFrom(0, cells) || countsFrom(1, cells) }
	if len(cells) > 1 && isRowNumbers(cells[0]) && below.cell(0) != "" {
		return countsUp(cells[1:])
	}
	return t.Labels != "" && len(cells) > 2 && countsUp(cells) && t.kindOf(cells[len(cells)-1]) != aDraw
}

func countsFrom(start int, cells []string) bool {
	for i, cell := range cells {
		if cell != strconv.Itoa(start+i) {
			return false
		}
	}
	return len(cells) > 0
}

// doubtFirstRow weighs a first row of 0, or of 0,1,2, which is how pandas heads unnamed columns that have no index.
// If it could be a run it stays one, as to drop a run for its value would be a bias.
func (t *table) doubtFirstRow() {
	r, rest := t.sample[0], t.sample[1:]
	if !countsFrom(0, r.filled()) || r.width() < t.width || len(rest) == 0 || t.Header != nil && !*t.Header {
		return
	}
	// One more run of a kind that the file has anyway, or at the end of a histogram's range, does
	// no harm. One more draw shifts all the rest.
	oneDraw := t.Layout == asLong || t.width == 1 && t.Labels != "" && t.Draws != 1
	harmless := !oneDraw && (t.width == 2 && t.consecutive(0) || slices.ContainsFunc(rest, func(other *row) bool { return slices.Equal(other.cells, r.cells) }))
	if t.Header != nil || !harmless && t.lacksTotal(r) {
		t.head, t.width, t.sample = r, r.width(), rest
		return
	}
	t.note("row %d is taken as data (--header if it only numbers the columns)", r.number)
	t.header.Harmless = harmless
	t.header.Doubt = rowError(r.number, "%v", ambiguous("this may be data, or the header that pandas gives to unnamed columns", "--header", "--no-header"))
}

// lacksTotal reports whether the counts of the other rows have a total that 0,1,2 does not. A run that halts may lack it too.
func (t *table) lacksTotal(r *row) bool {
	if t.width == 1 || t.Labels != "" || t.rule.Until != nil {
		return false
	}
	sum, common := t.commonSum(t.newSpan(t.columns()))
	return common && sum > 0 && int(sum) != r.width()*(r.width()-1)/2
}

// adopt makes a row the header, if it is wide enough.
func (t *table) adopt(r *row) bool {
	width := r.width()
	switch {
	case width != t.width-1:
	case len(r.cells) == t.width && t.consecutive(width): // the row numbers come last
		width++
	case len(r.cells) < t.width && (t.sample[0].quoted || t.width > 2) && t.consecutive(0):
		// R's write.table gives the row names no heading. Two bare columns under one word may be a titled histogram.
		r.cells = slices.Insert(r.cells, 0, "")
		width++
	}
	// Spaces split a title into more words than there are columns.
	if width < t.width || t.spaced && all(t.sample, func(below *row) bool { return len(below.cells) < width }) {
		return false
	}
	t.head, t.width = r, width
	return true
}
