package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"example.com/polya/checks/result"
	"example.com/polya/reports"
	"example.com/polya/reports/html"
	"example.com/polya/sims/wholefile"
)

type format struct {
	name, ending string
	write        reports.Format
}

var formats = []format{
	{"text", ".txt", reports.Text},
	{"json", ".json", reports.JSON},
	{"csv", ".csv", reports.CSV},
	{"junit", ".xml", reports.JUnit},
	{"markdown", ".md", reports.Markdown},
	{"html", ".html", html.Page},
}

func findFormat(word string, key func(format) string) (format, error) {
	var known []string
	for _, f := range formats {
		if known = append(known, key(f)); strings.EqualFold(word, key(f)) {
			return f, nil
		}
	}
	return format{}, fmt.Errorf("%q is not one of %s", word, strings.Join(known, ", "))
}

func (f *format) UnmarshalText(text []byte) (err error) {
	*f, err = findFormat(string(text), func(f format) string { return f.name })
	return err
}

// An outFile is checked as it is parsed, so that a long run does not end with nowhere to write.
type outFile struct {
	path   string
	format format
}

func (o *outFile) UnmarshalText(text []byte) (err error) {
	o.path = string(text)
	if o.format, err = findFormat(filepath.Ext(o.path), func(f format) string { return f.ending }); err != nil {
		return fmt.Errorf("%s: the ending %w", o.path, err)
	}
	if info, err := os.Stat(filepath.Dir(o.path)); err != nil || !info.IsDir() {
		return fmt.Errorf("%s: there is no folder %s", o.path, filepath.Dir(o.path))
	}
	return nil
}

type outputFlags struct {
	Format  format    `default:"text" placeholder:"NAME" help:"Of standard output: text, json, csv, junit, markdown or html."`
	Out     []outFile `sep:"none" placeholder:"FILE" help:"Also write this .txt, .json, .csv, .xml (JUnit), .md or .html file. Repeatable."`
	Verbose bool      `short:"v" help:"Show every line, not a summary."`
}

// deliver computes a result, showing progress meanwhile, and writes it wherever it was asked for.
func (o outputFlags) deliver(call *invocation, inputs []string, compute func(progress) (*result.Result, error)) error {
	if err := o.spare(inputs); err != nil {
		return err
	}
	report, finish := showProgress(call.stderr)
	r, err := compute(report)
	finish()
	if err != nil || call.ctx.Err() != nil {
		return err
	}
	if r.Version == "" { // a saved result keeps the version that computed it
		r.Format, r.Version = result.Format, version
	}
	// A shard that got no subjects has left nothing undecided.
	if r.Verdict == result.Fail {
		call.status = exitFail
	} else if r.Verdict == result.Inconclusive && (r.Shard == nil || len(r.Subjects) > 0) {
		call.status = exitInconclusive
	}

	// Files come first, so that a closed pipe cannot cost them, and a failed one does not cost the rest.
	options := reports.Options{Verbose: o.Verbose}
	var failures []error
	for _, out := range o.Out {
		failures = append(failures, wholefile.Write(out.path, func(w io.Writer) error { return out.format.write(w, r, options) }))
	}
	if width, ok := terminalWidth(call.stdout); ok {
		options.Width, options.Colour = width, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	stdout := bufio.NewWriter(call.stdout)
	return errors.Join(append(failures, o.Format.write(stdout, r, options), stdout.Flush())...)
}

// spare refuses to write a report over one of the run's own inputs.
func (o outputFlags) spare(inputs []string) error {
	for _, out := range o.Out {
		existing, err := os.Stat(out.path)
		if err == nil && slices.ContainsFunc(inputs, func(path string) bool {
			input, err := os.Stat(path)
			return err == nil && os.SameFile(existing, input)
		}) {
			return fmt.Errorf("--out %s would replace an input of this run; choose another name", out.path)
		}
	}
	return nil
}

func terminalWidth(w io.Writer) (int, bool) {
	file, ok := w.(*os.File)
	if !ok {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return width, err == nil
}
