package audit

import (
	"context"
	"fmt"
	"slices"

	"example.com/polya/checks/result"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

// judgeVersus judges that two measures, of two rules, have the same law at each horizon.
func (a *auditor) judgeVersus(ctx context.Context, c *claim) (judgement, error) {
	other := *c
	other.rule = c.versus
	ours, err := a.laws(ctx, c)
	if err != nil {
		return judgement{}, err
	}
	theirs, err := a.laws(ctx, &other)
	if err != nil {
		return judgement{}, err
	}
	j := judgement{Claim: result.Claim{Verdict: result.Confirmed, Basis: result.Proved, Exact: "the same law"}}
	j.note("beside %s in %s, to %s", other.of().Name, other.rule.Name, result.Count(c.draws(), "draw"))
	for i, draws := range c.horizons {
		if ours[i].Exact == nil || theirs[i].Exact == nil {
			j.Basis, j.Exact = result.Within, "the same law, within rounding"
		}
		for _, value := range slices.Concat(ours[i].Numbers, theirs[i].Numbers) {
			if p, q := chanceOf(ours[i], value), chanceOf(theirs[i], value); p.Cmp(q) != 0 {
				j.Verdict, j.Exact = result.Refuted, "different laws"
				j.Witness = &result.Witness{
					Of: fmt.Sprintf("P(%s = %s) %s", c.of().Name, short(value), after(draws)), Observed: short(p), Expected: short(q),
				}
				return j, nil
			}
		}
	}
	return j, nil
}

func (a *auditor) laws(ctx context.Context, c *claim) ([]sims.Law, error) {
	stops, err := a.stops(ctx, c)
	if err != nil {
		return nil, err
	}
	laws := make([]sims.Law, len(stops))
	for i, stop := range stops {
		if stop.Law == nil {
			return nil, undecided(fmt.Sprintf("the chain of %s does not reach %d draws, and no sample shows two laws to be the same", c.rule.Name, stop.Draws))
		}
		if laws[i], err = measured(c, *stop.Law); err != nil {
			return nil, err
		}
	}
	return laws, nil
}

func chanceOf(law sims.Law, value number.Number) number.Number {
	if i, found := slices.BinarySearchFunc(law.Numbers, value, number.Number.Cmp); found {
		return probability(law, i)
	}
	return number.Int(0)
}
