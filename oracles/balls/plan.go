package balls

import (
	"slices"

	"example.com/polya/rules"
)

const (
	// leastCrowd is the fewest urns in a block that repay grouping them.
	leastCrowd = 1 << 7
	// mostHeld is the most urns in a block that may have to hold each apart.
	mostHeld = 1 << 21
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
	if block := crowdBlock(urns, draws, mostHeld); block >= leastCrowd {
		return plan{tallyCrowd, block}
	}
	return general
}

// countingPlan returns no method if none suits.
func countingPlan(c *counting, urns int64, draws int) plan {
	ways, block := len(c.adds), crowdBlock(urns, draws, mostHeld)
	if l := linearOf(c, draws); l != nil && (urns >= tile/4 || ways > 2) { // brackets are better than a tile mostly empty
		if l.cuts() > 1 {
			if p := crowdedPlan(c, urns, draws, 2*slideCost); p.method != nil {
				return p
			}
		} else if rankCost*float64(draws) < 8*slideCost*float64(block) { // a line will make a good part of the draws
			return plan{l.tally, block}
		}
		return plan{l.tally, tile * blockSize((urns+tile-1)/tile, min(256<<l.cuts(), 1<<22/draws))}
	}
	if ways < 2 || ways > maxWays {
		return plan{}
	}
	tables := tablesOf(c, draws, int(min(urns, mostEntries/256))*256)
	if ways == 2 {
		return plan{func(j *job) error { return tallyLine(j, c, newBrackets(j, c, tables)) }, block}
	}
	if p := crowdedPlan(c, urns, draws, separateCost); p.method != nil {
		return p
	}
	if s := separateOf(c, tables, draws); s != nil {
		return plan{s.tally, blockSize(urns, max(shelfUrns, min(1<<20, 1<<30/draws)))}
	}
	return plan{}
}

// crowdedPlan returns no method unless the ways to split the draws are so few
// beside the urns that a crowd, on average, costs less a draw than its rival.
func crowdedPlan(c *counting, urns int64, draws int, rivalCost float64) plan {
	if slices.ContainsFunc(c.rule.Counters, func(counter rules.Counter) bool { return counter.Grid == 0 }) {
		return plan{} // rounding would make a state of each order of the draws
	}
	ways := len(c.adds)
	states, block := 1.0, crowdBlock(urns, draws, 4*mostHeld) // it will never hold the urns apart
	for way := 1; way < ways; way++ {
		states *= float64(draws+way) / float64(way)
	}
	if states > mostStates || float64(ways)*splitCost+states*wayCost/float64(block) > rivalCost {
		return plan{}
	}
	return plan{tallyCrowd, block}
}

// crowdBlock is large, for the methods that evaluate formulas once for a whole block.
func crowdBlock(urns int64, draws, most int) int { return blockSize(urns, min(most, 1<<34/draws)) }

// blockSize cuts the urns into two, four, eight or more equal blocks, which share out evenly among cores.
func blockSize(urns int64, most int) int {
	size := (urns + 1) / 2
	for size > int64(max(1, most)) {
		size = (size + 1) / 2
	}
	return max(1, int(size))
}
