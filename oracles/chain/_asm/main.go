// Command _asm generates the chain's AVX2 kernels. Their Go twins in kernel.go say what they compute.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const lanes, block = 4, 8

func main() {
	ConstraintExpr("!purego")
	one := ConstData("one", F64(1))

	TEXT("sweepTwoAVX2", NOSPLIT, "func(mass, stay, rise []float64) float64")
	sweep(one, false)
	TEXT("sweepManyAVX2", NOSPLIT, "func(mass, stay, rise, rest, unit []float64) float64")
	sweep(one, true)

	combine("addAVX2", VADDPD)
	combine("mulAVX2", VMULPD)
	combine("divAVX2", VDIVPD)
	Generate()
}

// A row gives the address of each half of the block at hand.
type row func(half int) Mem

func load(name string, index Register) row {
	base := Load(Param(name).Base(), GP64())
	return func(half int) Mem { return Mem{Base: base, Index: index, Scale: 8, Disp: 8 * lanes * half} }
}

// eachBlock emits a loop over the blocks of the named slice.
func eachBlock(name string, index Register, body func()) {
	cells := Load(Param(name).Len(), GP64())
	XORQ(index, index)
	JMP(LabelRef("test"))
	Label("loop")
	body()
	ADDQ(U8(block), index)
	Label("test")
	CMPQ(index, cells)
	JLT(LabelRef("loop"))
}

// apply returns a new register with x op y.
func apply(op func(...Op), x, y Op) VecVirtual {
	out := YMM()
	op(y, x, out)
	return out
}

func fetch(from Mem) VecVirtual {
	out := YMM()
	VMOVUPD(from, out)
	return out
}

func sweep(one Mem, many bool) {
	Pragma("noescape")
	index := GP64()
	mass, stay, rise := load("mass", index), load("stay", index), load("rise", index)
	var rest, unit row
	if many {
		rest, unit = load("rest", index), load("unit", index)
	}
	ones, carry := YMM(), YMM() // the carry is in the lowest lane
	VBROADCASTSD(one, ones)
	VXORPD(carry, carry, carry)
	eachBlock("mass", index, func() {
		var stays, rises, totals [2]VecVirtual
		for half := range 2 {
			stays[half], rises[half] = fetch(stay(half)), fetch(rise(half))
			totals[half] = apply(VADDPD, stays[half], rises[half])
			if many {
				VADDPD(rest(half), totals[half], totals[half])
			}
		}
		inverse := apply(VDIVPD, ones, apply(VMULPD, totals[0], totals[1]))
		for half := range 2 {
			each := apply(VMULPD, apply(VMULPD, totals[1-half], mass(half)), inverse)
			if many {
				VMOVUPD(each, unit(half))
			}
			risen, arrived := apply(VMULPD, each, rises[half]), YMM()
			VPERMPD(U8(0b10_01_00_11), risen, risen) // one lane up, and the highest to the lowest
			VBLENDPD(U8(1), carry, risen, arrived)
			VMOVAPD(risen, carry)
			VMOVUPD(apply(VADDPD, apply(VMULPD, each, stays[half]), arrived), mass(half))
		}
	})
	VZEROUPPER()
	Store(carry.AsX(), ReturnIndex(0))
	RET()
}

func combine(name string, op func(...Op)) {
	TEXT(name, NOSPLIT, "func(out, x, y []float64)")
	Pragma("noescape")
	index := GP64()
	out, x, y := load("out", index), load("x", index), load("y", index)
	eachBlock("out", index, func() {
		for half := range 2 {
			VMOVUPD(apply(op, fetch(x(half)), y(half)), out(half))
		}
	})
	VZEROUPPER()
	RET()
}
