package orderings

import (
	"encoding/binary"
	"slices"

	"example.com/polya/checks/internal/proof"
	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

// An urn is a rule with named draws, as an observer of the names sees it.
type urn struct {
	rule     *rules.Rule
	observer *sims.Observer
	step     Step
	proof    *proof.Proof
	live     []int // the counters that bear on which draws come
	halts    bool

	// standIns maps the live part of a state to the first state that had it. It is
	// nil where the other counters cannot tell orderings apart.
	standIns map[string]oracles.State
	sites    map[string]*site // of the next level: by counts, and by counts and view
	key      []byte
}

func newUrn(rule *rules.Rule, step Step, p *proof.Proof) *urn {
	_, live := rule.Behind()
	u := &urn{rule: rule, step: step, proof: p, live: live, sites: map[string]*site{}}
	for slot, counter := range rule.Counters {
		if counter.Hidden != "drawn" && !slices.Contains(u.live, slot) {
			u.standIns = map[string]oracles.State{}
		}
	}
	u.observer = sims.NewObserver(rule, u.liveStep, true)
	return u
}

// liveStep steps as if counters that only measures read did not exist. A stand-in
// is a state that can be reached, so stepping it raises no false error.
func (u *urn) liveStep(s oracles.State) ([]oracles.Move, error) {
	moves, err := u.step(s)
	u.halts = u.halts || len(moves) == 0
	for _, slot := range u.live {
		u.proof.Inexact = u.proof.Inexact || !s.Counters[slot].Exact()
	}
	if u.standIns == nil {
		return moves, err
	}
	moves = slices.Clone(moves)
	for i, move := range moves {
		u.key = u.key[:0]
		for _, slot := range u.live {
			u.key = move.Next.Counters[slot].AppendKey(u.key)
		}
		if standIn, ok := u.standIns[string(u.key)]; ok {
			moves[i].Next = standIn
		} else {
			u.standIns[string(u.key)] = move.Next
		}
	}
	return moves, err
}

func (u *urn) start() *site {
	return &site{counts: make([]int32, len(u.rule.Names)), view: u.observer.Start()}
}

func (u *urn) newLevel() {
	clear(u.standIns)
	clear(u.sites)
}

func (u *urn) open(at *site) (work int, err error) {
	held := u.observer.Held()
	branches, err := u.observer.Next(at.view)
	if err != nil {
		return 0, err
	}
	if u.halts {
		return 0, errHalts
	}
	at.options = make([]option, len(at.counts))
	for name := range at.options {
		at.options[name].name = name
	}
	for _, branch := range branches {
		at.options[branch.Name].chance, at.options[branch.Name].to = branch.Chance, u.meet(at, branch)
	}
	return max(u.observer.Held()-held, len(branches)), nil
}

// meet returns the site that a branch leads to.
func (u *urn) meet(from *site, branch sims.Branch) *site {
	u.key = u.key[:0]
	for name, count := range from.counts {
		if name == int(branch.Name) {
			count++
		}
		u.key = binary.AppendUvarint(u.key, uint64(count))
	}
	twin := u.sites[string(u.key)]
	if twin != nil {
		if u.alike(twin.view, branch.To) {
			return twin
		}
		u.key = binary.AppendUvarint(u.key, uint64(branch.To.ID))
		if met := u.sites[string(u.key)]; met != nil {
			return met
		}
	}
	to := &site{parent: from, via: int(branch.Name), counts: slices.Clone(from.counts), view: branch.To, twin: twin}
	to.counts[branch.Name]++
	u.sites[string(u.key)] = to
	return to
}

// alike reports whether two views have the same future. Keys do not settle that:
// one sum of irrationals, taken in two orders, can round to either side of a key.
func (u *urn) alike(a, b *sims.View) bool {
	if a == b {
		return true
	}
	states, weights := a.Belief()
	others, otherWeights := b.Belief()
	return slices.EqualFunc(weights, otherWeights, u.equal) && slices.EqualFunc(states, others, func(s, t oracles.State) bool {
		return !slices.ContainsFunc(u.live, func(slot int) bool { return !u.equal(s.Counters[slot], t.Counters[slot]) })
	})
}

func (u *urn) equal(x, y number.Number) bool {
	u.proof.Inexact = u.proof.Inexact || !x.Exact() || !y.Exact()
	return x.Cmp(y) == 0
}

func (u *urn) chance(at *site, name int) number.Number { return at.options[name].chance }

func (u *urn) spell(path []int, last ...int) []string {
	var names []string
	for _, name := range append(path, last...) {
		names = append(names, u.rule.Names[name])
	}
	return names
}

func (u *urn) fit(s *Survey) (Coin, proof.Proof) {
	if len(s.levels) < 2 {
		return nil, s.tooShort(2)
	}
	root := s.levels[0][0]
	chances := make([]number.Number, len(root.options))
	for name, o := range root.options {
		chances[name] = o.chance
	}
	// The rarest draw shows reinforcement most clearly through rounding.
	possible := slices.DeleteFunc(slices.Clone(root.options), func(o option) bool { return o.chance.Sign() == 0 })
	first := slices.MinFunc(possible, func(a, b option) int { return a.chance.Cmp(b.chance) })
	again, p := u.chance(first.to, first.name), s.base
	if len(possible) == 1 || p.Compare(again, first.chance) == 0 {
		held := s.Hold(fixed(chances))
		if p.Inexact && held.Witness != nil && s.Exchangeable.Witness == nil {
			held.Witness, held.Doubt = nil, "it is too near a fixed coin for floating point to find its shapes"
		}
		return fixed(chances), held
	}
	total, refuted := s.concentration(root, first, again)
	if refuted.Witness != nil {
		return nil, refuted
	}
	for name := range chances {
		chances[name] = chances[name].Mul(total)
	}
	coin := Dirichlet(chances)
	return coin, s.Hold(coin)
}
