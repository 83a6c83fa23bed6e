package orderings

import (
	"slices"
	"strconv"

	"example.com/polya/checks/internal/proof"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
)

// A seating is a rule whose colours grow. Colours of one size are alike, so an
// option is any one colour, named by its size; 0 names a new colour, and -size the
// colour of that size which arrives with the next draw and cannot be drawn before it.
// Two draws reach the same partition in either order, so no site has a twin.
type seating struct {
	rule  *rules.Rule
	step  Step
	sites map[string]*site // of the next level
	key   []byte
}

func (g *seating) start() *site { return &site{state: new(g.rule.Start())} }

func (g *seating) newLevel() { g.sites = map[string]*site{} }

func (g *seating) open(at *site) (work int, err error) {
	moves, err := g.step(*at.state)
	if err != nil {
		return 0, err
	}
	if len(moves) == 0 {
		return 0, errHalts
	}
	offer := func(size, count int) {
		o := option{name: size}
		if i := slices.IndexFunc(moves, func(m oracles.Move) bool { return m.Name == size }); i >= 0 {
			g.key = moves[i].Next.AppendKey(g.key[:0])
			if o.to = g.sites[string(g.key)]; o.to == nil {
				o.to = &site{parent: at, via: size, state: new(moves[i].Next)}
				g.sites[string(g.key)] = o.to
			}
			o.chance = moves[i].Chance.Div(number.Int(int64(count)))
		}
		at.options = append(at.options, o)
	}
	at.options = make([]option, 0, len(at.state.Groups)+1+len(g.rule.Colours.Arrive))
	for _, group := range at.state.Groups {
		offer(group.Size, group.Count)
	}
	offer(0, 1)
	for _, size := range g.rule.Colours.Arrive {
		offer(-size, 1)
	}
	return len(moves), nil
}

func (g *seating) chance(at *site, name int) number.Number {
	for _, o := range at.options {
		if o.name == max(name, -name) {
			return o.chance
		}
	}
	return number.Number{}
}

// spell numbers the colours from 1 in order of appearance, and writes "new" for a colour's first draw.
func (g *seating) spell(path []int, last ...int) []string {
	sizes, arrive := slices.Clone(g.rule.Colours.Start), g.rule.Colours.Arrive
	label := func(name int) string {
		switch {
		case name == 0:
			return "new"
		case name > 0:
			return strconv.Itoa(slices.Index(sizes, name) + 1)
		case slices.Contains(last, 0):
			return strconv.Itoa(len(sizes) + slices.Index(arrive, -name) + 2)
		}
		return strconv.Itoa(len(sizes) + slices.Index(arrive, -name) + 1)
	}
	var labels []string
	for _, size := range path {
		labels = append(labels, label(size))
		if size == 0 {
			sizes = append(sizes, 1)
		} else {
			sizes[slices.Index(sizes, size)]++
		}
		sizes = append(sizes, arrive...)
	}
	for _, name := range last {
		labels = append(labels, label(name))
	}
	return labels
}

func (g *seating) fit(s *Survey) (Coin, proof.Proof) {
	depth := 0
	if len(g.rule.Colours.Start) == 0 { // the first draw is new under any coin
		depth = 1
	}
	if len(s.levels) < depth+2 {
		return nil, s.tooShort(depth + 2)
	}
	at := s.levels[depth][0]
	first := at.options[0]
	if first.to == nil {
		p := s.base
		p.Draws, p.Witness = depth+1, &result.Witness{Sequence: s.spell(at, first.name), Of: "probability", Observed: "0", Expected: "more than 0"}
		return nil, p
	}
	total, refuted := s.concentration(at, first, g.chance(first.to, first.name+1))
	if refuted.Witness != nil {
		return nil, refuted
	}
	_, seated := tally(at.state)
	coin := Sticks{Concentration: total.Sub(seated), Discount: number.Int(int64(first.name)).Sub(first.chance.Mul(total))}
	return coin, s.Hold(coin)
}

// tally counts a partition's colours, and adds up their sizes.
func tally(state *oracles.State) (colours, seated number.Number) {
	var k, n int64
	for _, group := range state.Groups {
		k, n = k+int64(group.Count), n+int64(group.Count)*int64(group.Size)
	}
	return number.Int(k), number.Int(n)
}
