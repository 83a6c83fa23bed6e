package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/polya/checks"
	"example.com/polya/checks/internal/bias"
	"example.com/polya/checks/result"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

// judgeLimit holds the figure to a verified coin's closed form. Without one, the
// horizons can approach the figure, but never confirm or refute it.
func (a *auditor) judgeLimit(ctx context.Context, c *claim) (judgement, error) {
	f := c.printed[0].asLimit()
	limit, err := a.coinLimit(ctx, c)
	if err != nil {
		return judgement{}, err
	}
	if limit != nil {
		if held := compare(f, *limit); held.ruling != result.Open {
			return held.judgement(), nil
		}
	}
	readings, err := a.readings(ctx, c)
	if err != nil {
		return judgement{}, err
	}
	j := climb(readings)
	j.Basis = result.Evidence
	if approaches(readings, f) {
		j.Verdict = result.Consistent
		j.note("the values approach the figure, which no finite horizon can prove to be their limit")
	} else {
		j.Verdict, j.undecidable = result.Open, true
		j.note("the values do not approach the figure over three or more horizons, but no finite horizon refutes a limit")
	}
	return j, nil
}

// asLimit makes a bare 0 or 1 exact: "it tends to 0" does not mean anything below a half.
func (f figure) asLimit() figure {
	whole, isWhole := f.centre().Int64()
	if f.digits && f.width().Cmp(number.Int(1)) == 0 && isWhole && (whole == 0 || whole == 1) {
		return figure{text: f.text, low: f.centre(), high: f.centre()}
	}
	return f
}

// approaches reports whether the values have settled on the figure, or close a tenth
// of the gap to it at every step. One step cannot show that they are not settling elsewhere.
func approaches(readings []reading, f figure) bool {
	low, high := f.low, f.high
	if f.digits { // values within its rounding may still be heading away from it
		low, high = f.centre(), f.centre()
	}
	distance := func(i int) number.Number {
		value := readings[i].value
		return formula.Max.Apply(formula.Max.Apply(low.Sub(value), value.Sub(high)), number.Int(0))
	}
	settled := false
	for i := 1; i < len(readings); i++ {
		settled = distance(i).Cmp(distance(i-1)) == 0 && f.meets(readings[i].ends())
		if !settled && !(distance(i).Float64() < 0.9*distance(i-1).Float64()) {
			return false
		}
	}
	return settled || len(readings) > 2
}

// coinLimit returns the claim's statistic in the limit, or nil if no closed form gives it.
func (a *auditor) coinLimit(ctx context.Context, c *claim) (*reading, error) {
	if !c.isMoment() || len(c.rule.Names) != 2 || !unchanging(c.rule) || slices.Contains(c.given, anyDraw) {
		return nil, nil
	}
	found, err := a.find(ctx, c, "coin", max(c.draws(), checks.UsualDraws))
	if err != nil || !found.holds {
		return nil, err
	}
	law, ok, err := posterior(ctx, c, found)
	if err != nil || !ok {
		return nil, err
	}
	mean, variance, ok := law.Limit(c.rule, c.of().Expr)
	if !ok {
		return nil, nil
	}
	return &reading{
		label: c.quantity() + " in the limit", value: c.moment(mean, variance),
		note: fmt.Sprintf("from the coin %s, which the rule matches for %d draws", found.Value, found.Draws),
	}, nil
}

// unchanging reports whether the rule never halts, and its weights are plain
// arithmetic on the counts of its names. Any other may stop being a coin after the draws that were checked.
func unchanging(rule *rules.Rule) bool {
	blind := sims.NewLedger(rule).Blind
	switches := func(e *formula.Expr) bool {
		switch e.Op {
		case formula.Const, formula.N, formula.Add, formula.Sub, formula.Mul, formula.Div, formula.Neg:
			return false
		case formula.Pow:
			return e.Args[1].Op != formula.Const
		}
		return e.Op != formula.Counter || slices.Contains(blind, e.Slot)
	}
	return rule.Until == nil && !slices.ContainsFunc(rule.Draws, func(d rules.Draw) bool { return d.Weight.Uses(switches) })
}

// posterior is the law of the bias after the given draws.
func posterior(ctx context.Context, c *claim, found finding) (bias.Law, bool, error) {
	if _, _, err := afterGiven(ctx, c); err != nil {
		return bias.Law{}, false, err
	}
	if name, _ := found.Value.(string); strings.HasPrefix(name, "fixed") {
		_, p, err := follow(ctx, c, c.rule.Names[:1])
		return bias.Fixed(p), true, err
	}
	shapes := slices.Clone(found.shapes)
	if len(shapes) != 2 {
		return bias.Law{}, false, nil
	}
	for _, name := range c.given {
		i := slices.Index(c.rule.Names, name)
		shapes[i] = shapes[i].Add(number.Int(1))
	}
	law, reason := bias.Beta(shapes)
	return law, reason == "", nil
}
