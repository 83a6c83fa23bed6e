//go:build !amd64 || purego

package chain

import "example.com/polya/rules/formula"

func sweepBlocks(mass, stay, rise, rest, unit []float64) float64 {
	return sweepBlocksGo(mass, stay, rise, rest, unit)
}

func combineBlocks(formula.Op, []float64, []float64, []float64) int { return 0 }
