package data

import (
	"bytes"
	"slices"
	"unicode"
)

// separators are in order of preference: beside semicolons or tabs, a comma is a decimal mark.
var separators = []struct {
	mark byte
	name string
}{{'\t', "tabs"}, {';', "semicolons"}, {'|', "bars"}, {',', "commas"}, {' ', "spaces"}}

// chooseSeparator takes the one that splits the most of the first lines, or 0 if none splits any.
func (t *table) chooseSeparator(lines [][]byte) (byte, error) {
	body, above := bodyLines(lines)
	var best byte
	var name string
	most := 0
	for _, separator := range separators {
		count := 0
		for _, line := range body {
			if len(split(nil, line, separator.mark)) > 1 {
				count++
			}
		}
		if count > most {
			best, name, most = separator.mark, separator.name, count
		}
	}
	if best == ',' && !slices.ContainsFunc(body, notDecimal) {
		if decimal, err := t.commasAreDecimal(body, above); decimal || err != nil {
			return 0, err
		}
	}
	if t.spaced = best == ' '; best != 0 {
		t.note("separated by %s", name)
	}
	return best, nil
}

// bodyLines leaves out the lines that may be titles or a header, and returns the last of those too.
func bodyLines(lines [][]byte) (body [][]byte, above []byte) {
	var filled [][]byte
	for _, line := range lines[:min(len(lines), sampleRows-1)] {
		if line = trim(line, '\t'); len(bytes.Trim(line, "\t;, ")) > 0 && !isComment(line) {
			filled = append(filled, unwrap(line))
		}
	}
	for i, line := range filled {
		if i >= len(filled)/2 || len(line) > 0 && isDigit(line[0]) && !bytes.ContainsFunc(line, unicode.IsLetter) {
			body = append(body, line)
		} else if len(body) == 0 && notDecimal(line) {
			above = line
		}
	}
	return body, above
}

func notDecimal(line []byte) bool {
	_, ok := parseNumber(line, ',')
	return !ok
}

// commasAreDecimal decides whether lines such as 0,25 hold one number or two.
func (t *table) commasAreDecimal(body [][]byte, above []byte) (bool, error) {
	switch {
	case bytes.ContainsRune(above, ','), t.Layout != "" && t.Layout != Values, t.Labels != "", t.Column == "2":
		return false, nil
	case t.Layout == Values && t.Column != "1":
		return true, nil
	}
	for _, line := range body {
		_, fraction, found := bytes.Cut(line, []byte(","))
		// No count begins with a zero, and only a partition's rows differ in length.
		if len(fraction) > 1 && fraction[0] == '0' || !found && t.rule.Colours == nil {
			return true, nil
		}
	}
	if above != nil && !bytes.ContainsRune(above, ' ') {
		return false, ambiguous(quote(above)+" may head one column with decimal commas, such as "+quote(body[0])+", or be the title of two",
			"--layout values", "--layout histogram", "--layout counts")
	}
	return false, nil
}
