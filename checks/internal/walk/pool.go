package walk

import (
	"context"
	"math"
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

// Pools sum the later draws. A pool that is needed for others is settled early.
type pools struct {
	strider *strider     // if the state can be seen
	filter  *sims.Filter // otherwise
	chances []float64    // at the draw that either made last
	from    int          // the first draw that they take

	coarse  uint // the bits of a chance that its level leaves out
	byLevel []pool
	byPhase []pool
}

type pool struct {
	key      uint64
	previous int32
	draws    int
	sums     []struct{ rough, chance, count float64 } // by name
}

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
	p := &pools{coarse: 52}
	if w.width == 2 {
		p.coarse = 49 // eight levels to an octave
	}
	if p.strider = newStrider(w.rule); p.strider != nil {
		p.chances = p.strider.chances
		for views := 1.0; views < most && p.from < 256; views *= 1 + float64(w.width)/float64(p.from) {
			p.from++
		}
	} else {
		p.filter, p.from = w.Observer.Filter(), 1+int(math.Log(most)/math.Log(float64(2*w.width+1)))
		p.chances = p.filter.Chances
	}
	w.pools = p
	return w
}

func (p *pools) draw(name int32) bool {
	if p.strider != nil {
		return p.strider.draw(name)
	}
	return p.filter.Draw(name)
}

// stride follows a path from a view for as long as it can do without views, and returns the view there.
func (w *Walker) stride(ctx context.Context, view *sims.View, path oracles.Path, end *End) *sims.View {
	p, from := w.pools, end.Draws
	if p.filter != nil {
		p.filter.Enter(view)
	} else if states, _ := view.Belief(); !p.strider.enter(states[0]) {
		return view
	}
	if p.byLevel == nil && w.visit != nil {
		p.byLevel, p.byPhase = make([]pool, 1<<poolBits), make([]pool, Cycle*w.width)
	}
	likelihood := 1.0
	for n := from; n < len(path) && (n&63 != 0 || ctx.Err() == nil && !w.full()) && p.draw(path[n]); n++ {
		if w.visit != nil {
			w.count(n, path[n-1], path[n])
		}
		if end.Surprise < KeySurprise {
			end.Key[0], end.Key[1] = mix(end.Key[0], end.Key[1], path[n])
		}
		if likelihood *= p.chances[path[n]]; likelihood < 0x1p-16 && (end.Surprise < KeySurprise || likelihood < 0x1p-256) {
			end.Surprise, likelihood = end.Surprise-math.Log(likelihood), 1
		}
		end.Draws++
	}
	end.Surprise -= math.Log(likelihood)
	if p.filter != nil {
		return p.filter.View()
	}
	return w.Observer.Seeing(p.strider.state())
}

// count adds the draw that follows n others to its pools.
func (w *Walker) count(n int, previous, name int32) {
	p, window := w.pools, Window(n)
	key := uint64(window)<<16 | uint64(previous)
	for _, chance := range p.chances {
		key = (key<<16 | key>>48 + p.level(chance)) * 0x9e3779b97f4a7c15
	}
	byLevel, byPhase := &p.byLevel[key>>(64-poolBits)], &p.byPhase[int32(uint(n)%Cycle)*w.width+previous]
	if byLevel.key != key || byLevel.sums == nil {
		w.drain(byLevel, ByChance)
		byLevel.open(key, 1<<window-1, previous, len(p.chances))
		for i, chance := range p.chances {
			byLevel.sums[i].rough = math.Float64frombits(p.level(chance)<<p.coarse | 1<<(p.coarse-1))
		}
	}
	if byPhase.sums == nil {
		byPhase.open(0, n%Cycle, previous, len(p.chances))
	}
	levels, phases := byLevel.sums, byPhase.sums
	for i, chance := range p.chances {
		levels[i].chance += chance
		phases[i].chance += chance
	}
	levels[name].count++
	phases[name].count++
}

func (p *pools) level(chance float64) uint64 { return math.Float64bits(chance) >> (p.coarse & 63) }

func (p *pool) open(key uint64, draws int, previous int32, names int) {
	*p = pool{key, previous, draws, slices.Grow(p.sums[:0], names)[:names]}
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
	*s = Stop{Grouping: grouping, Draws: p.draws, Previous: p.previous, Branches: s.Branches[:0], Chances: s.Chances[:0], Rough: s.Rough[:0], Counts: s.Counts[:0]}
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
	for i := range w.pools.byLevel {
		w.drain(&w.pools.byLevel[i], ByChance)
	}
	for i := range w.pools.byPhase {
		w.drain(&w.pools.byPhase[i], ByPhase)
	}
}
