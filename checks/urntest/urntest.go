// Package urntest checks urn rules and samplers from inside go test. Each
// function is one call: it logs a line when all is well, and otherwise fails the
// test with the report that the polya command would print.
//
// A rule is a catalogue name or a .toml path, with optional parameters, such as
// "power:alpha=1.3" or "testdata/mine.toml:p=2/3". Runs are seeded, so they repeat.
//
// It is a front door: it may import anything but plots and workbooks.
package urntest

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/polya/checks/internal/judge"
	"example.com/polya/checks/result"
	"example.com/polya/checks/suite"
	"example.com/polya/reports"
)

// T is the part of *testing.T that this package uses.
type T interface {
	Helper()
	Context() context.Context
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
}

// An Option stands for the command's flag of the same name.
type Option func(*settings)

type settings struct {
	suite.Options
	of string
}

// Draws sets the horizon of Verify.
func Draws(n int) Option { return func(s *settings) { s.Draws = &n } }

// Detect sets the gap that a pass must rule out, and so the number of runs.
func Detect(gap float64) Option { return func(s *settings) { s.Detect = gap } }

// Seed replaces the fixed seed.
func Seed(seed uint64) Option { return func(s *settings) { s.Seed = seed } }

// FalseAlarm sets the most that right code may fail, over the choice of seed. The default is 1e-6.
func FalseAlarm(p float64) Option { return func(s *settings) { s.FalseAlarm = p } }

// Of sets the formula whose final values are compared. The default is the count of the first draw.
func Of(formula string) Option { return func(s *settings) { s.of = formula } }

// Verify runs every check of `polya verify` on a rule, or on every rule file under a folder.
func Verify(t T, rule string, options ...Option) {
	t.Helper()
	r, err := suite.Verify(t.Context(), []string{rule}, apply(options).Options)
	conclude(t, rule, r, err)
}

// Sequences holds a sampler to a rule, draw by draw. Each call of run makes one
// urn's draws, using only the given generator, and returns their names.
func Sequences(t T, rule string, draws int, run func(*rand.Rand) []string, options ...Option) {
	t.Helper()
	r, err := judge.Paths(t.Context(), apply(options).trial(rule, draws), run)
	conclude(t, rule, r, err)
}

// Values holds a sampler's final values to a rule's exact law. Each call of run
// makes one urn's draws, using only the given generator, and returns the value named by [Of].
func Values(t T, rule string, draws int, run func(*rand.Rand) float64, options ...Option) {
	t.Helper()
	r, err := judge.Values(t.Context(), apply(options).trial(rule, draws), run)
	conclude(t, rule, r, err)
}

func apply(options []Option) settings {
	s := settings{Options: suite.Options{Seed: suite.DefaultSeed, FalseAlarm: suite.DefaultFalseAlarm}}
	for _, option := range options {
		option(&s)
	}
	return s
}

func (s settings) trial(rule string, draws int) judge.Options {
	return judge.Options{
		Rule: rule, Of: s.of, Draws: draws, Seed: s.Seed, FalseAlarm: s.FalseAlarm, Detect: cmp.Or(s.Detect, suite.DefaultTestDetect),
	}
}

// conclude fails an inconclusive run too: it has not shown what was asked.
func conclude(t T, rule string, r *result.Result, err error) {
	t.Helper()
	switch {
	case err != nil:
		t.Errorf("%v", err)
	case r.Verdict != result.Pass:
		t.Errorf("%s: %s\n%s", rule, reports.Conclusion(r), troubles(*r))
	default:
		t.Logf("%s: %s", rule, reports.Conclusion(r))
	}
}

// troubles reports only the checks that neither passed nor were skipped, with their subjects' findings.
func troubles(r result.Result) string {
	r.Checks = slices.DeleteFunc(slices.Clone(r.Checks), func(c result.Check) bool { return c.Verdict == result.Pass || c.Verdict == result.Skipped })
	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f result.Finding) bool {
		return !slices.ContainsFunc(r.Checks, func(c result.Check) bool { return c.Subject == f.Subject })
	})
	r.Figures, r.Verdict = nil, ""
	var report strings.Builder
	_ = reports.Text(&report, &r, reports.Options{}) // a Builder cannot fail
	return strings.TrimSpace(report.String())
}
