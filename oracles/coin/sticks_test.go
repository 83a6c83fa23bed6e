package coin

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// seatingChance is Pitman's formula for one seating with tables of these sizes.
func seatingChance(s sticks, sizes []int) float64 {
	chance, seated := 1.0, 0.0
	for table, size := range sizes {
		for guest := range size {
			switch {
			case seated == 0:
			case guest == 0:
				chance *= max(0, s.concentration+float64(table)*s.discount) / (s.concentration + seated)
			default:
				chance *= (float64(guest) - s.discount) / (s.concentration + seated)
			}
			seated++
		}
	}
	return chance
}

var stickCases = map[string]sticks{
	"the Chinese restaurant":          {1, 0},
	"a heavy tail":                    {1, 0.75},
	"a negative concentration":        {-0.4, 0.5},
	"three colours and no more":       {0.3, -0.1},
	"nearly always one colour":        {0.001, 0},
	"nearly always a colour for each": {1, 0.999},
}

func TestSticksGivePitmansPartitions(t *testing.T) {
	const urns = 50_000
	for why, s := range stickCases {
		for _, got := range tally(t, s, urns, 0, 3, 7) {
			for i, state := range got.States {
				var sizes []int
				seatings := logFactorial(got.Draws)
				for _, group := range state.Groups {
					sizes = append(sizes, slices.Repeat([]int{group.Size}, group.Count)...)
					seatings -= float64(group.Count)*logFactorial(group.Size) + logFactorial(group.Count)
				}
				if want := math.Exp(seatings) * seatingChance(s, sizes); surprising(got.Counts[i], urns, want) {
					t.Errorf("%s: %d urns at %v, whose chance is %g", why, got.Counts[i], sizes, want)
				}
			}
		}
	}
}

func TestStickPathsNumberColoursByAppearance(t *testing.T) {
	const urns = 50_000
	for why, s := range stickCases {
		paths, err := s.Paths(t.Context(), seed(2), urns, 4)
		if err != nil {
			t.Fatal(err)
		}
		counts := map[[4]int32]int64{}
		for _, path := range paths {
			counts[[4]int32(path)]++
		}
		for path, count := range counts {
			var sizes []int
			for _, colour := range path {
				if int(colour) == len(sizes) {
					sizes = append(sizes, 0)
				}
				sizes[colour]++
			}
			if want := seatingChance(s, sizes); surprising(count, urns, want) {
				t.Errorf("%s: %d paths are %v, whose chance is %g", why, count, path, want)
			}
		}
	}
}

func BenchmarkSticks(b *testing.B) {
	for _, discount := range []float64{0, 0.75} {
		b.Run(fmt.Sprint(discount), func(b *testing.B) { tally(b, Sticks(1, discount), b.N, 40) })
	}
}
