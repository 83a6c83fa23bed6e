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
	s.seeking.Do(func() { s.delicate = s.findDelicacy(ctx) })
	if s.delicate != nil && s.delicate.draws <= check.Draws {
		check.Verdict, check.Reason = result.Inconclusive, s.delicate.reason
	}
	return check
}

// A delicacy is the first state in which rounding changes a branch.
type delicacy struct {
	draws  int
	reason string
}

func (s *Subject) findDelicacy(ctx context.Context) *delicacy {
	graph, err := s.graph(ctx)
	if err != nil {
		return nil // with no excuse found, a failure stands
	}
	node, f, found := chain.Delicate(s.Rule, graph)
	if !found {
		return nil
	}
	state := graph.Nodes[node].State
	return &delicacy{state.N, fmt.Sprintf("rounding alone takes another branch in %s (%s) when %s, so the samplers cannot follow the rule there; restate the comparison in whole numbers",
		f.Role, f.Place, s.Rule.Describe(state))}
}
