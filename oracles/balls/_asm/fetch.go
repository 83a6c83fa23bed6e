package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// shelf is the bytes in one column of weights or of places.
const shelf = 4 * 512

// fetch makes one draw in each urn, and gathers the one weight that changes.
func fetch(w width, ways int) {
	k := w.function(fmt.Sprint("fetch", ways),
		"func(noise []uint16, weights *[4][512]float32, places *[4][512]int32, table []float32, from int) int")
	is, total, point, nearest, place, spare := k.vectors(ways), k.vector(), k.vector(), k.vector(), k.vector(), k.vector()
	fixed := func(x float32) reg.Register {
		v := k.vector()
		VPBROADCASTD(constant(math.Float32bits(x)), v)
		return v
	}
	unit, reach, band, ones := fixed(0x1p-16), fixed(1+1.0/16), fixed(1+2.0/16), fixed(math.Float32frombits(1<<32-1))
	noise, weights, places, table, urn, flags := slice("noise"), array("weights"), array("places"), slice("table"), integer("from"), GP64()
	at := func(columns Mem, d int) Mem { return columns.Idx(urn, 4).Offset(d * shelf) }

	loop("urns", urn, length("noise"), k.bytes/4, func() {
		VMOVUPS(at(weights, 0), is[0]) // at first, the running sums
		for d := 1; d < ways; d++ {
			VADDPS(at(weights, d), is[d-1], is[d])
		}
		VMULPS(unit, is[ways-1], total)
		VPMOVZXWD(noise.Idx(urn, 2), point)
		VCVTDQ2PS(point, point)
		VADDPS(reach, point, point)
		VMULPS(total, point, point)
		VMULPS(band, total, total)
		VMOVUPS(total, nearest)
		for _, cut := range is[:ways-1] { // as unsigned bits, a negative gap is larger than any other
			VSUBPS(cut, point, cut)
			VPMINUD(cut, nearest, nearest)
			VPSRAD(Imm(31), cut, cut)
		}
		VPSUBD(total, nearest, nearest)
		k.signs(nearest, flags)
		TESTL(flags.As32(), flags.As32())
		JNE(LabelRef("done"))

		VMOVUPS(ones, is[ways-1])
		k.xor(place, place, place)
		for d := ways - 1; d >= 0; d-- {
			if d > 0 {
				k.xor(is[d-1], is[d], is[d])
			}
			VMOVUPS(at(places, d), spare)
			VPSUBD(is[d], spare, spare)
			VMOVUPS(spare, at(places, d))
			k.and(is[d], spare, spare)
			k.xor(spare, place, place)
		}
		if k.xor(point, point, point); w == avx512 {
			KXNORW(reg.K0, reg.K0, reg.K1)
			VGATHERDPS(table.Idx(place, 4), reg.K1, point)
		} else {
			VMOVUPS(ones, spare)
			VGATHERDPS(spare, table.Idx(place, 4), point)
		}
		for d := range ways {
			k.xor(at(weights, d), point, spare)
			k.and(is[d], spare, spare)
			k.xor(at(weights, d), spare, spare)
			VMOVUPS(spare, at(weights, d))
		}
	})
	Label("done")
	Store(urn, ReturnIndex(0))
	k.finish()
}
