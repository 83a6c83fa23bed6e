package balls

import "example.com/polya/rules"

const (
	// leastCrowd is the fewest urns in a block that repay an automaton's layers.
	leastCrowd = 1 << 7
	// leastWork is the fewest draws in all that repay setting up any kernel.
	leastWork = 1 << 15
)

// A plan is how a job will be run. It depends on the rule's shape and the job's
// size, and never on the machine.
type plan struct {
	method func(*job) error
	block  int
}

func choosePlan(rule *rules.Rule, urns int64, draws int) plan {
	draws = max(draws, 1)
	if rule.Colours != nil {
		return plan{tallyPartitions, blockSize(urns, 1<<21/draws)}
	}
	general := plan{tallyBatches, blockSize(urns, max(2*batchWidth, 1<<22/draws))}
	if urns < int64(leastWork/draws) {
		return general
	}
	if c := countingOf(rule, draws); c != nil {
		if p := countingPlan(c, urns, draws); p.method != nil {
			return p
		}
	}
	if block, ways := crowdBlock(urns, draws), len(rule.Draws); block >= leastCrowd && 2 <= ways && ways <= maxWays {
		return plan{func(j *job) error { return tallyAutomaton(j, nil) }, block}
	}
	return general
}

// countingPlan returns no method if none suits.
func countingPlan(c *counting, urns int64, draws int) plan {
	ways := len(c.adds)
	if l := linearOf(c, draws); l != nil && (urns >= tile/4 || ways > 2) { // brackets are better than a tile mostly empty
		tiles := blockSize((urns+tile-1)/tile, min(256<<l.cuts(), 1<<22/draws))
		return plan{l.tally, tiles * tile}
	}
	if ways < 2 || ways > maxWays || ways > 2 && crowded(ways, urns, draws) {
		return plan{}
	}
	tables := tablesOf(c, draws, int(min(urns, mostEntries/256))*256)
	if ways > 2 {
		if s := separateOf(c, tables, draws); s != nil {
			return plan{s.tally, blockSize(urns, max(shelfUrns, min(1<<20, 1<<30/draws)))}
		}
		return plan{}
	}
	return plan{func(j *job) error { return tallyAutomaton(j, newBrackets(j, c, tables)) }, crowdBlock(urns, draws)}
}

// crowded reports whether the ways to split the draws are so few beside the urns
// that an automaton is the fastest method all the way to the horizon.
func crowded(ways int, urns int64, draws int) bool {
	states := 1.0
	for way := 1; way < ways; way++ {
		states *= float64(draws+way) / float64(way)
	}
	return states <= mostStates && states*stateCost < float64(crowdBlock(urns, draws))
}

// crowdBlock is large, for the methods that evaluate formulas once for a whole block.
func crowdBlock(urns int64, draws int) int { return blockSize(urns, min(1<<21, 1<<34/draws)) }

// blockSize cuts the urns into two, four, eight or more equal blocks, which share out evenly among cores.
func blockSize(urns int64, most int) int {
	size := (urns + 1) / 2
	for size > int64(max(1, most)) {
		size = (size + 1) / 2
	}
	return max(1, int(size))
}
