package walk

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/polya/checks/internal/bet"
	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/sims"
)

// Seating turns a partition's labels into the sizes that name its draws. Sizes
// cannot show a favourite among colours of one size, so it bets on that itself.
type Seating struct {
	// Among the colours of the size drawn, these back the one drawn last and the one drawn first.
	Latest, Earliest bet.Bet

	colours *rules.Colours
	weights []float64 // by size
	sizes   []int     // by label
	state   oracles.State
}

// size is that of a colour where the last walk stands, or 0 if there is no such colour.
func (s *Seating) size(label int32) int {
	if int(label) >= len(s.sizes) {
		return 0
	}
	return s.sizes[label]
}

// seat is Walk for a partition. Paths seldom meet, so each draw is reported as it comes.
func (w *Walker) seat(ctx context.Context, path oracles.Path, end *End) error {
	w.sizes, w.state = w.sizes[:0], oracles.State{Groups: w.state.Groups[:0]}
	w.arrival(w.colours.Start...)
	here := func() *sims.View { return w.makeRoom(w.Observer.Seeing(w.state)) }
	for i, label := range path {
		if i < w.viewed || i%4096 == 0 || !w.weigh() { // now and then, to heed an interruption
			if err := cmp.Or(w.arrive(here(), -1), ctx.Err()); err != nil {
				return err
			}
		}
		size := w.size(label)
		taken := w.stop.find(int32(size))
		if taken < 0 {
			break
		}
		if w.stop.Counts[taken] = 1; w.visit != nil {
			w.visit(&w.stop)
		}
		if i > 0 && size > 0 {
			w.back(&w.Latest, path[i-1], label)
			w.back(&w.Earliest, path[0], label)
		}
		if end.Surprise < KeySurprise {
			end.Key[0], end.Key[1] = mix(end.Key[0], end.Key[1], int32(size))
		}
		end.Draws, end.Surprise = i+1, end.Surprise-math.Log(w.stop.Chances[taken])
		w.grow(label)
	}
	end.View = here()
	return nil
}

// mostWeighed is the largest size whose weight is kept.
const mostWeighed = 1 << 20

// weigh fills in the walker's stop without a view, if floats can and the urn goes on.
func (w *Walker) weigh() bool {
	if w.rule.Until != nil && weight(w.rule.Until.Eval(&w.state)) != 0 {
		return false
	}
	w.stop.begin(ByView, w.state.N, -1)
	offer := func(size int, weight float64) {
		if weight != 0 {
			w.stop.add(sims.Branch{Name: int32(size)}, weight, 0, 0)
		}
	}
	offer(0, weight(w.colours.New.Eval(&w.state)))
	for _, group := range w.state.Groups {
		if group.Size > mostWeighed {
			return false
		}
		for len(w.weights) <= group.Size {
			w.weights = append(w.weights, weight(w.colours.Weight.EvalSize(&w.state, len(w.weights))))
		}
		offer(group.Size, w.weights[group.Size]*float64(group.Count))
	}
	return w.stop.normalise()
}

func (s *Seating) group(size int) (int, bool) {
	return slices.BinarySearchFunc(s.state.Groups, size, func(g formula.Group, size int) int { return g.Size - size })
}

// count changes the number of colours of a size.
func (s *Seating) count(size, by int) {
	i, found := s.group(size)
	if !found {
		s.state.Groups = slices.Insert(s.state.Groups, i, formula.Group{Size: size})
	}
	if s.state.Groups[i].Count += by; s.state.Groups[i].Count == 0 {
		s.state.Groups = slices.Delete(s.state.Groups, i, i+1)
	}
}

func (s *Seating) arrival(sizes ...int) {
	for _, size := range sizes {
		s.sizes = append(s.sizes, size)
		s.count(size, 1)
	}
}

// grow makes a draw.
func (s *Seating) grow(label int32) {
	if size := s.size(label); size == 0 {
		s.arrival(1)
	} else {
		s.sizes[label]++
		s.count(size, -1)
		s.count(size+1, 1)
	}
	s.arrival(s.colours.Arrive...)
	s.state.N++
}

// back bets on the favourite, if it is one of several colours of the size drawn.
func (s *Seating) back(b *bet.Bet, favourite, drawn int32) {
	i, _ := s.group(s.size(drawn))
	alike, hits := s.state.Groups[i].Count, 0.0
	if alike < 2 || s.size(favourite) != s.size(drawn) {
		return
	}
	if favourite == drawn {
		hits = 1
	}
	b.Event(1, 1/float64(alike), hits, 1)
}
