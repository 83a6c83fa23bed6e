// Package walk follows sequences of draws through a rule, and reports the draws
// made beside the chances that they had.
//
// Early draws go through an observer, whose views the runs share, so a draw costs
// one increment however much is then computed from the counts. Later there are too
// many views to keep: a follower works out each draw's chances, and draws with like
// chances are pooled. A partition's draws are reported one by one. Drift bets on
// these reports that a measure is a martingale.
//
// It may import rules, the types in oracles, sims, bet and checks/result.
package walk

import (
	"context"
	"math"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/sims"
)

// An End is where a path led. It is void after the next Walk.
type End struct {
	View  *sims.View
	Draws int // fewer than the path has, if the next was impossible

	// Surprise is minus the logarithm of the probability of those draws.
	Surprise float64
	// Key is a hash of the first draws, up to a surprise of KeySurprise.
	Key [2]uint64
}

// KeySurprise is where a key stops: runs that agree so far are copies, whatever their lengths.
const KeySurprise = 96 * math.Ln2

// mix stirs a name into each half of a key.
func mix(a, b uint64, name int32) (uint64, uint64) {
	a = (a + uint64(name) + 1) * 0x9e3779b97f4a7c15
	b = (b + uint64(name) + 1) * 0xd1342543de82ef95
	return a ^ a>>32, b ^ b>>29
}

// A Walker counts draws until its memory is full or it is told to Settle. So a
// view may be visited more than once, and the counts then add up.
type Walker struct {
	Observer *sims.Observer
	*Seating // of a partition, in place of the nodes; else nil

	rule  *rules.Rule
	visit func(*Stop)
	stop  Stop
	end   End
	runs  int

	// A node is known by the place of its first edge. It has an edge for each name.
	names int32
	nodes []node
	edges []edge
	leads []int32 // the node that each edge leads to, or 0 until it is taken; apart, as each draw waits for it
	index map[node]int32

	// These are set by Pool.
	viewed   int // the draws of a run that go through views
	mostWork int // see afford
	follower *follower
	pools    *pools
}

type node struct {
	view     *sims.View
	previous int32
}

type edge struct {
	count    uint32
	surprise float64
}

// The observer's memory may grow with the runs, which share their views, up to mostHeld.
const (
	heldPerRun = 1 << 14
	mostHeld   = 1 << 19
)

// New returns a walker that reports its counts to visit, unless that is nil. It
// names a partition's draws by the size of the colour drawn.
func New(rule *rules.Rule, step func(oracles.State) ([]oracles.Move, error), visit func(*Stop)) *Walker {
	w := &Walker{
		Observer: sims.NewSizeObserver(rule, step), rule: rule, visit: visit,
		names: int32(len(rule.Names)), viewed: math.MaxInt, mostWork: math.MaxInt,
	}
	if rule.Colours != nil {
		w.Seating = &Seating{colours: rule.Colours}
	}
	w.clear()
	return w
}

func (w *Walker) clear() {
	w.nodes, w.edges, w.leads, w.index = nil, nil, nil, map[node]int32{}
	w.place(node{w.Observer.Start(), -1})
}

// place finds a node, or adds it.
func (w *Walker) place(n node) int32 {
	at, ok := w.index[n]
	if !ok {
		at = int32(len(w.edges))
		w.index[n], w.nodes = at, append(w.nodes, n)
		w.edges, w.leads = append(w.edges, make([]edge, w.names)...), append(w.leads, make([]int32, w.names)...)
	}
	return at
}

// Walk counts the draws of one path, up to any that is impossible.
func (w *Walker) Walk(ctx context.Context, path oracles.Path) (_ *End, err error) {
	if w.runs++; w.runs%math.MaxInt32 == 0 { // before a count overflows
		w.Settle()
	}
	end := &w.end
	if *end = (End{}); w.Seating != nil {
		return end, w.seat(ctx, path, end)
	}
	for at, possible := int32(0), true; possible && err == nil; {
		at = w.run(at, path, end)
		if end.View = w.nodes[at/w.names].view; end.Draws == len(path) {
			break
		}
		if end.Draws >= w.viewed {
			if err := w.stride(ctx, path, end); err != nil || end.Draws == len(path) {
				return end, err
			}
		}
		at, possible, err = w.extend(ctx, path, end)
	}
	return end, err
}

// run follows the edges that have been taken before. Nearly all the time is spent here.
func (w *Walker) run(at int32, path oracles.Path, end *End) int32 {
	edges, i, surprise, a, b := w.edges, end.Draws, end.Surprise, end.Key[0], end.Key[1]
	for leads := w.leads[:len(edges)]; i < len(path); i++ {
		e, to := &edges[at+path[i]], leads[at+path[i]]
		if to == 0 {
			break
		}
		if surprise < KeySurprise {
			a, b = mix(a, b, path[i])
		}
		e.count++
		at, surprise = to, surprise+e.surprise
	}
	end.Draws, end.Surprise, end.Key[0], end.Key[1] = i, surprise, a, b
	return at
}

// extend opens the edge for a path's next draw, if that is possible, and returns the node that it leaves.
func (w *Walker) extend(ctx context.Context, path oracles.Path, end *End) (at int32, possible bool, err error) {
	name, previous := path[end.Draws], int32(-1)
	if end.Draws > 0 {
		previous = path[end.Draws-1]
	}
	if err := w.afford(ctx, end.View.States(), path, end); err != nil {
		return 0, false, err
	}
	end.View = w.makeRoom(end.View)
	if err := w.arrive(end.View, previous); err != nil {
		return 0, false, err
	}
	taken := w.stop.find(name)
	if taken < 0 {
		return 0, false, nil
	}
	at, to := w.place(node{end.View, previous}), w.place(node{w.stop.Branches[taken].To, name})
	// After a stride the edge may be open already, and have a count.
	w.leads[at+name], w.edges[at+name].surprise = to, -math.Log(w.stop.Chances[taken])
	return at, true, nil
}

// makeRoom settles and forgets all but one view, if memory is full. It returns what then stands for that view.
func (w *Walker) makeRoom(keep *sims.View) *sims.View {
	if w.Observer.Held() > heldPerRun*min(w.runs, mostHeld/heldPerRun)+sims.MaxBelief {
		w.Settle()
		keep = w.Observer.Forget(keep)[0]
		w.clear()
	}
	return keep
}

// arrive fills in the walker's stop from a view, with no draws counted.
func (w *Walker) arrive(view *sims.View, previous int32) error {
	branches, err := w.Observer.Next(view)
	w.stop.begin(ByView, view.Draws(), previous)
	w.stop.View = view
	for _, branch := range branches {
		w.stop.add(branch, branch.Chance.Float64(), 0, 0)
	}
	w.stop.normalise() // the urn may have halted unseen
	return err
}

// Settle reports the draws counted since it was last called.
func (w *Walker) Settle() {
	if w.visit == nil {
		return
	}
	if w.pools != nil {
		w.pools.drainAll()
	}
	for i, n := range w.nodes {
		edges := w.edges[i*int(w.names):][:w.names]
		if !slices.ContainsFunc(edges, func(e edge) bool { return e.count > 0 }) {
			continue
		}
		_ = w.arrive(n.view, n.previous) // it succeeded when the draw was made
		for k, branch := range w.stop.Branches {
			w.stop.Counts[k], edges[branch.Name].count = float64(edges[branch.Name].count), 0
		}
		w.visit(&w.stop)
	}
}
