// Package walk follows paths through an observer and counts the draws made from
// each view, so that a draw costs one increment however much is then computed
// from the counts. It may import rules, the types in oracles, sims and bet.
package walk

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/sims"
)

// A Stop is the draws made from one view, or in one pool. It is void once its visit returns.
type Stop struct {
	Grouping
	View     *sims.View // nil for a pool, and for the later draws of a partition
	Draws    int        // made before; of a pool, the least that could be
	Previous int32      // the name of the draw before, or -1
	Branches []sims.Branch
	Chances  []float64 // of each branch, given that there is a draw
	Rough    []float64 // the chances as far as the grouping fixes them, to choose bets by
	Counts   []float64
}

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

// A Walker counts draws until its memory is full or it is told to Settle. So a
// view may be visited more than once, and the counts then add up.
type Walker struct {
	Observer *sims.Observer
	// Spent is the number of states and branches that it has built and dropped.
	Spent int

	rule         *rules.Rule
	visit        func(*Stop)
	stop, pooled Stop
	pools        *pools // or nil
	end          End
	warming      [Abreast]int32
	runs         int

	width int32 // the edges of each node
	nodes []node
	edges []edge
	index map[node]int32 // of each node's first edge

	*Seating // of a partition, in place of the nodes
}

type node struct {
	view     *sims.View
	previous int32
}

type edge struct {
	to       int32 // the next node's first edge; 0 until it is first taken
	count    uint32
	surprise float64
}

// The observer's memory may grow with the runs, which share their views, up to mostHeld.
const (
	heldPerRun = 1 << 14
	mostHeld   = 1 << 19
)

// New returns a walker that reports its counts to visit. It names a partition's
// draws by the size of the colour drawn.
func New(rule *rules.Rule, step func(oracles.State) ([]oracles.Move, error), visit func(*Stop)) *Walker {
	w := &Walker{Observer: sims.NewSizeObserver(rule, step), rule: rule, visit: visit, width: int32(len(rule.Names))}
	if rule.Colours != nil {
		w.Seating = &Seating{colours: rule.Colours, from: math.MaxInt}
	}
	w.clear()
	return w
}

func (w *Walker) clear() {
	w.nodes, w.edges, w.index = nil, nil, map[node]int32{}
	w.place(node{w.Observer.Start(), -1})
}

// place returns the first edge of a node.
func (w *Walker) place(n node) int32 {
	at, ok := w.index[n]
	if !ok {
		at = int32(len(w.edges))
		w.index[n], w.nodes = at, append(w.nodes, n)
		w.edges = append(w.edges, make([]edge, w.width)...)
	}
	return at
}

// Walk counts the draws of one path, up to any that is impossible.
func (w *Walker) Walk(ctx context.Context, path oracles.Path) (*End, error) {
	if w.runs++; w.runs%math.MaxInt32 == 0 { // before a count overflows
		w.Settle()
	}
	end := &w.end
	if *end = (End{}); w.Seating != nil {
		return end, w.seat(ctx, path, end)
	}
	var at int32
	for {
		if at = w.run(at, path, end); end.Draws == len(path) {
			break
		}
		if w.pools != nil && end.Draws >= w.pools.from {
			view := w.stride(ctx, w.nodes[at/w.width].view, path, end)
			if end.Draws == len(path) {
				var err error
				end.View, err = w.makeRoom(ctx, view)
				return end, err
			}
			at = w.place(node{view, path[end.Draws-1]})
		}
		var possible bool
		var err error
		if at, possible, err = w.extend(ctx, at, path[end.Draws]); err != nil {
			return nil, err
		} else if !possible {
			break
		}
	}
	end.View = w.nodes[at/w.width].view
	return end, nil
}

// run follows the edges that have been taken before. Nearly all the time is spent here.
func (w *Walker) run(at int32, path oracles.Path, end *End) int32 {
	edges, i, surprise, a, b := w.edges, end.Draws, end.Surprise, end.Key[0], end.Key[1]
	for ; i < len(path); i++ {
		e := &edges[at+path[i]]
		if e.to == 0 {
			break
		}
		if surprise < KeySurprise {
			a, b = mix(a, b, path[i])
		}
		e.count++
		at, surprise = e.to, surprise+e.surprise
	}
	end.Draws, end.Surprise, end.Key[0], end.Key[1] = i, surprise, a, b
	return at
}

