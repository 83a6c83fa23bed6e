package walk

import (
	"context"
	"math"
	"slices"

	"example.com/polya/checks/internal/bet"
	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
)

// Seating turns a partition's labels into the sizes that name its draws. Sizes
// cannot show a favourite among colours of one size, so it bets on that itself.
type Seating struct {
	// Among the colours of the size drawn, these back the one drawn last and the one drawn first.
	Latest, Earliest bet.Bet

	colours *rules.Colours
	sizes   []int // by label
}

// Size is the size of a colour at the end of the last walk, or 0 if there is none.
func (s *Seating) Size(label int32) int {
	if int(label) >= len(s.sizes) {
		return 0
	}
	return s.sizes[label]
}

// seat is Walk for a partition. Paths seldom meet, so each draw is reported as it comes.
func (w *Walker) seat(ctx context.Context, path oracles.Path) (End, error) {
	w.sizes = append(w.sizes[:0], w.colours.Start...)
	end := End{View: w.Observer.Start()}
	for i, label := range path {
		var err error
		if end.View, err = w.makeRoom(ctx, end.View); err != nil {
			return End{}, err
		}
		if err := w.arrive(end.View, -1); err != nil {
			return End{}, err
		}
		size := w.Size(label)
		taken := w.stop.find(int32(size))
		if taken < 0 {
			break
		}
		if w.stop.Counts[taken] = 1; w.visit != nil {
			w.visit(&w.stop)
		}
		if i > 0 && size > 0 {
			states, _ := end.View.Belief()
			alike := states[0].Groups[slices.IndexFunc(states[0].Groups, func(g formula.Group) bool { return g.Size == size })].Count
			w.back(&w.Latest, path[i-1], label, alike)
			w.back(&w.Earliest, path[0], label, alike)
		}
		if end.Surprise < KeySurprise {
			end.Key[0], end.Key[1] = mix(end.Key[0], end.Key[1], int32(size))
		}
		end.View, end.Draws = w.stop.Branches[taken].To, i+1
		end.Surprise -= math.Log(w.stop.Chances[taken])
		if size == 0 {
			w.sizes, label = append(w.sizes, 0), int32(len(w.sizes))
		}
		w.sizes[label]++
		w.sizes = append(w.sizes, w.colours.Arrive...)
	}
	return end, nil
}

// back bets on the favourite, if it is one of several colours of the size drawn.
func (s *Seating) back(b *bet.Bet, favourite, drawn int32, alike int) {
	if alike < 2 || s.Size(favourite) != s.Size(drawn) {
		return
	}
	hits := 0.0
	if favourite == drawn {
		hits = 1
	}
	b.Event(1, 1/float64(alike), hits, 1)
}
