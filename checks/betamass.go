package checks

import (
	"context"
	"math"

	"example.com/polya/checks/internal/bound"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

// The limit is integrated over this many equal stretches of the bias, each seen after farDraws draws.
const (
	stretches = 20_000
	farDraws  = 2 * stretches * 50_000
)

// calibrate holds a frozen statistic at the last horizon against the same
// statistic of the Beta limit. It tests the measure, not the coin: that must be verified first.
func (t trend) calibrate(ctx context.Context, s *Subject) (result.Check, error) {
	last := len(t.laws) - 1
	check := result.Check{Name: t.name("trend beta-limit"), Verdict: result.Skipped}
	_, shapes, err := Coin(ctx, s)
	if err != nil {
		return check, err
	}
	if len(shapes) != 2 || s.Rule.Until != nil {
		check.Reason = "the rule is not verified to be a Beta coin"
		return check, nil
	}
	coin, reason := betaOf(shapes)
	ledger := sims.NewLedger(s.Rule)
	if !(sims.Oracle{Blind: ledger.Blind}).Sees(t.measure) {
		reason = "the coin's counts do not settle " + t.Of
	}
	if check.Reason = reason; reason != "" {
		return check, nil
	}
	far, coarseness := oracles.Law{}, 0.0
	for i := range int64(stretches) {
		first := (2*i + 1) * (farDraws / stretches / 2)
		far.States = append(far.States, ledger.State(farDraws, []number.Number{number.Int(first), number.Int(farDraws - first)}))
		far.Mass = append(far.Mass, coin.cdf(float64(i+1)/stretches)-coin.cdf(float64(i)/stretches))
		if i > 0 { // where the measure changes between two stretches, either may be misplaced
			change := t.measure.Eval(&far.States[i]).Sub(t.measure.Eval(&far.States[i-1]))
			coarseness += math.Abs(change.Float64()) * max(far.Mass[i], far.Mass[i-1])
		}
	}
	law, err := sims.MeasureLaw(s.Rule, t.measure, far)
	if err != nil {
		return check, err
	}
	if check.Unit = "mean"; t.Statistic == "sd" {
		check.Unit, coarseness = "variance", 2*coarseness*span(law)
	}
	limit, _ := t.level(law)
	level, slack := t.level(t.laws[last])
	_, allowed := t.frozen(last)
	check.Basis, check.Draws = result.Within, t.horizons[last]
	witness := result.Witness{
		Draw: check.Draws, Of: "the " + t.Statistic + " of " + t.Of,
		Observed: sixDigits(t.figure(t.laws[last])), Expected: sixDigits(t.figure(law)),
	}
	check = held(check, math.Abs(level-limit), bound.Bound{Limit: allowed + coarseness + slack}, witness)
	check.Detects, check.Reason = nil, "it is "+witness.Observed+", and "+witness.Expected+" under "+coin.name
	return check, nil
}
