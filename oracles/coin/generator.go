package coin

import (
	"math"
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

// exponential is never 0. ExpFloat64 moves in steps of about 2^-32, which would
// make a tiny shape win too often, so its smallest values are drawn again in full.
func (g *generator) exponential() float64 {
	const small = 0x1p-10
	if x := g.ExpFloat64(); x >= small {
		return x
	}
	return -math.Log1p((1 - g.uniform()) * math.Expm1(-small))
}
