package checks

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/polya/checks/internal/baseline"
	"example.com/polya/checks/result"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
)

// UsualDraws is the horizon of a rule file that sets none.
const UsualDraws = 100

// baselineEffort is the share of the chain's budget that a new entry's law may take.
const baselineEffort = 0.1

// BaselineInputs names and hashes the baseline beside a rule file, if there is one.
func BaselineInputs(rule *rules.File) ([]result.Input, error) {
	path := baseline.Path(rule.Path)
	file, err := baseline.Read(path)
	if err != nil || file.SHA256 == "" {
		return nil, err
	}
	return []result.Input{{Name: path, SHA256: file.SHA256}}, nil
}

// Baseline holds a rule to its entry in the baseline beside its file. It computes
// any finding that is not already in found.
func Baseline(ctx context.Context, s *Subject, found []result.Finding) (result.Part, error) {
	check, err := baselineCheck(ctx, s, found)
	check.Name = "baseline"
	return result.Part{Checks: []result.Check{check}}, err
}

func baselineCheck(ctx context.Context, s *Subject, found []result.Finding) (result.Check, error) {
	file, err := baseline.Read(baseline.Path(s.Rule.File.Path))
	if err != nil {
		return result.Check{}, err
	}
	now := asked(s)
	update := result.Command("verify", s.Rule.Name, "--update")
	if now.GivenDraws {
		update += fmt.Sprint(" --draws ", s.Draws)
	}
	recorded, ok := file.Find(now)
	if !ok {
		return result.Check{Verdict: result.Skipped, Reason: "none is recorded for these parameters and draws; to record one: " + update}, nil
	}
	// The recorded reach stands whatever the budget would now allow.
	reach, effort := recorded.Reach, 1.0
	if recorded.Draws != s.Draws {
		reach, effort = baseline.Reach{Law: s.Draws, Order: s.Draws}, baselineEffort
	}
	if err := fill(ctx, s, &now, found, reach, effort); err != nil {
		return result.Check{}, err
	}
	return compared(recorded, now, update), nil
}

// compared gives each move a line of the reason.
func compared(recorded, now baseline.Entry, update string) result.Check {
	moved, added := baseline.Compare(recorded, now)
	check := result.Check{Verdict: result.Pass, Basis: result.Within, Draws: min(now.Reach.Law, now.Reach.Order)}
	if len(moved) > 0 {
		lines := []string{"the rule has changed since it was recorded"}
		for _, move := range moved {
			lines = append(lines, move.String())
		}
		check.Verdict, check.Witness = result.Fail, &result.Witness{Of: moved[0].Of, Observed: moved[0].Is, Expected: moved[0].Was}
		check.Reason = strings.Join(append(lines, "if that is meant: "+update), "\n")
		return check
	}
	if check.StoppedShort = check.Draws < now.Draws; check.StoppedShort {
		check.Reason = fmt.Sprintf("of the %d draws, the budget covers the law at %d and the order to %d", now.Draws, now.Reach.Law, now.Reach.Order)
	}
	if len(added) > 0 {
		check.Reason = result.Join(check.Reason, "not yet recorded: "+strings.Join(added, ", "))
	}
	return check
}

// UpdateBaseline records a rule's entry, and keeps the file's other entries.
func UpdateBaseline(ctx context.Context, s *Subject, found []result.Finding) error {
	if name := s.Rule.File.Name; s.Rule.File.Path == "" {
		return fmt.Errorf("%s is in the catalogue, so there is no file for a baseline to lie beside; copy it with `polya rules %[1]s > %[1]s.toml`", name)
	}
	now := asked(s)
	if err := fill(ctx, s, &now, found, baseline.Reach{Law: s.Draws, Order: s.Draws}, baselineEffort); err != nil {
		return err
	}
	return baseline.Update(baseline.Path(s.Rule.File.Path), now)
}

// asked is the part of an entry that says which it is.
func asked(s *Subject) baseline.Entry {
	e := baseline.Entry{Params: map[string]string{}, Draws: s.Draws, GivenDraws: s.Draws != cmp.Or(s.Rule.Horizon, UsualDraws)}
	var given []string
	for _, name := range slices.Sorted(maps.Keys(s.Rule.Params)) {
		value := s.Rule.Params[name]
		if e.Params[name] = value.Decimal(); !value.Exact() { // to few enough digits that every processor agrees
			e.Params[name] = fmt.Sprintf("%.9g", value.Float64())
		}
		if _, ok := s.Rule.Overrides[name]; ok {
			given = append(given, name+"="+e.Params[name])
		}
	}
	e.Given = strings.Join(given, ",")
	return e
}

// fill computes an entry's findings, and its quantities as far towards reach as they fit.
func fill(ctx context.Context, s *Subject, e *baseline.Entry, found []result.Finding, reach baseline.Reach, effort float64) error {
	e.Findings = map[string]string{}
	for _, family := range []struct {
		kinds []string
		run   func(context.Context, *Subject, float64) (result.Part, error)
	}{{[]string{"exchangeable", "coin"}, exactOrderings}, {[]string{"martingale"}, exactDrift}} {
		belongs := func(f result.Finding) bool { return slices.Contains(family.kinds, strings.Fields(f.Name)[0]) }
		findings := found
		if !slices.ContainsFunc(found, belongs) {
			part, err := family.run(ctx, s, 0)
			if err != nil {
				return err
			}
			findings = part.Findings
		}
		for _, f := range findings {
			if belongs(f) && f.Basis != result.Evidence {
				e.Findings[f.Name] = fmt.Sprint(f.Value)
			}
		}
	}
	graph, err := s.graph(ctx)
	if err != nil {
		return err
	}
	laws, err := s.laws(ctx, chain.Options{Effort: effort}, reach.Law)
	if err != nil {
		return err
	}
	e.Measure(s.Rule, laws[0], graph, min(reach.Order, graph.Draws))
	return ctx.Err()
}
