package walk

import (
	"math"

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

const poolBits = 14

// Pools sum the later draws. A pool whose place is needed for another is reported early.
type pools struct {
	visit func(*Stop)
	stop  Stop
	keys  [leg]uint64

	names    int
	coarse   uint // the low bits of a chance that its pool ignores
	byChance [1 << poolBits]pool
	byPhase  []sum // by draw of the cycle, previous name and name
}

// A pool is the draws in one window, after one name, with much the same chances.
type pool struct {
	key      uint64
	previous int32
	draws    int32
	sums     []sum // by name
}

type sum struct{ rough, chance, count float64 }

func newPools(names int, visit func(*Stop)) *pools {
	p := &pools{visit: visit, names: names, coarse: 52, byPhase: make([]sum, Cycle*names*names)}
	if names == 2 {
		p.coarse = 49 // eight pools to a doubling of the chance, in place of one
	}
	return p
}

// add takes a leg of draws that follow n others, all in one window.
func (p *pools) add(n int, previous int32, path oracles.Path, chances []column) {
	window, keys, coarse := Window(n), p.keys[:len(path)], p.coarse&63
	for i, before := 0, previous; i < len(path); i++ {
		keys[i], before = uint64(window+1)<<48|uint64(before)<<32, path[i]
	}
	for name := range chances {
		for i, chance := range chances[name][:len(keys)] {
			keys[i] = stir(keys[i], math.Float64bits(chance)>>coarse)
		}
	}
	for i := 0; ; {
		if i, previous = p.fill(i, (n+i)%Cycle, previous, path, chances); i == len(path) {
			return
		}
		open := &p.byChance[keys[i]>>(64-poolBits)]
		p.drain(open, ByChance)
		*open = pool{keys[i], previous, 1<<window - 1, resized(open.sums, p.names)}
		for name := range chances { // the middle of the chances that the pool takes
			open.sums[name].rough = math.Float64frombits(math.Float64bits(chances[name][i])>>coarse<<coarse | 1<<(coarse-1))
		}
	}
}

// fill adds a leg's draws from the ith on, while their pools are open. It returns
// where it stopped, and the name before. Its loop makes no call, which keeps it in registers.
func (p *pools) fill(i, phase int, previous int32, path oracles.Path, chances []column) (int, int32) {
	for names := len(chances); i < len(path); i++ {
		key, name := p.keys[uint8(i)], path[i]
		open := &p.byChance[key>>(64-poolBits)]
		if open.key != key || len(open.sums) != names {
			break
		}
		byChance, byPhase := open.sums, p.byPhase[(phase*names+int(previous))*names:][:names]
		for k := range chances {
			chance := chances[k][uint8(i)]
			byChance[k].chance += chance
			byPhase[k].chance += chance
		}
		byChance[name].count++
		byPhase[name].count++
		if phase, previous = phase+1, name; phase == Cycle {
			phase = 0
		}
	}
	return i, previous
}

// drain reports a pool's draws and empties it.
func (p *pools) drain(full *pool, grouping Grouping) {
	s := &p.stop
	s.begin(grouping, int(full.draws), full.previous)
	for name := range full.sums {
		if sum := &full.sums[name]; sum.chance > 0 {
			s.add(sims.Branch{Name: int32(name)}, sum.chance, sum.rough, sum.count)
			sum.chance, sum.count = 0, 0
		}
	}
	if trials := s.Trials(); trials > 0 {
		for i := range s.Chances {
			s.Chances[i] /= trials
		}
		p.visit(s)
	}
}

func (p *pools) drainAll() {
	for i := range p.byChance {
		p.drain(&p.byChance[i], ByChance)
	}
	for i := range Cycle * p.names {
		p.drain(&pool{previous: int32(i % p.names), draws: int32(i / p.names), sums: p.byPhase[i*p.names:][:p.names]}, ByPhase)
	}
}
