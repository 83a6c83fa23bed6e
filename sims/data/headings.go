package data

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// What headings say, in the form that heading gives them.
var (
	runWords = []string{"run", "urn", "rep", "replicate", "replication", "replica", "repetition", "sim", "simulation",
		"path", "trajectory", "realisation", "realization", "experiment"}
	rowWords = []string{"", "id", "index", "idx", "i", "row", "rownames", "unnamed", "no", "nr", "obs", "iter", "iteration",
		"seed", "sample", "trial", "patient", "subject", "participant"}
	stepWords = []string{"step", "t", "time", "turn", "position", "order", "round", "customer", "draw", "n"} // likeliest first
	freqWords = []string{"count", "counts", "freq", "frequency", "n", "runs", "urns", "times", "occurrences", "observed"}
	drawWords = []string{"label", "labels", "colour", "colours", "color", "colors", "table", "tables", "cluster", "sequence", "draws"}
)

func outsideWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// heading reduces a header's cell to its word: "Run ID" to run, and "Unnamed: 0" to unnamed.
func heading(cell string) string {
	words := strings.FieldsFunc(strings.ToLower(cell), outsideWords)
	if last := len(words) - 1; last > 0 && (words[0] == "unnamed" || slices.Contains([]string{"id", "no", "nr", "num", "number", "index"}, words[last])) {
		words = words[:last]
	}
	return strings.Join(words, " ")
}

func isRowNumbers(title string) bool {
	word := heading(title)
	return slices.Contains(rowWords, word) || slices.Contains(runWords, strings.TrimSuffix(word, "id"))
}

// isNumbered is true of a heading such as V1.
func isNumbered(title string) bool { return title != "" && isDigit(title[len(title)-1]) }

// isHeading tells a header or a title from a partition's labels, which may be any text.
func isHeading(cell string) bool {
	word := heading(cell)
	known := isRowNumbers(cell) || slices.Contains(stepWords, word) || slices.Contains(drawWords, word)
	return known && len(word) != 1 || isNumbered(cell) || strings.Contains(cell, " ") && len(cell) > 12
}

// title is a column's header as written.
func (t *table) title(column int) string {
	if t.head == nil {
		return ""
	}
	return t.head.cell(column)
}

func (t *table) headed(column int, words ...string) bool {
	return slices.Contains(words, heading(t.title(column)))
}

// anonymous reports whether the headers say nothing but the columns' order.
func (t *table) anonymous(columns []int) bool {
	return t.head == nil || all(columns, func(column int) bool { return isNumbered(t.title(column)) })
}

// measure returns the rule's spelling of the measure that a heading names in any letter case, or "".
func (t *table) measure(title string) string {
	if _, exact := t.rule.Definitions[title]; exact {
		return title
	}
	if found := where(slices.Collect(maps.Keys(t.rule.Definitions)), func(name string) bool { return strings.EqualFold(name, title) }); len(found) == 1 {
		return found[0]
	}
	return ""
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
	noun := strings.Join(slices.DeleteFunc(strings.Fields(heading(title)), func(word string) bool {
		return slices.Contains([]string{"n", "num", "number", "of", "count"}, word)
	}), " ")
	for _, word := range []string{noun, strings.TrimSuffix(noun, "s")} {
		if i := slices.IndexFunc(known, func(name string) bool { return heading(name) == word }); i >= 0 {
			return known[i]
		}
	}
	if draw := t.names.one(title); draw != unknown && !isNumbered(title) {
		return t.rule.Names[draw]
	}
	return ""
}

// describe names some columns in a message.
func (t *table) describe(columns ...int) string {
	var titles []string
	for _, column := range columns[:min(len(columns), 6)] {
		if title := t.title(column); title != "" {
			titles = append(titles, quote(title))
		} else {
			titles = append(titles, strconv.Itoa(column+1))
		}
	}
	switch {
	case len(columns) == 1:
		return "column " + titles[0]
	case len(columns) > len(titles):
		return fmt.Sprintf("the %d columns from %s on", len(columns), titles[0])
	}
	return "columns " + strings.Join(titles, ", ")
}

// flag is the --column that picks some columns, and needs no quotes in a shell.
func (t *table) flag(columns ...int) string {
	var titles []string
	for _, column := range columns {
		title := t.title(column)
		if title == "" || len(title) > 40 || strings.ContainsFunc(title, func(r rune) bool { return outsideWords(r) && r != '_' }) {
			title = strconv.Itoa(column + 1)
		}
		titles = append(titles, title)
	}
	return "--column " + strings.Join(titles, ",")
}

// find returns the column that a flag names by its header, or else by its number.
func (t *table) find(flag, name string) (int, error) {
	name = strings.TrimSpace(name)
	found := where(t.columns(), func(column int) bool { return t.title(column) == name })
	if len(found) == 0 {
		found = where(t.columns(), func(column int) bool { return strings.EqualFold(t.title(column), name) })
	}
	switch number, _ := strconv.Atoi(name); {
	case len(found) > 1:
		return none, rowError(t.sample[0].number, "%d columns are headed %s; give %s the number of one", len(found), quote(name), flag)
	case len(found) == 1:
		return found[0], nil
	case number >= 1 && number <= t.width:
		return number - 1, nil
	}
	return none, fmt.Errorf("%s: there is no column %s, only %s", flag, quote(name), t.describe(t.columns()...))
}
