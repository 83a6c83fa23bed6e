package balls

import (
	"math/bits"

	"example.com/polya/oracles"
)

// A generator is Doty-Humphrey's SFC64. Its counter rules out short cycles, and
// it needs no multiplication, so vector registers can run many at once.
type generator struct{ a, b, c, count uint64 }

func newGenerator(seed oracles.Seed) *generator {
	g := &generator{seed[0], seed[1], seed[2], seed[3]}
	for range 12 {
		g.next()
	}
	return g
}

// step works on a copy, so that a loop can keep the generator in registers.
func (g generator) step() (uint64, generator) {
	out := g.a + g.b + g.count
	return out, generator{g.b ^ g.b>>11, g.c + g.c<<3, bits.RotateLeft64(g.c, 24) + out, g.count + 1}
}

func (g *generator) next() (out uint64) {
	out, *g = g.step()
	return out
}

// uniform turns random bits into a multiple of 2^-53 in [0, 1).
func uniform(random uint64) float64 { return float64(int64(random>>11)) * 0x1p-53 }

// below returns a whole number under n, each with the same chance to within 2^-64.
func (g *generator) below(n int) int {
	high, _ := bits.Mul64(g.next(), uint64(n))
	return int(high)
}
