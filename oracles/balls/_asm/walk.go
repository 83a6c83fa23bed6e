package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// walk loads the forks of a register of urns, transposes them, and makes both choices.
func walk(w width) {
	k := w.function("walk", "func(first, second, edges []uint16, forks [][4]uint16) int")
	loaded, mixed, none := k.vectors(4), k.vectors(4), k.spread(0)
	first, second, edges, forks := slice("first"), slice("second"), slice("edges"), slice("forks")
	urn, edge := zero(), GP64()
	insert := k.inserter()
	loop("urns", urn, length("edges"), k.bytes/2, func() {
		for slot := range k.bytes / 8 { // plain loads beat the gather instruction
			for v, into := range loaded {
				MOVWQZX(edges.Idx(urn, 2).Offset(2*(slot/2*8+2*v+slot%2)), edge)
				insert(forks.Idx(edge, 8), slot, into)
			}
		}
		transpose(loaded, mixed)

		// A threshold less its prefix is negative if the choice is over, and zero on a tie.
		gap, ifUnder, ifOver, next := mixed[0], mixed[1], mixed[2], mixed[3]
		over, gapAgain := loaded[0], loaded[1]
		VPSUBSW(first.Idx(urn, 2), gap, gap)
		VPSRAW(Imm(15), gap, over)
		VPSUBW(over, next, next)
		VPSUBW(over, next, next)
		if w == avx512 {
			VPTERNLOGD(Imm(0xca), ifUnder, ifOver, over)
		} else {
			VPBLENDVB(over, ifOver, ifUnder, over)
		}
		VPSUBSW(second.Idx(urn, 2), over, gapAgain)
		VPSRAW(Imm(15), gapAgain, over)
		VPSUBW(over, next, next)
		VPMINUW(gap, gapAgain, gap)
		if w == avx512 {
			VPCMPEQW(none, gap, reg.K0)
			KORTESTD(reg.K0, reg.K0)
		} else {
			VPCMPEQW(none, gap, gap)
			VPTEST(gap, gap)
		}
		JNE(LabelRef("done"))
		VMOVUPS(next, edges.Idx(urn, 2))
	})
	Label("done")
	Store(urn, ReturnIndex(0))
	k.finish()
}

// inserter returns a way to load the 64-bit slots of a register, in ascending order.
func (k *kernel) inserter() func(from Mem, slot int, into reg.Register) {
	masks, bits, spare := []reg.Register{nil, reg.K1, reg.K2, reg.K3, reg.K4, reg.K5, reg.K6, reg.K7}, GP32(), k.vector()
	for slot := 1; slot < len(masks) && k.width == avx512; slot++ {
		MOVL(U32(1<<slot), bits)
		KMOVW(bits, masks[slot])
	}
	return func(from Mem, slot int, into reg.Register) {
		switch {
		case slot == 0:
			VPBROADCASTQ(from, into)
		case k.width == avx512:
			VPBROADCASTQ(from, masks[slot], into)
		default:
			VPBROADCASTQ(from, spare)
			VPBLENDD(Imm(3<<(2*slot)), spare, into, into)
		}
	}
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
