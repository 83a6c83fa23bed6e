package walk

import (
	"slices"

	"example.com/polya/sims"
)

// A Stop is the draws made from one view, or in one pool. It is void once its visit returns.
type Stop struct {
	Grouping
	View     *sims.View // nil for a pool, and for the later draws of a partition
	Draws    int        // made before; of a pool, the least that could be
	Previous int32      // the name of the draw before, or -1
	Branches []sims.Branch
	Chances  []float64 // of each branch, given that there is a draw
	Rough    []float64 // the chances as far as the grouping fixes them, to choose bets by
	Counts   []float64
}

// Trials is the number of draws counted.
func (s *Stop) Trials() (trials float64) {
	for _, count := range s.Counts {
		trials += count
	}
	return trials
}

// begin empties a stop, and keeps its memory.
func (s *Stop) begin(grouping Grouping, draws int, previous int32) {
	s.Grouping, s.View, s.Draws, s.Previous = grouping, nil, draws, previous
	s.Branches, s.Chances, s.Rough, s.Counts = s.Branches[:0], s.Chances[:0], s.Rough[:0], s.Counts[:0]
}

func (s *Stop) add(branch sims.Branch, chance, rough, count float64) {
	s.Branches, s.Counts = append(s.Branches, branch), append(s.Counts, count)
	s.Chances, s.Rough = append(s.Chances, chance), append(s.Rough, rough)
}

// normalise scales the chances to a sum of 1, and reports whether they had any.
func (s *Stop) normalise() bool {
	total := 0.0
	for _, chance := range s.Chances {
		total += chance
	}
	for i := range s.Chances {
		s.Chances[i] /= total
		s.Rough[i] = s.Chances[i]
	}
	return total > 0
}

// find returns the branch with a name, or -1.
func (s *Stop) find(name int32) int {
	return slices.IndexFunc(s.Branches, func(b sims.Branch) bool { return b.Name == name })
}
