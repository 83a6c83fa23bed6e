package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// walk loads the forks of sixteen urns, transposes them, and makes both choices.
func walk(w width) {
	k := w.function("walk", "func(first, second, edges []uint16, forks [][4]uint16) int")
	loaded, mixed, spare := k.vectors(4), k.vectors(4), k.vector()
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
		interleave := func(low, high func(x, y, into Op), from, to []reg.Register, apart int) {
			for i, v := range []int{0, 3 - apart} {
				low(from[v+apart], from[v], to[2*i])
				high(from[v+apart], from[v], to[2*i+1])
			}
		}
		lowWords := func(x, y, into Op) { VPUNPCKLWD(x, y, into) }
		highWords := func(x, y, into Op) { VPUNPCKHWD(x, y, into) }
		interleave(lowWords, highWords, loaded, mixed, 1)
		interleave(lowWords, highWords, mixed, loaded, 1)
		interleave(func(x, y, into Op) { VPUNPCKLQDQ(x, y, into) }, func(x, y, into Op) { VPUNPCKHQDQ(x, y, into) }, loaded, mixed, 2)

		threshold, ifUnder, ifOver, next := mixed[0], mixed[1], mixed[2], mixed[3]
		prefix, over, ties := loaded[0], loaded[1], loaded[2:]
		for choice, noise := range []Mem{first, second} {
			VMOVDQU(noise.Idx(urn, 2), prefix)
			VPCMPGTW(threshold, prefix, over)
			VPCMPEQW(threshold, prefix, ties[choice])
			VPSUBW(over, next, next)
			if choice == 0 {
				VPSUBW(over, next, next)
				VPBLENDVB(over, ifOver, ifUnder, threshold)
			}
		}
		VPOR(ties[0], ties[1], spare)
		VPTEST(spare, spare)
		JNE(LabelRef("done"))
		VMOVDQU(next, edges.Idx(urn, 2))
	})
	Label("done")
	Store(urn, ReturnIndex(0))
	k.finish()
}
