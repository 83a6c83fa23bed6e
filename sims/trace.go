package sims

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"example.com/polya/oracles"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
)

// tracedStates bounds the search for the draws that lead to a fault.
const tracedStates = 30_000

// traced adds the shortest draws to an error in some state, if a short search
// finds them. Where the search meets a fault of its own, that is the earlier one.
func traced(ctx context.Context, rule *rules.Rule, err error) error {
	fault, ok := errors.AsType[*rules.StateError](err)
	if !ok || rule == nil || fault.After != nil {
		return err
	}
	graph, found := chain.New(rule).Explore(ctx, fault.State.N+1, tracedStates)
	if earlier, ok := errors.AsType[*rules.StateError](found); ok {
		return earlier
	}
	if found == nil {
		key := fault.State.Key()
		node := slices.IndexFunc(graph.Nodes, func(n oracles.Node) bool { return n.State.N == fault.State.N && n.State.Key() == key })
		fault.After = DrawsTo(rule, graph, node)
	}
	return err
}

// DrawsTo names the shortest draws that lead to a node of the graph.
func DrawsTo(rule *rules.Rule, graph *oracles.Graph, node int) []string {
	var draws []string
	for ; node > 0; node = graph.Nodes[node].Parent {
		switch via := graph.Nodes[node].Via; {
		case rule.Colours == nil:
			draws = append(draws, rule.Names[via])
		case via == 0:
			draws = append(draws, "new")
		default:
			draws = append(draws, "size-"+strconv.Itoa(via))
		}
	}
	slices.Reverse(draws)
	return draws
}
