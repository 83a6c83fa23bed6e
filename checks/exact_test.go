package checks

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"example.com/polya/checks/result"
	"example.com/polya/rules"
	"example.com/polya/rules/ruletest"
	"example.com/polya/sims"
)

// ruleAt is the subject of a catalogue rule or file, or of a rule's text if that has several lines.
func ruleAt(t *testing.T, spec string, draws int) *Subject {
	t.Helper()
	var rule *rules.Rule
	if strings.Contains(spec, "\n") {
		rule = ruletest.Parse(t, spec)
	} else {
		rule = ruletest.Load(t, spec)
	}
	s, err := NewSubject(rule.Name, rule, draws, 0.02, sims.Run{Seed: 1, Subject: t.Name()})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// twoColours is the linear urn with red's weight replaced, followed by the rest of a file.
func twoColours(weight, rest string) string {
	return fmt.Sprintf(`params = { c = 1, alpha = 1 }
		start = { red = 1, black = 1 }
		draw = [{ name = "red", weight = %q, adds = { red = "c" } }, { name = "black", adds = { black = "c" } }]
		measures.share = "red / (red + black)"
		%s`, weight, rest)
}

// lineOf runs a family and returns its check of the given name.
func lineOf(t *testing.T, s *Subject, family func(context.Context, *Subject, float64) (result.Part, error), name string) result.Check {
	t.Helper()
	part, err := family(t.Context(), s, 1e-6)
	if err != nil {
		t.Fatal(err)
	}
	for _, check := range part.Checks {
		if check.Name == name {
			return check
		}
	}
	t.Fatalf("no %q among %+v", name, part.Checks)
	return result.Check{}
}

// gist writes a verdict or value with its basis, horizon and witness on one line.
func gist(value any, basis result.Basis, draws int, w *result.Witness) string {
	text := fmt.Sprintf("%v %s %d", value, basis, draws)
	if w != nil {
		text += fmt.Sprintf(": %v %s", w.Sequence, w.Observed)
		if w.Versus != nil {
			text += fmt.Sprintf(", %v", w.Versus)
		} else {
			text += " not"
		}
		text += " " + w.Expected
	}
	return text
}

func checkGist(c result.Check) string     { return gist(c.Verdict, c.Basis, c.Draws, c.Witness) }
func findingGist(f result.Finding) string { return gist(f.Value, f.Basis, f.Draws, f.Witness) }
