package judge

import (
	"hash/maphash"
	"slices"
)

// What follows tells copied runs from sorted ones, once a bet on their order is
// lost. It can only withdraw a failure, so it needs no budget.

// stretches has a hash of the outcome and the length of each stretch of equal runs.
func stretches(ids []int32) (hashes []int32) {
	for i, id := range ids {
		if i == 0 || id != ids[i-1] {
			hashes = append(hashes, int32(uint64(id)*hashBase>>32))
		}
		hashes[len(hashes)-1]++
	}
	return hashes
}

// replayed reports whether many stretches in a row come a second time. Sorting leaves their lengths to chance.
func replayed(ids []int32) bool {
	const length = 40
	var hashes []uint64
	for list, seed := stretches(ids), maphash.MakeSeed(); len(list) >= length; list = list[1:] {
		hashes = append(hashes, maphash.Comparable(seed, [length]int32(list)))
	}
	slices.Sort(hashes)
	return len(slices.Compact(hashes)) < len(hashes)
}

// byTurns reports whether, of several workers that take turns to add a few runs,
// some always copy the one before, and without them the order is unremarkable.
func byTurns(ids []int32) bool {
	const most, changesEach = 64, 24 // workers, or runs in a turn; and the evidence needed for each worker
	ids = ids[:min(len(ids), mostRemembered)]
	for few := 1; few <= most; few++ {
		turns := slices.Collect(slices.Chunk(ids[:len(ids)/few*few], few))
		var changes []int
		for turn := 1; turn < len(turns); turn++ {
			if !slices.Equal(turns[turn-1], turns[turn]) {
				changes = append(changes, turn)
			}
		}
		for workers := 2; workers <= min(most, len(changes)/changesEach); workers++ {
			original := make([]bool, workers)
			for _, turn := range changes {
				original[turn%workers] = true
			}
			if slices.Contains(original, false) && shuffled(turns, original) {
				return true
			}
		}
	}
	return false
}

// shuffled reports whether the original workers' runs repeat the one before as often as chance would have it.
func shuffled(turns [][]int32, original []bool) bool {
	var rest order
	for turn, ids := range turns {
		if original[turn%len(original)] {
			rest.ids = append(rest.ids, ids...)
		}
	}
	return rest.guess(0, rest.counts()).Strain(fitLevel) <= 1
}
