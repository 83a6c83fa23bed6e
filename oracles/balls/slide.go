package balls

const (
	// tile is the urns in one call of a slideKernel.
	tile = 256
	// longestStretch is the draws in one call, at most.
	longestStretch = noiseRoom / tile
	// slideCost is the nanoseconds, as measured, of a draw with one cut.
	slideCost = 0.06
)

// A slideKernel makes a stretch of a linear rule's draws in a tile of urns, in
// 16-bit arithmetic. The point of a draw is its prefix times the total, and a
// cut is that draw's offset plus multiples of the urn's counts. An urn whose
// point ever comes within the band past a cut has its bit set in doubts, and its
// counts left alone. The noise of a draw alternates between the halves of the tile.
type slideKernel func(noise []uint16, draws [][4]uint32, fixed *fixed, counts []int32, stride int, doubts *[tile / 8]byte)

// Without vector registers sixteen bits are no faster, so the twin leaves every urn to replay.
func slide(_ []uint16, _ [][4]uint32, _ *fixed, _ []int32, _ int, doubts *[tile / 8]byte) {
	for i := range doubts {
		doubts[i] = 0xff
	}
}

// tally is the method for a linear rule.
func (l *linear) tally(j *job) error {
	if l.cuts() == 1 {
		return tallyLine(j, &l.counting, l)
	}
	return l.resume(j, l.newCounts(j.urns), 0)
}

func (l *linear) resume(j *job, counts counts, n int) error {
	s, noise := new(stretch), newNoise(j.random, j.kernels)
	var doubts [tile / 8]byte
	var t times
	for _, stop := range j.stops {
		for ; n < stop.horizon; n += len(s.draws) {
			if err := j.ctx.Err(); err != nil {
				return err
			}
			l.prepare(s, n, min(longestStretch, stop.horizon-n))
			slide := j.kernels.slide[l.cuts()-1]
			for first := 0; first < j.urns; first += tile {
				slide(noise.take(tile*len(s.draws)), s.draws, &s.fixed, counts.all[first:], counts.stride, &doubts)
				for lane := range flagged(doubts[:]) {
					counts.get(first+lane, n, &t)
					l.replay(s, noise, lane%(tile/2)*2+lane/(tile/2), &t)
					counts.set(first+lane, &t)
				}
			}
		}
		l.record(j.urns, counts, stop)
	}
	return nil
}

func (l *linear) costs(*line, int) (rank, draw float64) { return rankCost, slideCost }

func (l *linear) gather(lots []lot, ranks []rank, n int) error {
	start, gain, other, total := l.first[0], l.gains[0][0], l.gains[1][0], l.total(n)
	for i, r := range ranks {
		firsts := float64(r.firsts)
		lots[i] = newLot(r.urns, (start+float64(firsts*gain)+float64((float64(n)-firsts)*other))/total)
	}
	return nil
}
