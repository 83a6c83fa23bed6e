package balls

const (
	// tile is the urns in one call of a slideKernel.
	tile = 256
	// longestStretch is the draws in one call, at most.
	longestStretch = noiseRoom / tile
)

// A slideKernel makes a stretch of a linear rule's draws in a tile of urns, in
// 16-bit arithmetic. The point of a draw is its prefix times the total, and a
// cut is that draw's offset plus multiples of the urn's counts. An urn whose
// point ever comes within the band past a cut has its bit set in doubts, and its
// counts left alone. The noise of a draw alternates between the halves of the tile.
type slideKernel func(noise []uint16, draws [][4]uint32, stretch *[21]uint32, counts []int32, stride int, doubts *[tile / 8]byte)

// Without vector registers sixteen bits are no faster, so the twin leaves every urn to replay.
func slide(_ []uint16, _ [][4]uint32, _ *[21]uint32, _ []int32, _ int, doubts *[tile / 8]byte) {
	for i := range doubts {
		doubts[i] = 0xff
	}
}

// tally is the method for a linear rule.
func (l *linear) tally(j *job) error {
	room := l.emptyRoom((j.urns + tile - 1) / tile * tile)
	defer l.rooms.Put(room)
	counts, noise := *room, newNoise(j.random, j.kernels)
	s, n := &stretch{draws: make([][4]uint32, longestStretch)}, 0
	var doubts [tile / 8]byte
	var t times
	for _, stop := range j.stops {
		for ; n < stop.horizon; n += len(s.draws) {
			if err := j.ctx.Err(); err != nil {
				return err
			}
			l.prepare(s, n, min(longestStretch, stop.horizon-n))
			slide := j.kernels.slide[l.cuts()*bit(!s.plain)]
			for first := 0; first < j.urns; first += tile {
				slide(noise.take(tile*len(s.draws)), s.draws, &s.fields, counts.all[first:], counts.stride, &doubts)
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

func (l *linear) emptyRoom(urns int) *counts {
	room, _ := l.rooms.Get().(*counts)
	if room == nil {
		room = new(counts)
	}
	*room = counts{resized(room.all, urns*l.cuts()), l.cuts(), urns}
	clear(room.all)
	return room
}
