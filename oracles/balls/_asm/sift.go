package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sift compares up to 32 draws of one urn with its cell's brackets at once.
func sift(w width) {
	k := w.function("sift", "func(noise []uint16, counts []int32, cells []uint32, shift, draws int, sides [][2]uint32) int")
	prefixes, bound, results := k.vectors(64/k.bytes), k.vector(), k.vectors(2)
	noise, counts, cells, sides := slice("noise"), slice("counts"), slice("cells"), slice("sides")
	shift, draws, urn, cell := Load(Param("shift"), GP64()).(reg.GPVirtual), integer("draws"), zero(), GP64()
	loop("urns", urn, length("counts"), 1, func() {
		SHRXL(shift.As32(), counts.Idx(urn, 4), cell.As32())
		CMPL(cells.Idx(cell, 4), Imm(0))
		JE(LabelRef("done"))
		for i, prefix := range prefixes {
			VMOVUPS(noise.Offset(i*k.bytes), prefix)
		}
		for side := range 2 {
			VPBROADCASTW(cells.Idx(cell, 4).Offset(2*side), bound)
			into := sides.Idx(urn, 8).Offset(4 * side)
			for i, prefix := range prefixes {
				pair := [2]Op{prefix, bound}
				if w == avx512 {
					VPCMPGTW(pair[side], pair[1-side], reg.K1)
					KMOVD(reg.K1, into)
				} else {
					VPCMPGTW(pair[side], pair[1-side], results[i])
				}
			}
			if w == avx2 {
				bits := GP32()
				VPACKSSWB(results[1], results[0], bound)
				VPERMQ(Imm(0b11_01_10_00), bound, bound)
				VPMOVMSKB(bound, bits)
				MOVL(bits, into)
			}
		}
		LEAQ(noise.Idx(draws, 2), noise.Base)
	})
	Label("done")
	Store(urn, ReturnIndex(0))
	k.finish()
}
