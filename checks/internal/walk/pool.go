package walk

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/sims"
)

// A Grouping says which draws a stop counts together. Where they are pooled,
// Chances are their means. The cumulant of a score is concave in the chances, so
// a bet on the pool is no bolder than bets on each draw.
type Grouping int

// The groupings. A draw is counted either by view, or once in each of the pools.
const (
	ByView   Grouping = iota
	ByChance          // in one window, at much the same chances
	ByPhase           // at one draw of the cycle
)

// Cycle is a multiple of the usual lengths of a block.
const Cycle = 120

// leg is the most draws that are followed at once.
const leg = 256

// A column holds a number for each draw of a leg.
type column [leg]float64

// A follower does without views, where there are too many to keep.
type follower interface {
	enter(*sims.View) bool
	// follow makes the draws of a leg and gives each name's chance before each. It
	// returns how many it made, and leaves to the observer any draw that is not plain.
	follow(path oracles.Path, chances []column) int
	view() *sims.View
}

// A guesser follows a rule whose state is hidden.
type guesser struct{ *sims.Filter }

func (g guesser) enter(view *sims.View) bool {
	g.Enter(view)
	return true
}

func (g guesser) view() *sims.View { return g.View() }

func (g guesser) follow(path oracles.Path, chances []column) int {
	for i, name := range path {
		if !g.Draw(name) {
			return i
		}
		for name, chance := range g.Chances {
			chances[name][i] = chance
		}
	}
	return len(path)
}

// Pools sum the later draws. A pool that is needed for others is settled early.
type pools struct {
	follower
	from         int // the first draw that they take
	pace, utmost int // the draws of the next leg, and of any
	chances      []column
	keys         [leg]uint64

	coarse  uint // the bits of a chance that its level leaves out
	byLevel *[1 << poolBits]pool
	byPhase []sum // by draw of the cycle, previous name and name
}

// A pool is the draws at one level of each chance.
type pool struct {
	key      uint64
	previous int32
	draws    int32
	sums     []sum // by name
}

type sum struct{ rough, chance, count float64 }

const poolBits = 14

// Pool lets the walker do without views from the draw at which there would be about this many.
func (w *Walker) Pool(most float64) *Walker {
	if w.Seating != nil {
		w.from = int(math.Log2(most))
		return w
	}
	if w.width > 64 { // the pools' memory grows with its square
		return w
	}
	p := &pools{coarse: 52, pace: 1, chances: make([]column, w.width)}
	if w.width == 2 {
		p.coarse = 49 // eight levels to an octave
	}
	if s := newStrider(w.rule, w.Observer); s != nil {
		p.follower, p.utmost = s, leg
		for views := 1.0; views < most && p.from < leg; views *= 1 + float64(w.width)/float64(p.from) {
			p.from++
		}
	} else {
		// A draw may cost much time and memory here, and both are looked at between legs.
		p.follower, p.utmost, p.from = guesser{w.Observer.Filter()}, 32, 1+int(math.Log(most)/math.Log(float64(2*w.width+1)))
	}
	w.pools = p
	return w
}

// stride follows a path from a view for as long as it can do without views, and returns the view there.
func (w *Walker) stride(ctx context.Context, view *sims.View, path oracles.Path, end *End) *sims.View {
	p, likelihood := w.pools, 1.0
	if !p.enter(view) {
		return view
	}
	for end.Draws < len(path) && ctx.Err() == nil && !w.full() {
		n := end.Draws
		wanted := min(p.pace, len(path)-n, 1<<bits.Len(uint(n+1))-1-n) // within one window
		made := path[n:][:p.follow(path[n:][:wanted], p.chances)]
		if w.visit != nil {
			w.count(n, path[n-1], made)
		}
		if likelihood = end.take(made, p.chances, likelihood); len(made) < wanted {
			p.pace = 1 // the rest of the leg was wasted, and may be again
			break
		}
		p.pace = min(2*p.pace, p.utmost)
	}
	end.Surprise -= math.Log(likelihood)
	return p.view()
}