// Warm brings the edges of some paths into the processor's cache. One path must
// wait for each edge to learn the next, but several can wait together.
func (w *Walker) Warm(paths []oracles.Path) {
	if w.pools == nil {
		return
	}
	length := w.pools.from
	for _, path := range paths {
		length = min(length, len(path))
	}
	if length < 32 { // so few edges stay in the cache
		return
	}
	edges, at := w.edges, w.warming[:len(paths)]
	clear(at)
	for i := range length {
		for k, path := range paths {
			at[k] = edges[at[k]+path[i]].to
		}
	}
}

// Abreast is the number of paths that Warm takes.
const Abreast = 4

// mix stirs a name into each half of a key.
func mix(a, b uint64, name int32) (uint64, uint64) {
	a = (a + uint64(name) + 1) * 0x9e3779b97f4a7c15
	b = (b + uint64(name) + 1) * 0xd1342543de82ef95
	return a ^ a>>32, b ^ b>>29
}

// stir adds a number to a hash.
func stir(hash, x uint64) uint64 { return (bits.RotateLeft64(hash, 29) + x) * 0x9e3779b97f4a7c15 }

// extend opens the edge for a name. It returns the node's place, which moves if memory was full.
func (w *Walker) extend(ctx context.Context, at, name int32) (int32, bool, error) {
	from := w.nodes[at/w.width]
	view, err := w.makeRoom(ctx, from.view)
	if err != nil {
		return 0, false, err
	}
	if view != from.view {
		at = w.place(node{view, from.previous})
	}
	if err := w.arrive(view, from.previous); err != nil {
		return 0, false, err
	}
	taken := w.stop.find(name)
	if taken < 0 {
		return at, false, nil
	}
	to := w.place(node{w.stop.Branches[taken].To, name})
	e := &w.edges[at+name] // after a stride it may be open already, and have a count
	e.to, e.surprise = to, -math.Log(w.stop.Chances[taken])
	return at, true, nil
}

func (w *Walker) full() bool {
	return w.Observer.Held() > heldPerRun*min(w.runs, mostHeld/heldPerRun)+sims.MaxBelief
}

// makeRoom settles and forgets all but one view, if memory is full.
func (w *Walker) makeRoom(ctx context.Context, keep *sims.View) (*sims.View, error) {
	if w.full() {
		w.Settle()
		w.Spent += w.Observer.Held()
		keep = w.Observer.Forget(keep)[0]
		w.clear()
	}
	return keep, ctx.Err()
}

// arrive fills in the walker's stop, with no draws counted.
func (w *Walker) arrive(view *sims.View, previous int32) error {
	branches, err := w.Observer.Next(view)
	s := &w.stop
	*s = Stop{View: view, Draws: view.Draws(), Previous: previous, Branches: branches, Chances: s.Chances[:0], Counts: s.Counts[:0]}
	total := 0.0
	for _, branch := range branches {
		total += branch.Chance.Float64()
	}
	for _, branch := range branches {
		s.Chances, s.Counts = append(s.Chances, branch.Chance.Float64()/total), append(s.Counts, 0)
	}
	s.Rough = s.Chances
	return err
}

func (s *Stop) find(name int32) int {
	for i := range s.Branches {
		if s.Branches[i].Name == name {
			return i
		}
	}
	return -1
}

// Settle reports the draws counted since it was last called.
func (w *Walker) Settle() {
	if w.pools != nil {
		w.drainAll()
	}
	for i, n := range w.nodes {
		edges := w.edges[i*int(w.width):][:w.width]
		if w.visit == nil || !slices.ContainsFunc(edges, func(e edge) bool { return e.count > 0 }) {
			continue
		}
		_ = w.arrive(n.view, n.previous) // it succeeded when the draw was made
		for k, branch := range w.stop.Branches {
			w.stop.Counts[k], edges[branch.Name].count = float64(edges[branch.Name].count), 0
		}
		w.visit(&w.stop)
	}
}
