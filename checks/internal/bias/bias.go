// Package bias is the law of a coin's hidden chance of its first name, and the
// limits that follow from it. Of this module it imports rules, sims and estimate.
package bias

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/mathext"

	"example.com/polya/rules/number"
)

// Past these shapes the incomplete Beta function, or its argument near 1, loses its digits.
const smallestShape, largestShape = 1e-6, 1e5

// A Law is the distribution of a bias.
type Law struct {
	Name     string
	CDF      func(float64) float64
	CDFError float64

	mean, variance number.Number
}

// Beta is the first name's bias under a Beta or Dirichlet coin of these shapes,
// or the reason why it cannot be used.
func Beta(shapes []number.Number) (l Law, reason string) {
	var rest number.Number
	for _, shape := range shapes[1:] {
		rest = rest.Add(shape)
	}
	a, b, total := shapes[0].Float64(), rest.Float64(), rest.Add(shapes[0])
	l = Law{
		Name:     fmt.Sprintf("Beta(%s, %s)", shapes[0].Brief(), rest.Brief()),
		CDF:      func(x float64) float64 { return mathext.RegIncBeta(a, b, min(max(x, 0), 1)) },
		CDFError: 1e-14 * (10 + a + b), // its logarithms grow with the shapes
		mean:     shapes[0].Div(total),
		variance: shapes[0].Mul(rest).Div(total.Mul(total).Mul(total.Add(number.Int(1)))),
	}
	if max(a, b) > largestShape || min(a, b) < smallestShape {
		reason = fmt.Sprintf("the CDF of %s is reliable only for shapes from %g to %g", l.Name, smallestShape, largestShape)
	}
	return l, reason
}

// Fixed is the bias that is always p.
func Fixed(p number.Number) Law {
	return Law{Name: p.Brief(), mean: p, CDF: func(x float64) float64 { return float64(max(cmp.Compare(x, p.Float64()), 0)) }}
}

// Gap is the KS distance from a discrete law to a Beta one: the larger of the two gaps at each step.
func Gap[W int64 | float64](l Law, values []float64, weights []W, total W) (gap float64) {
	var below W
	for i, x := range values {
		cdf := l.CDF(x)
		gap = max(gap, cdf-float64(below)/float64(total), float64(below+weights[i])/float64(total)-cdf)
		below += weights[i]
	}
	return gap
}
