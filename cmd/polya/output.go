package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/term"

	"example.com/polya/checks/result"
	"example.com/polya/reports"
	"example.com/polya/sims/wholefile"
)

type outputFlags struct {
	Format  format    `default:"text" placeholder:"NAME" help:"Of standard output: ${formats}."`
	Out     []outFile `sep:"none" placeholder:"FILE" help:"Also write this file, in the format of its ending: ${endings}. Repeatable."`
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
	if r.Format == 0 { // a saved result keeps the version that computed it
		r.Format, r.Version = result.Format, version
	}
	call.status = exitStatus(r)

	// Files come first, so that a closed pipe cannot cost them, and a failed one does not cost the rest.
	options := reports.Options{Verbose: o.Verbose}
	var failures []error
	for _, out := range o.Out {
		failures = append(failures, wholefile.Write(out.path, func(w io.Writer) error { return out.format.Write(w, r, options) }))
	}
	if width, ok := terminalWidth(call.stdout); ok {
		options.Width, options.Colour = width, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	stdout := bufio.NewWriter(call.stdout)
	return errors.Join(append(failures, o.Format.Write(stdout, r, options), stdout.Flush())...)
}

func exitStatus(r *result.Result) int {
	idle := r.Shard != nil && len(r.Subjects) == 0 // a shard that got no subjects has left nothing undecided
	switch {
	case r.Verdict == result.Fail:
		return exitFail
	case r.Verdict == result.Inconclusive && !idle:
		return exitInconclusive
	}
	return exitPass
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
