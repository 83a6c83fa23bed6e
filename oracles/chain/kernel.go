package chain

import "example.com/polya/rules/formula"

//go:generate go run -C _asm . -out ../kernel_amd64.s -stubs ../kernel_stubs_amd64.go -pkg chain

// block is the number of cells that a kernel takes at once. The assembly and
// the Go here give the same bits; the conversions keep products from being fused.
const block = 8

// sweep makes one draw along a row, in place, and returns the mass that rises
// past its end. A cell's mass is shared in proportion to stay, rise and rest.
// Unless rest is nil, unit receives each cell's mass for one unit of weight.
func sweep(mass, stay, rise, rest, unit []float64) (carry float64) {
	whole := len(mass) &^ (block - 1)
	carry = sweepBlocks(mass[:whole], stay, rise, rest, unit)
	for i := whole; i < len(mass); i++ {
		total := stay[i] + rise[i]
		if rest != nil {
			total += rest[i]
		}
		each := mass[i] / total
		if rest != nil {
			unit[i] = each
		}
		mass[i], carry = float64(each*stay[i])+carry, float64(each*rise[i])
	}
	return carry
}

// sweepBlocksGo is sweep for whole blocks. Division is what a sweep waits for,
// so two cells share one: m/a is m*b/(a*b).
func sweepBlocksGo(mass, stay, rise, rest, unit []float64) (carry float64) {
	const half = block / 2
	for at := 0; at < len(mass); at += block {
		m, s, r := (*[block]float64)(mass[at:]), (*[block]float64)(stay[at:]), (*[block]float64)(rise[at:])
		var each [block]float64
		for i := range half {
			a, b := s[i]+r[i], s[i+half]+r[i+half]
			if rest != nil {
				a, b = a+rest[at+i], b+rest[at+i+half]
			}
			inverse := 1 / (a * b)
			each[i], each[i+half] = m[i]*b*inverse, m[i+half]*a*inverse
		}
		for i := range block {
			m[i], carry = float64(each[i]*s[i])+carry, float64(each[i]*r[i])
		}
		if rest != nil {
			*(*[block]float64)(unit[at:]) = each
		}
	}
	return carry
}

// combine adds, multiplies or divides two rows, cell by cell.
func combine(op formula.Op, out, x, y []float64) {
	done := combineBlocks(op, out, x, y)
	out, x, y = out[done:], x[done:len(out)], y[done:len(out)]
	switch op {
	case formula.Add:
		for i := range out {
			out[i] = x[i] + y[i]
		}
	case formula.Mul:
		for i := range out {
			out[i] = x[i] * y[i]
		}
	default:
		for i := range out {
			out[i] = x[i] / y[i]
		}
	}
}
