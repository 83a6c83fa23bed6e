// Package orderings decides whether the order of draws changes their
// probability, and whether a coin gives it. It imports rules, oracles, sims, and
// of checks only result and proof.
//
// It enumerates every sequence, one draw longer at a time. Given that orderings
// agree up to n draws, they agree at n+1 exactly when
//
//   - the last two draws of any sequence can be swapped, and
//   - orderings of the same n draws give each next draw the same chance,
//
// because those two moves generate every permutation. Orderings that have reached
// the same state have the same future, so they go on as one site. Where every swap
// reaches the same state, that makes the enumeration a swap proof, with one site
// for each count. Where one does not, both sites go on, and so the first witness
// is still the shortest.
package orderings

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/polya/checks/internal/proof"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

// A Step lists the moves out of a state: none if the urn has halted.
type Step = func(oracles.State) ([]oracles.Move, error)

// A site stands for sequences that have the same probability and the same future.
type site struct {
	parent  *site // with via, the first sequence that leads here
	via     int
	options []option

	counts []int32    // of each name
	view   *sims.View // of an urn
	twin   *site      // an earlier site with the same counts, in another state

	state *oracles.State // of a partition
}

// An option is a draw that can be named at a site, even if its chance is 0.
type option struct {
	name   int
	chance number.Number
	to     *site // nil if the chance is 0
}

// A process is what differs between named draws and colours that grow.
type process interface {
	start() *site
	// open lists a site's options, and returns the work done and the sites first met there.
	open(*site) (fresh []*site, work int, err error)
	// newLevel says that the sites met so far are about to be opened.
	newLevel()
	// chance is the probability at s of a draw that its parent named.
	chance(s *site, name int) number.Number
	// spell writes the draws of path, and then those in last, which are named at its end.
	spell(path []int, last ...int) []string
	// fit is Survey.Fit.
	fit(*Survey) (Coin, proof.Proof)
}

// The ways in which a survey stops short.
var (
	errHalts  = errors.New("the urn can halt")
	errBudget = errors.New("past the budget")
)

// A Survey is every sequence up to some length, or to the first two orderings that differ.
type Survey struct {
	process process
	levels  [][]*site // by the draws made; all are opened
	budget  int       // what is left of it
	split   bool      // some orderings of the same draws reached different states
	base    proof.Proof

	// Exchangeable is the proof that every ordering of the same draws is as likely.
	Exchangeable proof.Proof
}

// Take surveys a rule as far as draws, the earliest halt, or the budget, which
// counts the states, chances and swaps that it weighs.
func Take(ctx context.Context, rule *rules.Rule, step Step, draws, budget int) (*Survey, error) {
	s := &Survey{budget: budget}
	if rule.Colours != nil {
		s.process = &seating{rule: rule, step: step}
	} else {
		s.process = newUrn(rule, step, &s.Exchangeable)
	}
	level, err := []*site{s.process.start()}, error(nil)
	for len(s.levels) < draws && s.Exchangeable.Witness == nil && err == nil {
		if level, err = s.open(ctx, level); err == nil {
			s.Exchangeable.Witness = s.compare()
		}
	}
	s.base = proof.Proof{Draws: len(s.levels), Inexact: s.Exchangeable.Inexact, Vacuous: len(s.levels) == 0}
	reached := proof.Draws(len(s.levels))
	switch {
	case errors.Is(err, errHalts):
		s.base.Note = "the urn can halt after " + reached
	case errors.Is(err, errBudget), errors.Is(err, sims.ErrBelief):
		s.base.Note = fmt.Sprintf("the budget for orderings reaches %d of the %d draws", len(s.levels), draws)
		if s.split || len(s.levels) < 2 {
			s.base.Doubt = fmt.Sprintf("it holds for %s, but the budget ends there and no swap carries it to %d", reached, draws)
		}
	case err != nil:
		return nil, err
	}
	e := &s.Exchangeable
	e.Draws, e.Note, e.Doubt, e.Vacuous = s.base.Draws, s.base.Note, proof.Join(e.Doubt, s.base.Doubt), len(s.levels) < 2
	return s, nil
}

// open adds one level to the survey, and returns the next.
func (s *Survey) open(ctx context.Context, level []*site) (next []*site, err error) {
	s.process.newLevel()
	for _, at := range level {
		fresh, work, err := s.process.open(at)
		if err != nil {
			return nil, err
		}
		next = append(next, fresh...)
		s.split = s.split || at.twin != nil
		if s.budget -= work + at.swaps(); s.budget < 0 {
			return nil, errBudget
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	s.levels = append(s.levels, level)
	return next, nil
}

// swaps is the work of comparing every pair of options. Long fractions cost more.
func (s *site) swaps() int {
	words := 0
	for _, o := range s.options {
		words++
		if _, _, small := o.chance.Small(); !small && o.chance.Exact() {
			words += o.chance.Rat().Denom().BitLen() / 8
		}
	}
	return words * len(s.options) / 2
}

// compare looks for a witness among the longest sequences.
func (s *Survey) compare() *result.Witness {
	last := len(s.levels) - 1
	if last == 0 {
		return nil
	}
	for _, at := range s.levels[last-1] {
		if witness := s.swap(at); witness != nil {
			return witness
		}
	}
	for _, at := range s.levels[last] {
		if at.twin == nil {
			continue
		}
		for i, o := range at.options {
			if other := at.twin.options[i].chance; s.Exchangeable.Compare(other, o.chance) != 0 {
				return pair(s.spell(at.twin, o.name), s.spell(at, o.name), s.probability(at.twin).Mul(other), s.probability(at).Mul(o.chance))
			}
		}
	}
	return nil
}

// swap compares both orderings of each two draws that can follow a site.
func (s *Survey) swap(at *site) *result.Witness {
	for i, a := range at.options {
		for _, b := range at.options[i+1:] {
			if ab, ba := s.both(a, b), s.both(b, a); s.Exchangeable.Compare(ab, ba) != 0 {
				before := s.probability(at)
				return pair(s.spell(at, a.name, b.name), s.spell(at, b.name, a.name), before.Mul(ab), before.Mul(ba))
			}
		}
	}
	return nil
}

// both is the chance of one option and then another of the same site.
func (s *Survey) both(first, second option) number.Number {
	if first.to == nil {
		return number.Number{}
	}
	return first.chance.Mul(s.process.chance(first.to, second.name))
}

func pair(sequence, versus []string, p, q number.Number) *result.Witness {
	witness := &result.Witness{Sequence: sequence, Versus: versus, Of: "probability"}
	witness.Observed, witness.Expected = proof.Apart(p, q)
	return witness
}

// spell writes the first sequence that leads to a site, and then the draws in last.
func (s *Survey) spell(at *site, last ...int) []string {
	var path []int
	for ; at.parent != nil; at = at.parent {
		path = append(path, at.via)
	}
	slices.Reverse(path)
	return s.process.spell(path, last...)
}

// probability is that of any one sequence that leads to a site.
func (s *Survey) probability(at *site) number.Number { return along(at, s.process.chance) }

// along multiplies the chances of the draws that lead to a site.
func along(at *site, chance func(*site, int) number.Number) number.Number {
	product := number.Int(1)
	for ; at.parent != nil; at = at.parent {
		product = product.Mul(chance(at.parent, at.via))
	}
	return product
}
