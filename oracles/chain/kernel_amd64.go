//go:build !purego

package chain

import (
	"golang.org/x/sys/cpu"

	"example.com/polya/rules/formula"
)

func sweepBlocks(mass, stay, rise, rest, unit []float64) float64 {
	switch {
	case !cpu.X86.HasAVX2:
		return sweepBlocksGo(mass, stay, rise, rest, unit)
	case rest == nil:
		return sweepTwoAVX2(mass, stay[:len(mass)], rise[:len(mass)])
	}
	return sweepManyAVX2(mass, stay[:len(mass)], rise[:len(mass)], rest[:len(mass)], unit[:len(mass)])
}

// combineBlocks does the whole blocks of combine, and returns how many cells they were.
func combineBlocks(op formula.Op, out, x, y []float64) int {
	whole := len(out) &^ (block - 1)
	switch {
	case !cpu.X86.HasAVX2:
		return 0
	case op == formula.Add:
		addAVX2(out[:whole], x[:whole], y[:whole])
	case op == formula.Mul:
		mulAVX2(out[:whole], x[:whole], y[:whole])
	default:
		divAVX2(out[:whole], x[:whole], y[:whole])
	}
	return whole
}
