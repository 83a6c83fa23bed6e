package sims

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/oracles/coin"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

func newCoin(rule *rules.Rule) (Oracle, error) {
	sticks := rule.Expect.Sticks
	switch {
	case rule.Expect.Coin == nil && sticks == nil:
		return Oracle{}, errors.New(cmp.Or(rule.Expect.NoCoin, "the rule declares no coin under [expect]"))
	case rule.Until != nil:
		return Oracle{}, errors.New("the urn can halt, and a coin does not know where")
	case sticks != nil:
		return Oracle{Sampler: coin.Sticks(sticks.Concentration.Float64(), sticks.Discount.Float64())}, nil
	}
	var shapes []float64
	for _, shape := range rule.Expect.Coin {
		if x := shape.Float64(); x == 0 || math.IsInf(x, 0) {
			return Oracle{}, fmt.Errorf("the shape %s is outside the range of floating point", shape.Brief())
		}
		shapes = append(shapes, shape.Float64())
	}
	ledger := NewLedger(rule)
	return Oracle{Sampler: counted{coin.New(shapes), ledger}, Blind: ledger.Blind, leaps: true}, nil
}

// A Ledger turns the count of each name into the state that those draws lead to.
type Ledger struct {
	// Blind lists the counters to which some name does not always add the same. They are left undefined.
	Blind []int

	start []number.Number
	adds  [][]number.Number // by name, then by counter
}

// NewLedger reads the constant additions of a rule that has counters.
func NewLedger(rule *rules.Rule) *Ledger {
	l := &Ledger{start: slices.Clone(rule.Start().Counters), adds: make([][]number.Number, len(rule.Names))}
	for _, draw := range rule.Draws {
		first := l.adds[draw.Name] == nil
		for slot, add := range draw.Adds {
			if first {
				l.adds[draw.Name] = append(l.adds[draw.Name], add.Value)
			}
			if l.start[slot].Defined() && (add.Op != formula.Const || compareNumbers(add.Value, l.adds[draw.Name][slot]) != 0) {
				l.start[slot], l.Blind = unseen, append(l.Blind, slot)
			}
		}
	}
	return l
}

// State returns where the urn stands after draws with these counts.
func (l *Ledger) State(draws int, counts []number.Number) oracles.State {
	counters := slices.Clone(l.start)
	for name, count := range counts {
		for slot, add := range l.adds[name] {
			if counters[slot].Defined() && add != (number.Number{}) && count.Sign() != 0 {
				counters[slot] = counters[slot].Add(add.Mul(count))
			}
		}
	}
	return oracles.State{N: draws, Counters: counters}
}

// counted is a coin whose counts are turned into a rule's states.
type counted struct {
	oracles.Sampler
	ledger *Ledger
}

type countedTallier struct {
	oracles.Tallier
	ledger *Ledger
}

func (c counted) Tallier(urns int64, horizons []int) (oracles.Tallier, error) {
	tallier, err := c.Sampler.Tallier(urns, horizons)
	return countedTallier{tallier, c.ledger}, err
}

func (c countedTallier) Tallies() []oracles.Tally {
	tallies := c.Tallier.Tallies()
	for i, tally := range tallies {
		tallies[i].States = make([]oracles.State, len(tally.States))
		for j, state := range tally.States {
			tallies[i].States[j] = c.ledger.State(tally.Draws, state.Counters)
		}
	}
	return tallies
}
