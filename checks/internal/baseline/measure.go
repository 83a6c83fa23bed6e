package baseline

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

// Measure fills in the quantities: of the law, and of the order of the graph's first draws.
// Every sum is taken in numbers that carry their own error.
func (e *Entry) Measure(rule *rules.Rule, law oracles.Law, graph *oracles.Graph, draws int) {
	e.Reach, e.Quantities = Reach{Law: law.Draws, Order: draws}, map[string]Quantity{}
	for slot, counter := range rule.Counters {
		if counter.Hidden == "" {
			mean, _ := moments(law, &formula.Expr{Op: formula.Counter, Slot: slot})
			e.Quantities["mean of "+counter.Name] = quantity(mean)
		}
	}
	if rule.Until != nil {
		mean, _ := moments(law, formula.New(formula.N))
		e.Quantities["mean of n"] = quantity(mean)
	}
	for _, m := range rule.Measures {
		mean, sd := moments(law, m.Expr)
		e.Quantities["mean of "+m.Name], e.Quantities["sd of "+m.Name] = quantity(mean), quantity(sd)
	}
	repeats, signature := order(graph, draws)
	e.Quantities["signature of the order"] = quantity(signature)
	if rule.Colours == nil {
		e.Quantities["draws that repeat the last"] = quantity(repeats)
	}
}

// moments are over the states in which the formula has a value.
func moments(law oracles.Law, of *formula.Expr) (mean, sd number.Number) {
	values := make([]number.Number, len(law.States))
	for i := range values {
		values[i] = of.Eval(&law.States[i])
	}
	sum := func(term func(number.Number) number.Number) (total number.Number) {
		largest := 0.0
		for i, value := range values {
			if value.Defined() {
				t := term(value)
				largest = max(largest, math.Abs(t.Float64()))
				total = total.Add(t.Mul(number.Approx(law.Mass[i], 2*law.Mass[i]*law.Rounding)))
			}
		}
		return total.Add(number.Approx(0, 2*law.Dropped*largest))
	}
	mass := sum(func(number.Number) number.Number { return number.Int(1) })
	mean = sum(func(x number.Number) number.Number { return x }).Div(mass)
	variance := sum(func(x number.Number) number.Number { return x.Sub(mean).Mul(x.Sub(mean)) }).Div(mass)
	return mean, variance.Sqrt()
}

// order returns the mean number of draws that repeat the one before, and a
// signature of the law of whole sequences: the mean of a product with one arbitrary
// factor for each draw's place and name. As a polynomial in those factors it has
// every sequence's probability for a coefficient, so it moves when any of them does.
func order(graph *oracles.Graph, draws int) (repeats, signature number.Number) {
	type reached struct{ mass, product number.Number }
	at := make([]reached, len(graph.Nodes))
	at[0] = reached{number.Int(1).Approximated(), number.Int(1).Approximated()}
	factors := map[[2]int]number.Number{}
	for i, node := range graph.Nodes {
		if node.State.N > draws {
			break
		}
		if node.State.N == draws || node.Halted {
			signature = signature.Add(at[i].product)
			continue
		}
		for _, edge := range node.Edges {
			key := [2]int{node.State.N, edge.Name}
			if _, ok := factors[key]; !ok {
				factors[key] = factor(node.State.N, edge.Name, draws)
			}
			to, mass := &at[edge.To], at[i].mass.Mul(edge.Chance)
			to.mass, to.product = to.mass.Add(mass), to.product.Add(at[i].product.Mul(edge.Chance).Mul(factors[key]))
			for _, next := range graph.Nodes[edge.To].Edges {
				if next.Name == edge.Name && node.State.N+1 < draws {
					repeats = repeats.Add(mass.Mul(next.Chance))
				}
			}
		}
	}
	return repeats, signature
}

// factor is within about 1/√draws of 1, which keeps the product near 1 at any
// horizon. It is part of the file's format.
func factor(place, name, draws int) number.Number {
	hash := sha256.Sum256(fmt.Append(nil, place, name))
	offset := number.Fraction(int64(int16(binary.BigEndian.Uint16(hash[:]))), int64(2+math.Sqrt(float64(draws)))<<15)
	return number.Int(1).Add(offset).Approximated()
}
