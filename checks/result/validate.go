package result

import (
	"errors"
	"fmt"
	"slices"
)

// Validate says what, if anything, makes a result that came from outside unfit to render or merge.
func (r *Result) Validate() error {
	if r.Format != Format {
		return fmt.Errorf(`it has no "format": %d`, Format)
	}
	if r.Shard != nil && (r.Shard.Index < 1 || r.Shard.Index > r.Shard.Of) {
		return fmt.Errorf("there is no shard %d/%d", r.Shard.Index, r.Shard.Of)
	}
	for _, figure := range r.Figures {
		for _, s := range figure.Series {
			if !match(len(s.X), len(s.Y), len(s.Low), len(s.High)) {
				return fmt.Errorf("the series of figure %q differ in length", figure.Title)
			}
		}
	}
	switch {
	case r.Distribution != nil, r.Kind == KindLaw, r.Kind == KindSimulate:
		return r.validateValues()
	case r.Kind == KindVerify, r.Kind == KindTest, r.Kind == KindAudit:
		return r.validateVerdicts()
	case r.Kind == KindSweep:
		return nil
	}
	return fmt.Errorf("its kind %q is unknown", r.Kind)
}

func (r *Result) validateVerdicts() error {
	for _, check := range r.Checks {
		if !slices.Contains([]Verdict{Pass, Fail, Inconclusive, Skipped}, check.Verdict) {
			return fmt.Errorf("check %q has the unknown verdict %q", check.Name, check.Verdict)
		}
	}
	for _, claim := range r.Claims {
		if !slices.Contains([]Ruling{Confirmed, Consistent, Refuted, Open}, claim.Verdict) {
			return fmt.Errorf("claim %q has the unknown verdict %q", claim.ID, claim.Verdict)
		}
	}
	if due := r.Part.Verdict(); r.Verdict != due {
		return fmt.Errorf("its verdict is %q, but its checks and claims give %q", r.Verdict, due)
	}
	return nil
}

func (r *Result) validateValues() error {
	d := r.Distribution
	if r.Kind != KindLaw && r.Kind != KindSimulate || d == nil || d.Values == nil || (d.P == nil) == (d.Counts == nil) {
		return errors.New(`only a law or a simulation has values, and it needs "values" with "p" or "counts"`)
	}
	if !slices.IsSorted(d.Values) {
		return errors.New("its values do not ascend")
	}
	if len(d.P)+len(d.Counts) != len(d.Values) || !match(len(d.Values), len(d.Exact), len(d.ExactValues)) {
		return errors.New("its values and their probabilities differ in number")
	}
	return nil
}

// match reports whether each optional list is absent or as long as the first.
func match(length int, optional ...int) bool {
	return !slices.ContainsFunc(optional, func(n int) bool { return n != 0 && n != length })
}
