package walk

import (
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
	from    int       // the first draw that needs no view
	weights []float64 // by size
	sizes   []int     // by label
	state   oracles.State
}

// Size is the size of a colour at the end of the last walk, or 0 if there is none.
func (s *Seating) Size(label int32) int {
	if int(label) >= len(s.sizes) {
		return 0
	}
	return s.sizes[label]
}

// seat is Walk for a partition. Paths seldom meet, so each draw is reported as it comes.
func (w *Walker) seat(ctx context.Context, path oracles.Path, end *End) (err error) {
	w.sizes, w.state = w.sizes[:0], oracles.State{Groups: w.state.Groups[:0]}
	w.arrival(w.colours.Start...)
	for i, label := range path {
		stop := &w.pooled
		if i < w.from || i&0xfff == 0 || !w.weigh(stop) {
			if stop, err = &w.stop, w.look(ctx); err != nil {
				return err
			}
		}
		size := w.Size(label)
		taken := stop.find(int32(size))
		if taken < 0 {
			break
		}
		if stop.Counts[taken] = 1; w.visit != nil {
			w.visit(stop)
		}
		if i > 0 && size > 0 {
			w.back(&w.Latest, path[i-1], label)
			w.back(&w.Earliest, path[0], label)
		}
		if end.Surprise < KeySurprise {
			end.Key[0], end.Key[1] = mix(end.Key[0], end.Key[1], int32(size))
		}
		end.Draws, end.Surprise = i+1, end.Surprise-math.Log(stop.Chances[taken])
		w.grow(label)
	}
	end.View, err = w.makeRoom(ctx, w.Observer.Seeing(w.state))
	return err
}

// look asks the observer for the next draw's chances.
func (w *Walker) look(ctx context.Context) error {
	view, err := w.makeRoom(ctx, w.Observer.Seeing(w.state))
	if err != nil {
		return err
	}
	return w.arrive(view, -1)
}

// weigh fills in a stop from the weights alone, if all are plain and the urn goes on.
func (w *Walker) weigh(stop *Stop) bool {
	if w.rule.Until != nil && weight(w.rule.Until.Eval(&w.state)) != 0 {
		return false
	}
	*stop = Stop{Draws: w.state.N, Previous: -1, Branches: stop.Branches[:0], Chances: stop.Chances[:0], Counts: stop.Counts[:0]}
	total := 0.0
	offer := func(size int, weight float64) {
		if total += weight; weight > 0 {
			stop.Branches, stop.Chances = append(stop.Branches, sims.Branch{Name: int32(size)}), append(stop.Chances, weight)
			stop.Counts = append(stop.Counts, 0)
		}
	}
	offer(0, weight(w.colours.New.Eval(&w.state)))
	for _, group := range w.state.Groups {
		for len(w.weights) <= min(group.Size, 1<<20) {
			w.weights = append(w.weights, weight(w.colours.Weight.EvalSize(&w.state, len(w.weights))))
		}
		if group.Size >= len(w.weights) {
			return false
		}
		offer(group.Size, w.weights[group.Size]*float64(group.Count))
	}
	for i := range stop.Chances {
		stop.Chances[i] /= total
	}
	stop.Rough = stop.Chances
	return total > 0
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
	if size := s.Size(label); size == 0 {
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
	i, _ := s.group(s.Size(drawn))
	alike, hits := s.state.Groups[i].Count, 0.0
	if alike < 2 || s.Size(favourite) != s.Size(drawn) {
		return
	}
	if favourite == drawn {
		hits = 1
	}
	b.Event(1, 1/float64(alike), hits, 1)
}
