// Package checks passes verdicts on a rule: one file a check, and one line for
// each in [Families]. It imports rules, oracles and sims, and returns data, which
// only package reports puts into words.
package checks

import (
	"context"
	"fmt"
	"sync"

	"example.com/polya/oracles"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
	"example.com/polya/sims"
)

// graphStates is how many states the checks that visit every state will walk.
const graphStates = 50_000

// A Chain is the exact oracle, as the checks use it.
type Chain interface {
	Step(s oracles.State) ([]oracles.Move, error)
	Explore(ctx context.Context, draws, maxStates int) (*oracles.Graph, error)
	Laws(ctx context.Context, horizons []int, o chain.Options) ([]oracles.Law, error)
}

// A Subject is one rule at one horizon, with the oracles that speak for it.
type Subject struct {
	Name   string
	Rule   *rules.Rule // bound with Declared
	Draws  int
	Detect float64 // the CDF gap that KS between chain, balls and coin must reach
	Run    sims.Run

	Chain    Chain
	Samplers []sims.Oracle // those that apply, in the order of sims.Oracles

	absent map[string]string // why each other sampler does not apply

	exploring sync.Mutex
	explored  *oracles.Graph
}

// NewSubject sets up the oracles of a rule. It runs none of them.
func NewSubject(name string, rule *rules.Rule, draws int, detect float64, run sims.Run) (*Subject, error) {
	if draws < 0 || draws > sims.MaxDraws {
		return nil, fmt.Errorf("%s: --draws must be from 0 to %.0e, not %d", name, float64(sims.MaxDraws), draws)
	}
	if !(detect > 0 && detect <= 1) {
		return nil, fmt.Errorf("%s: --detect must be above 0 and at most 1, not %v", name, detect)
	}
	s := &Subject{Name: name, Rule: rule, Draws: draws, Detect: detect, Run: run, Chain: chain.New(rule), absent: map[string]string{}}
	for _, oracle := range sims.Oracles() {
		switch sampler, err := sims.NewOracle(oracle, rule); {
		case err == nil:
			s.Samplers = append(s.Samplers, sampler)
		case oracle == "coin":
			s.absent[oracle] = err.Error()
		default:
			return nil, err
		}
	}
	return s, nil
}

// graph returns the states reachable within Draws, or within the longest horizon that fits. It explores once.
func (s *Subject) graph(ctx context.Context) (*oracles.Graph, error) {
	s.exploring.Lock()
	defer s.exploring.Unlock()
	if s.explored == nil {
		graph, err := s.Chain.Explore(ctx, s.Draws, graphStates)
		if err != nil {
			return nil, err
		}
		s.explored = graph
	}
	return s.explored, nil
}
