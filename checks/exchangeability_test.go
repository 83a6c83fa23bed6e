package checks

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/polya/checks/result"
	"example.com/polya/rules"
)

func TestExchangeableFindsTheShortestPair(t *testing.T) {
	for _, c := range []struct{ why, rule, want string }{
		{"the linear urn", "polya:r=2,b=7,c=3", "true proved 40"},
		{"the same in floats", "polya:c=sqrt(2)", "true within 40"},
		{"1/2·4/5·1/10 against 1/2·1/5·1/2", "power:alpha=2", "false proved 3: [red red black] 1/25, [red black red] 1/20"},
		{"each swap is as likely, but reaches another state", "time-dependent", "false proved 3: [red black red] 1/15, [black red red] 1/10"},
		{"it ends where the urn is empty", "without-replacement:r=2,b=3", "true proved 5"},
		{"the hidden additions are equal", "randomly-reinforced:few=2", "true proved 40"},
		{"the restaurant", "pitman-yor:d=1/2", "true proved 12"},
		{"3/4·1/4 against 1/4·3/8", "simon", "false proved 3: [new 1 new] 3/16, [new new 1] 3/32"},
		{"a node cannot be drawn before it arrives", "attachment", "false proved 2: [1 3] 1/8, [3 1] 0"},
	} {
		s := ruleAt(t, c.rule, 40)
		if s.Rule.Colours != nil {
			s.Draws = 12
		}
		found, err := Exchangeable(t.Context(), s)
		if diff := cmp.Diff(c.want, findingGist(found)); err != nil || diff != "" {
			t.Errorf("%s (%s): %v %s", c.rule, c.why, err, diff)
		}
	}
}

func TestARuleThatTurnsAfter39DrawsFails(t *testing.T) {
	rule := twoColours("n < 39 ? red : red^2", "expect = { exchangeable = true, coin = { red = 1, black = 1 } }")
	for _, name := range []string{"exchangeability", "coin de-finetti", "coin closed-form"} {
		before, after := lineOf(t, ruleAt(t, rule, 39), exactOrderings, name), lineOf(t, ruleAt(t, rule, 100), exactOrderings, name)
		if before.Verdict != result.Pass || after.Verdict != result.Fail {
			t.Errorf("%s: %s before the turn, and %s after", name, before.Verdict, after.Verdict)
		}
	}
	// After 38 reds, which have probability 1/39: 39/40·1/1601 against 1/40·1521/1523.
	w := lineOf(t, ruleAt(t, rule, 100), exactOrderings, "exchangeability").Witness
	want := []any{[]string{"red", "black"}, "1/64040", []string{"black", "red"}, "39/60920"}
	if diff := cmp.Diff(want, []any{w.Sequence[38:], w.Observed, w.Versus[38:], w.Expected}); diff != "" {
		t.Error(diff)
	}
}

func TestAnExpectedFalseNeedsAWitness(t *testing.T) {
	for draws, want := range map[int]result.Verdict{2: result.Inconclusive, 3: result.Pass} { // the shortest has three draws
		if got := lineOf(t, ruleAt(t, "power:alpha=2", draws), exactOrderings, "exchangeability"); got.Verdict != want {
			t.Errorf("%d draws: %+v", draws, got)
		}
	}
}

func TestAFaultyWeightIsAnErrorWithTheDrawsThatLeadThere(t *testing.T) {
	_, err := Exchangeable(t.Context(), ruleAt(t, twoColours("red < 3 ? red : -1", ""), 10))
	if fault, ok := errors.AsType[*rules.StateError](err); !ok || !cmp.Equal(fault.After, []string{"red", "red"}) {
		t.Errorf("got %v", err)
	}
}

func TestAnEarlyHaltDoesNotVouchForTheHorizon(t *testing.T) {
	// The weight red^2 is not exchangeable, but that takes three draws to show.
	for _, c := range []struct {
		why, until string
		want       result.Verdict
		found      any
	}{
		{"one draw has no orderings", "black == 2", result.Inconclusive, "undecided"},
		{"two draws have, and they agree", "black == 3", result.Pass, true},
	} {
		s := ruleAt(t, twoColours("n < 2 ? red : red^2", "expect.exchangeable = true\nuntil = '"+c.until+"'"), 40)
		check := lineOf(t, s, exactOrderings, "exchangeability")
		found, err := Exchangeable(t.Context(), s)
		if err != nil || check.Verdict != c.want || !check.StoppedShort || found.Value != c.found {
			t.Errorf("%s: %+v, %+v, %v", c.why, check, found, err)
		}
	}
}
