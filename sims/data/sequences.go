package data

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// sequences reads one run a row: a draw a cell, or all in one cell.
func (t *table) sequences() (reader, error) {
	if err := t.doubtSequences(); err != nil {
		return reader{}, err
	}
	t.noteUse("draws", t.data)
	s := t.newSpan(t.data)
	parse := t.drawParser(len(t.data) == 1 || t.kinds[t.data[0]] == aSequence)
	if t.rule.Colours != nil {
		oneCell := len(t.data) == 1 && all(t.sample, func(r *row) bool { return r.width() <= t.width })
		if s.findLists(); oneCell && s.items == nil && t.Draws != 1 { // as in AABAC
			s.items = func(cell string) iter.Seq[string] { return strings.SplitSeq(cell, "") }
		}
		parse = t.newSeating(s).appendRun
	}
	read := s.reader(func(r *row, entries []entry) (err error) {
		// Padding is how a table holds runs of different lengths, but these should all be as long as the horizon.
		if n := len(entries); n < min(len(t.data), t.Draws) && t.data[n] < len(r.cells) && t.rule.Until == nil {
			return rowError(r.number, "the draw in %s is missing; mend or remove the row, or leave out --draws if runs differ in length", t.describe(t.data[n]))
		}
		start := len(t.draws)
		if t.draws, err = parse(t.draws, entries); err == nil {
			t.endPath(start)
		}
		return err
	})
	if t.rule.Colours == nil && len(t.data) == 1 {
		read.quick = t.takeLetters
	}
	return read, nil
}

// doubtSequences objects to numbers beside one column of text.
func (t *table) doubtSequences() error {
	numbers := t.holding(aNumber)
	if t.rule.Colours != nil || t.Column != "" || len(numbers) == 0 || len(t.data) != len(numbers)+1 {
		return nil
	}
	text, last := without(t.data, numbers)[0], slices.Max(numbers)
	if !t.kinds[text].isDraws() && last > text { // as in R's "[1] 37"
		return fmt.Errorf("%s holds neither numbers nor draws; if the values are in %s, give %s", t.describe(text), t.describe(last), t.flag(last))
	}
	return fmt.Errorf("beside the draws there are numbers in %s; if each row is still one run, give %s", t.describe(numbers...), t.flag(text))
}

// A parser appends the draws of some entries to a path.
type parser func(path []int32, entries []entry) ([]int32, error)

// drawParser parses the draws of a rule with fixed names, and several in a cell only if allowed.
func (t *table) drawParser(several bool) parser {
	return func(path []int32, entries []entry) ([]int32, error) {
		for _, e := range entries {
			if len(e.text) == 1 && t.names.letters[e.text[0]] != unknown { // the quick way for R,B,B
				path = append(path, t.names.letters[e.text[0]])
				continue
			}
			longer, strange := t.names.append(path, e.text)
			if added := len(longer) - len(path); added == 0 {
				return nil, t.notDraw(e, strange)
			} else if added > 1 && !several {
				return nil, t.notDraw(e, e.text)
			}
			path = longer
		}
		return path, nil
	}
}

// notDraw is the error for a part of an entry that is no draw.
func (t *table) notDraw(e entry, part string) error {
	if isMissing(e.text) {
		return t.missing(e)
	}
	if len(t.sample) == 1 && t.head == nil && all(t.sample[0].cells, func(cell string) bool { return !t.kindOf(cell).isData() }) {
		return rowError(e.row, "this is the only row, and seems to be a header with no data; if it is a run, name its draws with --labels")
	}
	labels := "--labels LABEL=DRAW,..."
	if len(part) <= 12 && all([]byte(part), isAlphanumeric) {
		labels = t.names.example(part)
	}
	e.text = part
	return t.refuse(e, fmt.Sprintf("is not a draw of this rule (%s), nor the initial of just one; mend the row, or say what it means, as in %s",
		strings.Join(t.rule.Names, ", "), labels))
}
