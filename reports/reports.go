// Package reports renders a result as text, JSON, CSV, JUnit XML or Markdown,
// and reads the JSON back. Whatever users wrote stays text in every format. The
// HTML page is in package html, so that importing this one brings in no plots.
// Of this module it imports only checks/result.
package reports

import (
	"io"
	"regexp"
	"sync"

	"example.com/polya/checks/result"
)

// Options adjust a report. A format ignores those that mean nothing to it.
type Options struct {
	Verbose bool // list every check and value, however many
	Colour  bool // use a terminal's colours
	Width   int  // of the terminal, in columns; 0 is 100
}

// A Format writes a result.
type Format func(w io.Writer, r *result.Result, o Options) error

// pattern compiles an expression when it is first used, which keeps it out of every command's start-up.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
