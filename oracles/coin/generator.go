package coin

import (
	"math/rand/v2"

	"example.com/polya/oracles"
)

// A generator is this oracle's own stream: PCG, which no other oracle uses.
type generator struct {
	*rand.Rand
	source rand.PCG

	_ [64]byte // keeps two cores' streams off one cache line
}

func newGenerator(seed oracles.Seed) *generator {
	g := new(generator)
	g.source.Seed(seed[0]^seed[2], seed[1]^seed[3])
	g.Rand = rand.New(&g.source)
	return g
}

// uniform is Float64 without the call through an interface.
func (g *generator) uniform() float64 { return float64(int64(g.source.Uint64()>>11)) * 0x1p-53 }
