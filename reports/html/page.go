// Package html renders a result as one page that needs no network and runs no
// script. Of this module it imports only reports and checks/result.
package html

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/polya/checks/result"
	"example.com/polya/reports"
	"example.com/polya/reports/internal/outline"
)

var (
	//go:embed page.tmpl
	layout string
	//go:embed page.css
	style string
)

// limitAt is where a gauge marks the limit, in per cent of its width. The rest is room to pass it.
const limitAt = 75

// leading are the kinds of figure that open a subject, the first last: what urns do, then how well the oracles agree.
var leading = []string{"cdf-gap", "histogram", "fan"}

// A page is what the template shows.
type page struct {
	*result.Result
	Title                     string
	Status                    outline.Status
	Totals                    []string
	Terms                     string
	Opening, Problems, Inputs outline.Section
	Law, Diagnosis            outline.Section
	Rules, Audits, Others     []subject // those with checks, with claims, and with only figures
	Horizons                  []horizon
}

type subject struct {
	*outline.Subject
	Open bool
}

type horizon struct {
	outline.Section
	Figures []result.Figure
}

// Page writes the verdict and the failures, then every check with its gap
// drawn against its limit, then the audits, each with its figures.
func Page(w io.Writer, r *result.Result, o reports.Options) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"text":  func(text any) string { return outline.Visible(fmt.Sprint(text)) },
		"style": func() template.CSS { return template.CSS(style) },
		"gauge": func(share float64) int { return int(math.Ceil(min(share*limitAt, 100))) },
		"share": func(share float64) string { return fmt.Sprintf("%.1f", 100*share) },
		"draw":  drawFigure,
	}).Parse(strings.NewReplacer("\r", "", "\n", "", "\t", "").Replace(layout)) // the layout's indenting would repeat for every check
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if err := t.Execute(&out, newPage(r, o)); err != nil {
		return err
	}
	_, err = w.Write(append(out.Bytes(), '\n'))
	return err
}

func newPage(r *result.Result, o reports.Options) page {
	p := page{
		Result: r, Title: "polya " + string(r.Kind), Status: outline.Verdict(r), Totals: outline.Totals(r), Terms: outline.Terms(r),
		Opening: outline.Reading(r), Problems: outline.Problems(r), Inputs: outline.Inputs(r), Law: outline.Distribution(r, o.Verbose),
	}
	if r.Kind == result.KindTest { // its findings say what is wrong with the data
		p.Diagnosis = outline.Findings(r.Findings)
	}
	folded := outline.Summarised(r, o.Verbose)
	for _, s := range outline.Subjects(r) {
		slices.SortStableFunc(s.Figures, func(a, b result.Figure) int {
			return slices.Index(leading, b.Kind) - slices.Index(leading, a.Kind)
		})
		switch {
		case len(s.Claims) > 0:
			s.Claims = refutedFirst(s.Claims)
			p.Audits = append(p.Audits, subject{s, true})
		case len(s.Checks)+len(s.Findings) > 0:
			troubled := slices.Contains([]result.Verdict{result.Fail, result.Inconclusive}, s.Status().Tone)
			p.Rules = append(p.Rules, subject{s, !folded || troubled || len(p.Rules) == 0})
		default:
			p.Others = append(p.Others, subject{s, true})
		}
	}
	tables := outline.Horizons(r)
	for i, rows := range outline.ByMeasure(r.Rows) {
		p.Horizons = append(p.Horizons, horizon{tables[i], rowFigures(rows)})
	}
	return p
}

// refutedFirst keeps the few claims that are wrong from being lost among the many.
func refutedFirst(claims []result.Claim) []result.Claim {
	var refuted, rest []result.Claim
	for _, claim := range claims {
		if claim.Verdict == result.Refuted {
			refuted = append(refuted, claim)
		} else {
			rest = append(rest, claim)
		}
	}
	return append(refuted, rest...)
}
