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

const (
	poolBits   = 14
	coarsePair = 49 // with two names, there are eight pools to a doubling of the chance, in place of one
)

// Pools sum the later draws. A pool whose place is needed for another is reported early.
type pools struct {
	visit func(*Stop)
	stop  Stop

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
		p.coarse = coarsePair
	}
	return p
}

// add takes a leg of draws that follow n others, all in one window.
func (p *pools) add(n int, previous int32, path oracles.Path, chances []column) {
	window, coarse := Window(n), p.coarse&63
	for i := 0; i < len(path); i++ {
		if p.names == 2 {
			if i, previous = p.addPairs(n, i, previous, path, (*[2]column)(chances)); i == len(path) {
				return
			}
		}
		key := firstKey(window, previous)
		for name := range chances {
			key = stir(key, math.Float64bits(chances[name][i])>>coarse)
		}
		open := &p.byChance[key>>(64-poolBits)]
		if open.key != key || open.sums == nil {
			p.drain(open, ByChance)
			*open = pool{key, previous, 1<<window - 1, resized(open.sums, p.names)}
			for name := range chances { // the middle of the chances that the pool takes
				open.sums[name].rough = math.Float64frombits(math.Float64bits(chances[name][i])>>coarse<<coarse | 1<<(coarse-1))
			}
		}
		byChance, byPhase := open.sums[:len(chances)], p.byPhase[(int(uint(n+i)%Cycle)*p.names+int(previous))*p.names:][:len(chances)]
		for name := range chances {
			chance := chances[name][uint8(i)]
			byChance[name].chance += chance
			byPhase[name].chance += chance
		}
		previous = path[i]
		byChance[previous].count++
		byPhase[previous].count++
	}
}

func firstKey(window int, previous int32) uint64 { return uint64(window+1)<<48 | uint64(previous)<<32 }

// addPairs is add's loop for two names, at about twice its speed. It takes the draws from the
// ith on while their pools are open, and returns where it stopped, and the name before.
func (p *pools) addPairs(n, i int, previous int32, path oracles.Path, chances *[2]column) (int, int32) {
	window, phases := Window(n), (*[4 * Cycle]sum)(p.byPhase)
	for phase := uint(n+i) % Cycle; i < len(path); i++ {
		x, y := chances[0][uint8(i)], chances[1][uint8(i)]
		key := stir(stir(firstKey(window, previous), math.Float64bits(x)>>coarsePair), math.Float64bits(y)>>coarsePair)
		open := &p.byChance[key>>(64-poolBits)]
		if open.key != key || len(open.sums) != 2 {
			break
		}
		byChance, byPhase := open.sums, phases[4*phase+2*uint(previous):][:2]
		byChance[0].chance += x
		byChance[1].chance += y
		byPhase[0].chance += x
		byPhase[1].chance += y
		previous = path[i] & 1
		byChance[previous].count++
		byPhase[previous].count++
		if phase++; phase == Cycle {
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
