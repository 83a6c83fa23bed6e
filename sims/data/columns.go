package data

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// none stands for a column that the file does not have.
const none = -1

// What headings say, in the form that heading gives them.
var (
	runWords = []string{"run", "urn", "rep", "replicate", "replication", "replica", "repetition", "sim", "simulation",
		"path", "trajectory", "realisation", "realization", "experiment"}
	rowWords = []string{"", "id", "index", "idx", "i", "row", "rownames", "unnamed", "no", "nr", "obs", "iter", "iteration",
		"seed", "sample", "trial", "patient", "subject", "participant"}
	stepWords = []string{"step", "t", "time", "turn", "position", "order", "round", "customer", "draw", "n"}
	freqWords = []string{"count", "counts", "freq", "frequency", "n", "runs", "urns", "times", "occurrences", "observed"}
	drawWords = []string{"label", "labels", "colour", "colours", "color", "colors", "table", "tables", "cluster", "sequence", "draws", "x"}
)

// heading reduces a header's cell to its word: "Run ID" to run, and "Unnamed: 0" to unnamed.
func heading(cell []byte) string {
	words := strings.FieldsFunc(strings.ToLower(string(cell)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) > 1 {
		last := words[len(words)-1]
		if words[0] == "unnamed" || slices.Contains([]string{"id", "no", "nr", "num", "number", "index"}, last) {
			words = words[:len(words)-1]
		}
	}
	return strings.Join(words, " ")
}

func isRowNumbers(word string) bool {
	return slices.Contains(rowWords, word) || slices.Contains(runWords, strings.TrimSuffix(word, "id"))
}

func isNumbered(cell []byte) bool { return len(cell) > 0 && isDigit(cell[len(cell)-1]) }

// isHeading tells a header or a title from a partition's labels, which may be any text.
func isHeading(cell []byte) bool {
	word := heading(cell)
	return isRowNumbers(word) && len(word) != 1 || isNumbered(cell) || bytes.ContainsRune(cell, ' ') && len(cell) > 12 ||
		len(word) > 1 && (slices.Contains(stepWords, word) || slices.Contains(drawWords, word))
}

// title is a column's header as written.
func (t *table) title(column int) string {
	if t.head == nil {
		return ""
	}
	return string(t.head.cell(column))
}

func (t *table) headed(column int, words []string) bool {
	return t.head != nil && slices.Contains(words, heading(t.head.cell(column)))
}

// anonymous reports whether the headers say nothing but the columns' order, as V1, V2 do.
func (t *table) anonymous(columns []int) bool {
	return t.head == nil || !slices.ContainsFunc(columns, func(column int) bool { return !isNumbered(t.head.cell(column)) })
}

func (t *table) describe(columns ...int) string {
	var titles []string
	for _, column := range columns {
		if title := t.title(column); title != "" {
			titles = append(titles, quote(title))
		} else {
			titles = append(titles, strconv.Itoa(column+1))
		}
		if len(titles) > 6 {
			return fmt.Sprintf("the %d columns from %s on", len(columns), titles[0])
		}
	}
	if len(titles) == 1 {
		return "column " + titles[0]
	}
	return "columns " + strings.Join(titles, ", ")
}

// flag is the --column that picks a column.
func (t *table) flag(column int) string {
	title := t.title(column)
	if title == "" || len(title) > 40 || strings.ContainsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
		title = strconv.Itoa(column + 1)
	}
	return "--column " + title
}

// find returns the column that a flag names by its header, or else by its number.
func (t *table) find(flag, name string) (int, error) {
	name = strings.TrimSpace(name)
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		found := t.where(t.all(), func(column int) bool { return same(t.title(column), name) })
		if len(found) > 1 {
			return none, rowError(t.sample[0].number, "%d columns are headed %s; give %s the number of one", len(found), quote(name), flag)
		} else if len(found) == 1 {
			return found[0], nil
		}
	}
	if number, err := strconv.Atoi(name); err == nil && number >= 1 && number <= t.width {
		return number - 1, nil
	}
	return none, fmt.Errorf("%s: there is no column %s, only %s", flag, quote(name), t.describe(t.all()...))
}

func (t *table) all() []int {
	columns := make([]int, t.width)
	for i := range columns {
		columns[i] = i
	}
	return columns
}

func (t *table) where(columns []int, keep func(int) bool) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return !keep(column) })
}

// some reports whether any of a column's cells in the sample passes a test.
func (t *table) some(column int, test func(cell []byte) bool) bool {
	return slices.ContainsFunc(t.sample, func(r *row) bool { return test(r.cell(column)) })
}

// every reports whether a column's numbers in the sample all pass a test, which is given the one before too.
// A cell that is no number is left for the reader to refuse, with its row.
func (t *table) every(column int, test func(before, x float64, first bool) bool) bool {
	before, first := 0.0, true
	for _, r := range t.sample {
		if x, ok := t.ungrouped(r, column, ','); ok {
			if !test(before, x, first) {
				return false
			}
			before, first = x, false
		}
	}
	return !first
}

func (t *table) whole(column int) bool {
	return t.every(column, func(_, x float64, _ bool) bool { return isCount(x) })
}

func (t *table) ascending(column int) bool {
	return t.every(column, func(before, x float64, first bool) bool { return first || x > before })
}

// consecutive reports whether a column counts up from 0 or 1.
func (t *table) consecutive(column int) bool {
	return t.every(column, func(before, x float64, first bool) bool { return x == before+1 || first && x == 0 })
}

// repeated returns the first row of the sample whose cell an earlier one of its stratum had, or nil.
func (t *table) repeated(column int) *row {
	seen := map[[2]string]bool{}
	for _, r := range t.sample {
		key := [2]string{string(r.cell(column))}
		if t.by != none {
			key[1] = string(r.cell(t.by))
		}
		if seen[key] {
			return r
		}
		seen[key] = true
	}
	return nil
}

// counted returns the rule's spelling of the draw or counter that a column's header names, or "".
func (t *table) counted(column int) string {
	known := slices.Clone(t.rule.Names)
	for _, counter := range t.rule.Counters {
		known = append(known, counter.Name)
	}
	title := t.title(column)
	if slices.Contains(known, title) {
		return title
	}
	words := slices.DeleteFunc(strings.Fields(heading([]byte(title))), func(word string) bool {
		return slices.Contains([]string{"n", "num", "number", "of", "count"}, word)
	})
	for _, word := range []string{strings.Join(words, " "), strings.TrimSuffix(strings.Join(words, " "), "s")} {
		if i := slices.IndexFunc(known, func(name string) bool { return heading([]byte(name)) == word }); i >= 0 {
			return known[i]
		}
	}
	if draw := t.names.one([]byte(title)); draw != unknown && !isNumbered([]byte(title)) {
		return t.rule.Names[draw]
	}
	return ""
}