// take adds some draws. To save logarithms it carries a likelihood that Surprise does not have yet.
func (end *End) take(path oracles.Path, chances []column, likelihood float64) float64 {
	i := 0
	for ; i < len(path) && end.Surprise < KeySurprise; i++ {
		end.Key[0], end.Key[1] = mix(end.Key[0], end.Key[1], path[i])
		if likelihood *= chances[path[i]][i]; likelihood < 0x1p-16 {
			end.Surprise, likelihood = end.Surprise-math.Log(likelihood), 1
		}
	}
	for ; i < len(path); i++ {
		if likelihood *= chances[path[i]][i]; likelihood < 0x1p-256 {
			end.Surprise, likelihood = end.Surprise-math.Log(likelihood), 1
		}
	}
	end.Draws += len(path)
	return likelihood
}

// count adds to their pools the draws that follow n others, all in one window.
func (w *Walker) count(n int, previous int32, path oracles.Path) {
	p, window, width := w.pools, Window(n), int(w.width)
	if p.byLevel == nil {
		p.byLevel, p.byPhase = new([1 << poolBits]pool), make([]sum, Cycle*width*width)
	}
	keys, coarse := p.keys[:len(path)], p.coarse&63
	for i, before := 0, previous; i < len(path); i++ {
		keys[i], before = uint64(window+1)<<48|uint64(before)<<32, path[i]
	}
	for name := range p.chances {
		for i, chance := range p.chances[name][:len(keys)] {
			keys[i] = stir(keys[i], math.Float64bits(chance)>>coarse)
		}
	}
	for i := 0; i < len(path); {
		if i += p.fill(i, (n+i)%Cycle, previous, path); i == len(path) {
			break
		}
		if i > 0 {
			previous = path[i-1]
		}
		byLevel := &p.byLevel[keys[i]>>(64-poolBits)]
		w.drain(byLevel, ByChance)
		*byLevel = pool{keys[i], previous, 1<<window - 1, slices.Grow(byLevel.sums[:0], width)[:width]}
		for name := range p.chances {
			byLevel.sums[name].rough = math.Float64frombits(math.Float64bits(p.chances[name][i])>>coarse<<coarse | 1<<(coarse-1))
		}
	}
}

// fill adds the leg's draws from the first on, while their pools are open, and returns how many.
func (p *pools) fill(first, phase int, previous int32, path oracles.Path) int {
	chances, width := p.chances, len(p.chances)
	for i := first; i < len(path); i++ {
		key, name := p.keys[uint8(i)], path[i]
		byLevel := &p.byLevel[key>>(64-poolBits)]
		if byLevel.key != key || len(byLevel.sums) != width {
			return i - first
		}
		levels, phases := byLevel.sums, p.byPhase[(phase*width+int(previous))*width:][:width]
		for k := range chances {
			chance := chances[k][uint8(i)]
			levels[k].chance += chance
			phases[k].chance += chance
		}
		levels[name].count++
		phases[name].count++
		if phase, previous = phase+1, name; phase == Cycle {
			phase = 0
		}
	}
	return len(path) - first
}

// drain reports a pool's draws and empties it.
func (w *Walker) drain(p *pool, grouping Grouping) {
	trials := 0.0
	for _, sum := range p.sums {
		trials += sum.count
	}
	if trials == 0 {
		return
	}
	s := &w.pooled
	*s = Stop{Grouping: grouping, Draws: int(p.draws), Previous: p.previous, Branches: s.Branches[:0], Chances: s.Chances[:0], Rough: s.Rough[:0], Counts: s.Counts[:0]}
	for name := range p.sums {
		sum := &p.sums[name]
		if sum.chance > 0 {
			s.Branches, s.Counts = append(s.Branches, sims.Branch{Name: int32(name)}), append(s.Counts, sum.count)
			s.Chances, s.Rough = append(s.Chances, sum.chance/trials), append(s.Rough, sum.rough)
		}
		sum.chance, sum.count = 0, 0
	}
	w.visit(s)
}

func (w *Walker) drainAll() {
	p, width := w.pools, int(w.width)
	if p.byLevel == nil {
		return
	}
	for i := range p.byLevel {
		w.drain(&p.byLevel[i], ByChance)
	}
	for i := range Cycle * width {
		w.drain(&pool{previous: int32(i % width), draws: int32(i / width), sums: p.byPhase[i*width:][:width]}, ByPhase)
	}
}
