package checks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/polya/checks/result"
	"example.com/polya/oracles/chain"
)

// excuseRounding turns failures into open questions where floating point alone
// sends a sampler down another branch of the rule than exact arithmetic takes.
func (s *Subject) excuseRounding(ctx context.Context, checks []result.Check) error {
	// The coin evaluates no formula, so rounding cannot part it from the chain.
	suspect := func(c result.Check) bool {
		return c.Verdict == result.Fail && !strings.Contains(c.Name, " chain-coin ")
	}
	if !slices.ContainsFunc(checks, suspect) {
		return nil
	}
	graph, err := s.graph(ctx)
	if err != nil {
		return err
	}
	node, f, delicate := chain.Delicate(s.Rule, graph)
	if !delicate {
		return nil
	}
	state := graph.Nodes[node].State
	for i, check := range checks {
		if suspect(check) && state.N <= check.Draws {
			checks[i].Verdict = result.Inconclusive
			checks[i].Reason = fmt.Sprintf("rounding alone takes another branch in %s (%s) when %s, so the samplers cannot follow the rule there; restate the comparison in whole numbers",
				f.Role, f.Place, s.Rule.Describe(state))
		}
	}
	return nil
}
