package balls

import "slices"

const (
	// mostStates keeps the number of every edge within sixteen bits.
	mostStates = 1 << 16 / maxWays

	// The costs, in nanoseconds as measured, by which a job changes method.
	walkCost  = 0.15 // a draw by table
	countCost = 0.4  // finding where an urn is
	stateCost = 70   // one state of a layer
	batchCost = 7    // a draw in a batch
)

// An automaton runs urns that share few states. It evaluates the formulas once
// for each state that an urn may be in, and each urn draws by table. A step is
// two choices: two draws that go two ways each, or one draw that goes up to four.
type automaton struct {
	*job
	noise *noise
	batch *batch
	n     int

	now, between, after *layer
	occupied, waste     int // the states that held urns when last counted, and the others expanded since

	// An urn is held as the edge by which it came: four times its last state, plus its choices.
	edges       []uint16
	heads, then []int32 // the state at the end of each edge, now and after this step
	forks       []fork  // by edge
}

// A fork is the threshold of the first choice, then that of the second if the
// first was under, and if it was over, and then the first of the edges onward.
type fork = [4]uint16

// tallyAutomaton runs a job for as long as tables pay. Then it hands it on to
// the rival, or to batches if there is none.
func tallyAutomaton(j *job, rival *brackets) error {
	a := &automaton{
		job: j, noise: newNoise(j.random, j.kernels), batch: newBatch(j.rule, batchWidth),
		now: new(layer), between: new(layer), after: new(layer), edges: make([]uint16, j.urns),
	}
	a.heads = []int32{a.now.reach(startRow(j.rule), 0)}
	firsts := func(urn int) int { return a.now.firsts[a.heads[a.edges[urn]]] }
	for otherCost := float64(batchCost); len(j.stops) > 0; {
		if err := j.ctx.Err(); err != nil {
			return err
		}
		if a.n == j.stops[0].horizon {
			a.count()
			j.stops[0].merge(&a.now.census)
			j.stops = j.stops[1:]
			continue
		}
		if rival != nil {
			rival.review(a.n, firsts)
			otherCost = rival.cost
		}
		cost := walkCost + stateCost*float64(a.now.size())/float64(j.urns)
		if cost > otherCost || a.now.size() > mostStates || !a.step() {
			break
		}
	}
	switch {
	case len(j.stops) == 0:
		return nil
	case rival == nil:
		return resumeBatches(j, a.n, func(urn int) []float64 { return a.now.row(int(a.heads[a.edges[urn]])) })
	}
	counts := rival.newCounts(j.urns)
	for urn := range counts.all {
		counts.all[urn] = int32(firsts(urn))
	}
	return rival.tally(counts, a.n)
}

// count finds how many urns are in each state now.
func (a *automaton) count() {
	byEdge := make([]int32, len(a.heads))
	for _, edge := range a.edges {
		byEdge[edge]++
	}
	clear(a.now.counts)
	for edge, urns := range byEdge {
		a.now.counts[a.heads[edge]] += int64(urns)
	}
}

// prune returns the urns in each state, once states that may be empty have cost
// as much as counting does. Until then it returns nil.
func (a *automaton) prune() []int64 {
	if a.waste += 2 * max(0, a.now.size()-a.occupied); stateCost*float64(a.waste) < countCost*float64(a.urns) {
		return nil
	}
	a.count()
	a.occupied, a.waste = 0, 0
	for _, urns := range a.now.counts {
		a.occupied += bit(urns > 0)
	}
	return a.now.counts
}

// step moves every urn. It moves none and returns false if a state ahead is at
// fault: some other method must then find out whether an urn really gets there.
func (a *automaton) step() bool {
	draws := 1 + bit(len(a.rule.Draws) == 2 && a.n+1 < a.stops[0].horizon)
	urnsAt := a.prune()
	moving, err := a.now.expand(a.batch, urnsAt, a.between)
	if draws == 1 {
		a.between, a.after = a.after, a.between
	} else if err == nil {
		_, err = a.between.expand(a.batch, nil, a.after)
	}
	switch {
	case err != nil:
		return false
	case !moving:
		a.n = a.stops[0].horizon
		return true
	}
	a.setForks(urnsAt, draws)
	for edges := range slices.Chunk(a.edges, noiseRoom/2) {
		a.move(edges, draws)
	}
	a.now, a.after, a.heads, a.then, a.n = a.after, a.now, a.then, a.heads, a.n+draws
	return true
}

// setForks gives each edge the fork of its head, and finds the heads of the edges onward.
func (a *automaton) setForks(urnsAt []int64, draws int) {
	a.forks, a.then = resized(a.forks, len(a.heads)), resized(a.then, maxWays*a.now.size())
	clear(a.then)
	for edge, state := range a.heads {
		if urnsAt != nil && urnsAt[state] == 0 {
			continue
		}
		cuts, next, first := &a.now.thresholds[state], &a.now.next[state], uint16(maxWays*state)
		fork, heads := &a.forks[edge], (*[maxWays]int32)(a.then[first:])
		switch mid := a.between; {
		case draws == 2:
			*fork = [4]uint16{cuts[0], mid.thresholds[next[0]][0], mid.thresholds[next[1]][0], first}
			*heads = [4]int32{mid.next[next[0]][0], mid.next[next[0]][1], mid.next[next[1]][0], mid.next[next[1]][1]}
		case len(a.rule.Draws) == 2:
			*fork, *heads = [4]uint16{cuts[0], cuts[0], cuts[0], first}, [4]int32{next[0], next[0], next[1], next[1]}
		default: // both choices look at one prefix
			*fork, *heads = [4]uint16{cuts[1], cuts[0], cuts[2], first}, *next
		}
	}
}

// move steps some urns, at full precision where the kernel stops.
func (a *automaton) move(edges []uint16, draws int) {
	noise, second, ways := a.noise.take(draws*len(edges)), (draws-1)*len(edges), len(a.rule.Draws)
	for urn := 0; urn < len(edges); urn++ {
		if urn += a.kernels.walk(noise[urn:], noise[second+urn:], edges[urn:], a.forks); urn == len(edges) {
			return
		}
		state := a.heads[edges[urn]]
		way := a.noise.pick(urn, noise[urn]^signBit, a.now.sums[state][:ways])
		if draws == 2 {
			way = 2*way + a.noise.pick(second+urn, noise[second+urn]^signBit, a.between.sums[a.now.next[state][way]][:2])
		} else if ways == 2 {
			way *= 2
		}
		edges[urn] = uint16(maxWays*int(state) + way)
	}
}

// walk makes two choices for each urn, with a prefix from first and one from
// second. It stops at or before the first urn for which a prefix equals its
// threshold, and returns how many it moved.
func walk(first, second, edges []uint16, forks []fork) int {
	first, second = first[:len(edges)], second[:len(edges)]
	for urn, edge := range edges {
		fork := &forks[edge]
		gap := int32(int16(fork[0])) - int32(int16(first[urn]))
		over := uint32(gap) >> 31
		gapAgain := int32(int16(fork[1+over])) - int32(int16(second[urn]))
		if gap == 0 || gapAgain == 0 {
			return urn
		}
		edges[urn] = fork[3] + uint16(2*over+uint32(gapAgain)>>31)
	}
	return len(edges)
}
