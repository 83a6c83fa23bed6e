package reports

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"example.com/polya/checks/result"
)

// largestReport is the most that Read takes in, in bytes.
const largestReport = 256 << 20

// JSON writes the whole result as the document that Read reads.
func JSON(w io.Writer, r *result.Result, _ Options) error {
	text, err := json.MarshalIndent(complete(*r), "", " ")
	if err != nil {
		return fmt.Errorf("writing JSON: %w", err)
	}
	_, err = w.Write(append(escapeUnseen(joinNumbers(text)), '\n'))
	return err
}

// complete gives every list that the kind promises, even if empty, so that scripts need not test for it.
func complete(r result.Result) result.Result {
	r.Format, r.Inputs = result.Format, listed(r.Inputs)
	switch r.Kind {
	case result.KindVerify, result.KindTest, result.KindAudit:
		r.Checks, r.Findings, r.Claims = listed(r.Checks), listed(r.Findings), append([]result.Claim{}, r.Claims...)
		for i, claim := range r.Claims {
			if claim.Inferred == nil {
				r.Claims[i].Inferred = map[string]result.Interval{}
			}
		}
	case result.KindSweep:
		r.Rows = listed(r.Rows)
	}
	if r.Distribution != nil {
		r.Distribution = new(*r.Distribution)
		r.Values = listed(r.Values)
		if r.Kind == result.KindLaw {
			r.P = listed(r.P)
		} else {
			r.Counts = listed(r.Counts)
		}
	}
	return r
}

func listed[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// joinNumbers puts each array of numbers on one line, in place. In indented
// JSON only an element of such an array starts a line with a digit, a minus or null.
func joinNumbers(text []byte) []byte {
	joined, inNumbers := text[:0], false
	for line := range bytes.Lines(text) {
		bare := bytes.TrimLeft(line, " ")
		number := bytes.IndexByte([]byte("-0123456789n"), bare[0]) >= 0
		if number || inNumbers {
			joined, line = joined[:len(joined)-1], bare
		}
		joined, inNumbers = append(joined, line...), number
	}
	return joined
}

// escapeUnseen escapes the control characters that JSON allows raw, since the document may be shown on a terminal.
func escapeUnseen(text []byte) []byte {
	var escaped []byte
	for {
		i := bytes.IndexFunc(text, func(r rune) bool { return r > '~' && !unicode.IsGraphic(r) })
		if i < 0 {
			return append(escaped, text...)
		}
		r, size := utf8.DecodeRune(text[i:])
		escaped = append(escaped, text[:i]...)
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
		text = text[i+size:]
	}
}

// Read reads a document that JSON wrote. The name is for errors.
func Read(name string, in io.Reader) (*result.Result, error) {
	const remedy = "polya writes its reports with --format json or --out FILE.json"
	limited := &io.LimitedReader{R: in, N: largestReport + 1}
	decoder := json.NewDecoder(limited)
	var r result.Result
	err := decoder.Decode(&r) // goes on past a field of another type, so the format is known even then
	if err == nil {
		if _, end := decoder.Token(); end != io.EOF {
			err = errors.New("more follows its end")
		}
	}
	switch {
	case limited.N == 0:
		return nil, fmt.Errorf("%s: a report may hold at most %d MB; write the format that you need from the run itself", name, largestReport>>20)
	case r.Format > result.Format:
		return nil, fmt.Errorf("%s: the report has format %d, but this polya reads format %d; use a newer polya", name, r.Format, result.Format)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("%s: the report is empty or cut short; run the command that wrote it again", name)
	case err == nil:
		err = r.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: not a polya report: %w; %s", name, err, remedy)
	}
	return &r, nil
}
