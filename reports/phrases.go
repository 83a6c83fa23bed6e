package reports

import (
	"strings"

	"example.com/polya/checks/result"
	"example.com/polya/reports/internal/outline"
)

// Printable makes text of several lines safe for a terminal, by showing its other control characters as escapes.
func Printable(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = outline.Visible(line)
	}
	return strings.Join(lines, "\n")
}

// Conclusion is the result in one line: its verdict, counts, reach, seed and budget.
func Conclusion(r *result.Result) string { return outline.Visible(outline.Conclusion(r)) }
