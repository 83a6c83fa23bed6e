package audit

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/polya/checks/result"
)

func TestVerdictsWithAnUnknown(t *testing.T) {
	expectVerdicts(t, []verdictCase{
		{"between two scanned values", "rule = 'fair-coin'; draws = 1; printed = '1/3'; unknown = { p = [0, 1] }", consistent, ""},
		{"nothing fits", "rule = 'fair-coin'; draws = 1; printed = '0.75'; unknown = { p = [0, 0.5] }", refuted, "no p from 0 to 0.5 fits"},
		{"both sides of a peak", "rule = 'fair-coin'; sequence = 'red black'; printed = '0.21'; unknown = { p = [0, 1] }", consistent, "2 separate"},
		{"a jump over the figure", "rule = 'fair-coin'; draws = 1; of = 'floor(3*p)'; printed = '0.5'; unknown = { p = [0, 0.5] }", refuted, ""},
		{"sqrt(n)/2 is 5 at 100", "rule = 'fair-coin'; statistic = 'sd'; printed = '5.00'; unknown = { draws = [1, 120] }", consistent, "draws = 100"},
		{"a peak far narrower than a step", "rule = 'fair-coin'; draws = 10000; of = 'drawn(red) == 5530'; printed = '0.0080'; unknown = { p = [0, 1] }", consistent, "p = 0.55"},
		{"3r/(r + 5) is 3/2 at r = 5", "rule = 'without-replacement:b=5'; draws = 3; printed = '3/2'; unknown = { r = '1 to 9' }", consistent, "r = 5"},
		{"and 1.45 at no whole r", "rule = 'without-replacement:b=5'; draws = 3; printed = '1.45'; unknown = { r = '1 to 9' }", refuted, "every whole value"},
		{"p is at most 0.396", "rule = 'fair-coin'; draws = 1; of = '0.39 + p'; printed = '0.4'; unknown = { p = [0, 0.006] }", consistent, "an end of the range"},
		{"0.46 and more cut off", "rule = 'fair-coin'; draws = 1; printed = '0.4'; unknown = { p = [0.46, 1] }", consistent, "cut off"},
		{"untried horizons refute nothing", "rule = 'polya'; of = 'share + (n == 2002 ? 1 : 0)'; printed = '1.5'; urns = 99; unknown = { draws = [1, 3000] }", open, "narrow the range"},
		{"a narrow range tries them all", "rule = 'polya'; of = 'share + (n == 2002 ? 1 : 0)'; printed = '1.5'; urns = 99; unknown = { draws = [2000, 2009] }", consistent, "draws = 2002"},
	})
}

// Under Efron's coin the mean imbalance settles at one value after odd draws, and at another after even ones.
func TestASawToothedMeanHasItsWholeHull(t *testing.T) {
	got := audited(t, "rule = 'efron:p=0.7'; of = 'abs(imbalance)'; printed = '1.450'; unknown = { draws = [100, 1100] }").Claims[0]
	if diff := cmp.Diff(result.Interval{101, 1099}, got.Inferred["draws"]); diff != "" {
		t.Error(diff)
	}
}

func TestARangeTooLongToTryThroughoutStillHasItsEarlyHull(t *testing.T) {
	const teeth = "rule = 'fair-coin'; until = 'n == 300'; of = 'n % 100 == 7'; printed = '1/1'; "
	got := audited(t, teeth+"unknown = { draws = [1, 1e6] }").Claims[0]
	if diff := cmp.Diff(result.Interval{7, 207}, got.Inferred["draws"]); diff != "" {
		t.Error(diff, got.Reason)
	}
}

// p(1 - p) is 0.21 near 0.3 and 0.7, so the hull of the first claim holds 0.5, which does not fit it.
func TestClaimsThatShareAnUnknown(t *testing.T) {
	const both = "rule = 'fair-coin'; unknown = { p = [0, 1] }; "
	product := both + "sequence = 'red black'; printed = '0.21'"
	agreeing := audited(t, product, both+"sequence = 'red'; printed = '0.70'").Claims[0]
	if got := agreeing.Together["p"]; got[0] < 0.694 || got[0] > 0.695 || got[1] < 0.705 || got[1] > 0.706 {
		t.Errorf("together they fit %v, want 0.695 to 0.705", got)
	}
	if got := agreeing.Inferred["p"]; got[0] < 0.287 || got[0] > 0.2879 || got[1] < 0.7121 || got[1] > 0.713 {
		t.Errorf("the first fits %v, want 0.5 ± sqrt(0.045)", got)
	}
}

