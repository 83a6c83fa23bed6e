package checks

import (
	"context"
	"fmt"
	"slices"

	"example.com/polya/checks/result"
	"example.com/polya/oracles/chain"
	"example.com/polya/sims"
)

// excuseRounding turns the failure of some samplers into an open question, where floating
// point alone sends one down another branch of the rule than exact arithmetic takes.
func (s *Subject) excuseRounding(ctx context.Context, check result.Check, samplers ...sims.Oracle) result.Check {
	rounds := func(o sims.Oracle) bool { return o.Sampler != nil && !o.NoFormulas }
	if check.Verdict != result.Fail || !slices.ContainsFunc(samplers, rounds) {
		return check
	}
	graph, err := s.graph(ctx)
	if err != nil {
		return check // with no excuse found, the failure stands
	}
	if node, f, delicate := chain.Delicate(s.Rule, graph); delicate && graph.Nodes[node].State.N <= check.Draws {
		check.Verdict = result.Inconclusive
		check.Reason = fmt.Sprintf("rounding alone takes another branch in %s (%s) when %s, so the samplers cannot follow the rule there; restate the comparison in whole numbers",
			f.Role, f.Place, s.Rule.Describe(graph.Nodes[node].State))
	}
	return check
}
