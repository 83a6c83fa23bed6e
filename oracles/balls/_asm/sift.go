package main

//nolint:revive // With dot imports, avo reads as assembly.
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sift compares up to 32 draws of one urn with its cell's brackets at once.
func sift(w width) {
	k := w.function("sift", "func(noise []uint16, counts []int32, cells []uint32, shift, draws int, under, over []uint32) int")
	prefixes, bound, results := k.vectors(64/k.bytes), k.vector(), k.vectors(2)
	noise, counts, cells, sides := slice("noise"), slice("counts"), slice("cells"), []Mem{slice("under"), slice("over")}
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
			into := sides[side].Idx(urn, 4)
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

// countSure counts bits by summing neighbours, as AVX2 has no instruction for it.
func countSure(w width) {
	k := w.function("countSure", "func(counts []int32, under, over *[512]uint32, run uint32, doubts *[64]byte)")
	run, bits, spare := k.vector(), k.vector(), k.vector()
	field, _ := Param("run").Resolve()
	VBROADCASTSS(field.Addr, run)
	masks := []reg.Register{k.spread(0x55555555), k.spread(0x33333333), k.spread(0x0f0f0f0f)}
	one, oneEach := k.spread(1), k.spread(0x01010101)
	counts, under, over, doubts, urn := slice("counts"), array("under"), array("over"), array("doubts"), zero()
	loop("urns", urn, length("counts"), k.bytes/4, func() {
		k.and(under.Idx(urn, 4), run, bits)
		k.and(over.Idx(urn, 4), run, spare)
		k.xor(bits, spare, spare)
		k.xor(run, spare, spare)
		VPMINUD(one, spare, spare)
		VPSLLD(Imm(31), spare, spare)
		k.storeSigns(spare, doubts)
		ADDQ(U32(k.bytes/32), doubts.Base)
		for level, mask := range masks {
			VPSRLD(Imm(1<<level), bits, spare)
			k.and(mask, spare, spare)
			k.and(mask, bits, bits)
			VPADDD(spare, bits, bits)
		}
		VPMULLD(oneEach, bits, bits)
		VPSRLD(Imm(24), bits, bits)
		VPADDD(counts.Idx(urn, 4), bits, bits)
		VMOVUPS(bits, counts.Idx(urn, 4))
	})
	k.finish()
}
