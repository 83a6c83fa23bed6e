package data

import (
	"slices"

	"example.com/polya/rules/formula"
)

// A seating renumbers a partition's labels in order of appearance.
//
// A label not seen before stands for a colour that is there but was never
// drawn, or else for a new one. Where that leaves a choice that matters, the
// labels must count the colours as they appear, from 0 or 1.
type seating struct {
	*table
	numeric  bool  // the labels are numbers, so any other is a slip
	numbered bool  // the labels must count the colours
	base     int32 // from this

	codes   map[string]int32 // of labels that are not small numbers
	colours map[int32]int32  // by code, within one run
}

func (t *table) newSeating(labels *span) *seating {
	s := &seating{table: t, codes: map[string]int32{}, colours: map[int32]int32{}, base: 1}
	s.numeric = labels.items == nil && t.kinds[labels.columns[0]] == aNumber
	c := t.rule.Colours
	undrawn := slices.Concat(c.Start, c.Arrive)
	neverNew := c.New.Op == formula.Const && c.New.Value.Sign() == 0
	if s.numbered = len(undrawn) > 0 && (!neverNew || slices.Min(undrawn) != slices.Max(undrawn)); !s.numbered {
		t.note("labels are renumbered in order of appearance")
		return s
	}
	for _, r := range t.sample {
		if slices.ContainsFunc(labels.entries(r), func(e entry) bool { return s.code(e.text) == 0 }) {
			s.base = 0
		}
	}
	t.note("labels count the colours from %d, the starting ones first", s.base)
	return s
}

// code is a label's own number if it is a small one, and otherwise negative.
func (s *seating) code(label string) int32 {
	if number, ok := parseNumber(label, s.decimalCommas); ok && isCount(number) && number < 1<<31 {
		return int32(number)
	}
	code, known := s.codes[label]
	if !known {
		code = int32(-1 - len(s.codes))
		s.codes[label] = code
	}
	return code
}

// appendCodes is the parser of a part of a run, which must be renumbered once it is whole.
func (s *seating) appendCodes(path []int32, labels []entry) ([]int32, error) {
	for _, e := range labels {
		// A row of two-letter labels may have an "na" in it, but R's is in capitals.
		if isMissing(e.text) && e.text != "na" {
			return nil, s.missing(e)
		}
		code := s.code(e.text)
		if code < 0 && s.numeric && !isNumber(e.text) {
			return nil, s.notNumber(e)
		}
		path = append(path, code)
	}
	return path, nil
}

// appendRun is the parser of a whole run.
func (s *seating) appendRun(path []int32, labels []entry) ([]int32, error) {
	clear(s.codes)
	longer, err := s.appendCodes(path, labels)
	if err != nil {
		return nil, err
	}
	return longer, s.renumber(longer[len(path):], labels[0].row)
}

// renumber turns one run's codes into a path.
func (s *seating) renumber(run []int32, row int) error {
	clear(s.colours)
	present := int32(len(s.rule.Colours.Start))
	for i, code := range run {
		colour, seen := s.colours[code]
		if s.numbered {
			if colour = code - s.base; colour < 0 || colour > present {
				return rowError(row, "draw %d has a label out of turn; this rule has colours that exist before they are drawn, "+
					"so number them all in order of appearance, from %d, or write their sizes and give --layout counts", i+1, s.base)
			}
		} else if !seen {
			colour = int32(len(s.colours))
			s.colours[code] = colour
		}
		run[i], present = colour, max(present, colour+1)+int32(len(s.rule.Colours.Arrive))
	}
	return nil
}
