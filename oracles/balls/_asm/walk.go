package main

//nolint:revive // With dot imports, avo reads as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// walk loads the forks of sixteen urns, transposes them, and makes both choices.
// It is bound by its loads, so wider registers would not help.
func walk() {
	k := avx2.function("walk", "func(first, second, edges []uint16, forks [][4]uint16) int")
	loaded, words, spare, none := k.vectors(4), k.vectors(4), k.vector(), k.spread(0)
	first, second, edges, forks := slice("first"), slice("second"), slice("edges"), slice("forks")
	urn, edge := zero(), GP64()
	loop("urns", urn, length("edges"), 16, func() {
		for v, into := range loaded { // plain loads beat the gather instruction
			for slot, lane := range []int{2 * v, 2*v + 1, 2*v + 8, 2*v + 9} {
				MOVWQZX(edges.Idx(urn, 2).Offset(2*lane), edge)
				if slot == 0 {
					VPBROADCASTQ(forks.Idx(edge, 8), into)
					continue
				}
				VPBROADCASTQ(forks.Idx(edge, 8), spare)
				VPBLENDD(Imm(3<<(2*slot)), spare, into, into)
			}
		}
		transpose(loaded, words)

		// A threshold less its prefix is negative if the choice is over, and zero on a tie.
		gap, ifUnder, ifOver, next := words[0], words[1], words[2], words[3]
		over, gapAgain := loaded[0], loaded[1]
		VPSUBSW(first.Idx(urn, 2), gap, gap)
		VPSRAW(Imm(15), gap, over)
		VPSUBW(over, next, next)
		VPSUBW(over, next, next)
		VPBLENDVB(over, ifOver, ifUnder, gapAgain)
		VPSUBSW(second.Idx(urn, 2), gapAgain, gapAgain)
		VPSRAW(Imm(15), gapAgain, over)
		VPSUBW(over, next, next)
		VPMINUW(gap, gapAgain, gap)
		VPCMPEQW(none, gap, gap)
		VPTEST(gap, gap)
		JNE(LabelRef("done"))
		VMOVDQU(next, edges.Idx(urn, 2))
	})
	Label("done")
	Store(urn, ReturnIndex(0))
	k.finish()
}

// transpose turns four registers of forks into one register for each word of a fork. It overwrites from.
func transpose(from, to []reg.Register) {
	for _, step := range [][2][]reg.Register{{from, to}, {to, from}} {
		for v := 0; v < 4; v += 2 {
			VPUNPCKLWD(step[0][v+1], step[0][v], step[1][v])
			VPUNPCKHWD(step[0][v+1], step[0][v], step[1][v+1])
		}
	}
	for v := range 2 {
		VPUNPCKLQDQ(from[v+2], from[v], to[2*v])
		VPUNPCKHQDQ(from[v+2], from[v], to[2*v+1])
	}
}