func TestClaimsThatNoOneValueFitsAreRefutedTogether(t *testing.T) {
	const red, whole = "rule = 'fair-coin'; sequence = 'red'; ", "unknown = { p = [0, 1] }; "
	const first = red + whole + "printed = '0.30'"
	for _, test := range []struct {
		why, first, second string
		want               []result.Ruling
		reason             string
	}{
		{"0.30 is not 0.50", first, red + whole + "printed = '0.50'", []result.Ruling{refuted, refuted}, "no one value of p fits all of c1, c2"},
		{"0.307 may be cut off to 0.30", first, red + whole + "printed = '0.307'", []result.Ruling{consistent, consistent}, "cut off"},
		{"one that fits nothing takes no other with it", first, red + whole + "printed = '7'", []result.Ruling{consistent, refuted}, ""},
		{"another range is another unknown", first, red + "unknown = { p = [0.4, 1] }; printed = '0.50'", []result.Ruling{consistent, consistent}, ""},
		{"and so is another experiment's", first, red + whole + "printed = '0.50'; experiment = 'b'", []result.Ruling{consistent, consistent}, ""},
		{
			"one experiment may span rules", first + "; experiment = 'a'",
			"rule = 'efron'; draws = 1; of = 'p'; " + whole + "printed = '0.70'; experiment = 'a'", []result.Ruling{refuted, refuted}, "no one value",
		},
	} {
		got := audited(t, test.first, test.second).Claims
		if diff := cmp.Diff(test.want, []result.Ruling{got[0].Verdict, got[1].Verdict}); diff != "" || !strings.Contains(got[0].Reason, test.reason) {
			t.Errorf("%s: %s%s", test.why, diff, got[0].Reason)
		}
	}
}

func TestScanAssumesNoShape(t *testing.T) {
	band := func(x, low, high float64) float64 { return x - min(max(x, low), high) }
	for _, test := range []struct {
		why        string
		miss       func(x float64) float64
		continuous bool
		want       [][2]int
	}{
		{"a stretch between two tries", func(x float64) float64 { return band(x, 432, 437) }, false, [][2]int{{432, 437}}},
		{"rounded outwards", func(x float64) float64 { return band(x, 432, 437) }, true, [][2]int{{431, 438}}},
		{"a crossing between two points", func(x float64) float64 { return x - 77.5 }, true, [][2]int{{77, 78}}},
		{"which whole numbers step over", func(x float64) float64 { return x - 77.5 }, false, nil},
		{"a jump", func(x float64) float64 { return math.Copysign(1, x-77.5) }, true, nil},
		{"a peak between two tries", func(x float64) float64 { return math.Abs(band(x, 641, 643)) }, false, [][2]int{{641, 643}}},
		{"there and back", func(x float64) float64 { return band(math.Abs(x-500), 230, 240) }, false, [][2]int{{260, 270}, {730, 740}}},
		{"a peak beside the first try", func(x float64) float64 { return math.Abs(band(x, 21, 23)) }, false, [][2]int{{21, 23}}},
		{"small teeth far from the figure", func(x float64) float64 { return 50 + math.Sin(x) }, false, nil},
		{"the last point", func(x float64) float64 { return x - 1003 }, false, [][2]int{{1003, 1003}}},
	} {
		s := scan{last: 1003, stride: 100, continuous: test.continuous, try: func(points []int) (attempts []attempt, _ error) {
			for _, point := range points {
				miss := test.miss(float64(point))
				attempts = append(attempts, attempt{point, miss, rough(1.5 * miss)}) // a misleading guide
			}
			return attempts, nil
		}}
		if diff := cmp.Diff(test.want, must(s.run())); diff != "" {
			t.Errorf("%s: %s", test.why, diff)
		}
	}
}

func TestAScanGivesUpOnEndlessTeeth(t *testing.T) {
	s := scan{last: 1e6, stride: 1e4, try: func(points []int) (attempts []attempt, _ error) {
		for _, point := range points {
			miss := 2 + math.Sin(float64(point))
			attempts = append(attempts, attempt{point, miss, rough(miss)})
		}
		return attempts, nil
	}}
	_, err := s.run()
	if _, gaveUp := errors.AsType[undecided](err); !gaveUp {
		t.Errorf("got %v", err)
	}
}
