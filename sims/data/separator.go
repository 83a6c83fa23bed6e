package data

import (
	"slices"
	"strings"
	"unicode"
)

// separators are in order of preference: beside semicolons or tabs, a comma is a decimal mark.
var separators = []struct{ mark, name string }{{"\t", "tabs"}, {";", "semicolons"}, {"|", "bars"}, {",", "commas"}, {" ", "spaces"}}

// chooseSeparator takes the one that splits the most of the first lines.
func (t *table) chooseSeparator(lines []string) (string, error) {
	body, above := bodyLines(lines[:min(len(lines), sampleRows)])
	best, name, most := oneColumn, "", 0
	for _, separator := range separators {
		p := t.newSplitter(separator.mark)
		split := len(where(body, func(line string) bool {
			if !strings.Contains(line, separator.mark) {
				return false
			}
			cells, _ := p.split(nil, line[:min(len(line), chunk)])
			return len(cells) > 1
		}))
		if split > most {
			best, name, most = separator.mark, separator.name, split
		}
	}
	if best == "," && all(body, isDecimal) {
		if decimal, err := t.commasAreDecimal(body, above); decimal || err != nil {
			return oneColumn, err
		}
	}
	if t.spaced = best == " "; best != oneColumn {
		t.note("separated by %s", name)
	}
	return best, nil
}

// bodyLines returns the lines that are surely data: the later half, and any that
// hold only numbers. It also returns the line above them, which may be a header.
func bodyLines(lines []string) (body []string, above string) {
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return strings.Trim(line, "\t;, ") == "" || isComment(strings.TrimSpace(line))
	})
	for i, line := range lines {
		line = unwrap(strings.Trim(line, " "))
		if i >= len(lines)/2 || line != "" && isDigit(line[0]) && !strings.ContainsFunc(line, unicode.IsLetter) {
			body = append(body, line)
		} else if body == nil && !isDecimal(line) {
			above = line
		}
	}
	return body, above
}

// commasAreDecimal decides whether lines such as 0,25 hold one number or two.
func (t *table) commasAreDecimal(body []string, above string) (bool, error) {
	// No count begins with a zero, and only a partition's rows differ in length.
	cannotBeTwo := func(line string) bool {
		_, fraction, found := strings.Cut(line, ",")
		return len(fraction) > 1 && fraction[0] == '0' || !found && t.rule.Colours == nil
	}
	switch {
	case strings.Contains(above, ","), t.Layout != "" && t.Layout != asValues, t.Labels != "", t.Column == "2":
		return false, nil
	case t.Layout == asValues && t.Column != "1", slices.ContainsFunc(body, cannotBeTwo):
		return true, nil
	case above != "" && !strings.Contains(above, " "):
		return false, ambiguous(quote(above)+" may head one column with decimal commas, such as "+quote(body[0])+", or be the title of two",
			"--layout values", "--layout histogram", "--layout counts")
	}
	return false, nil
}
