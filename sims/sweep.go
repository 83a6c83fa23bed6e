package sims

import (
	"context"
	"errors"

	"example.com/polya/oracles"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
)

// A Stop is where the urns stand at one horizon. It has either a Law or a Tally.
type Stop struct {
	Draws int
	Law   *oracles.Law
	Tally *oracles.Tally
}

// Sweep visits the ascending horizons: in one pass of the chain as far as it
// fits, and in one simulation for the rest. With urns at 0 it picks how many.
func (r Run) Sweep(ctx context.Context, rule *rules.Rule, horizons []int, urns int64) ([]Stop, error) {
	laws, err := chain.New(rule).Laws(ctx, horizons, chain.Options{})
	if _, pastBudget := errors.AsType[*chain.BudgetError](err); err != nil && !pastBudget {
		return nil, err
	}
	stops := Stops(laws)
	rest := horizons[len(laws):]
	if len(rest) == 0 {
		return stops, nil
	}
	if urns == 0 {
		urns = affordable(rule, rest)
	}
	balls, err := NewOracle("balls", rule)
	if err != nil {
		return nil, err
	}
	tallies, err := r.Tally(ctx, balls, urns, rest)
	for i := range tallies {
		stops = append(stops, Stop{Draws: rest[i], Tally: &tallies[i]})
	}
	return stops, err
}

// affordable is the urns that make 200 million draws in all, or fewer if their
// states might pass the limit on memory. It is never less than one.
func affordable(rule *rules.Rule, horizons []int) int64 {
	return int64(max(min(200_000_000/max(horizons[len(horizons)-1], 1), sampleRoom(rule)/len(horizons)), 1))
}

// Stops wraps exact laws.
func Stops(laws []oracles.Law) []Stop {
	stops := make([]Stop, len(laws))
	for i := range laws {
		stops[i] = Stop{Draws: laws[i].Draws, Law: &laws[i]}
	}
	return stops
}
