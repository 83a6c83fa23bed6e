package balls

import "slices"

// shelfUrns are run together, and their weights stay in the first cache.
const shelfUrns = 512

// A separate rule is a counting one in which each weight depends only on how
// often its own draw has come up, so that a draw changes one weight.
type separate struct {
	*counting
	tables []table
	joined []float32 // the tables end to end, scaled
	length int       // of each there
}

// separateOf returns nil unless the rule is one, and its weights fit the range of a float32.
func separateOf(c *counting, tables []table, draws int) *separate {
	least, most := 0.0, 0.0
	for d, t := range tables {
		if t.strides[d] = 0; t.strides != (times{}) {
			return nil
		}
		least, most = least+slices.Min(t.values), most+slices.Max(t.values)
	}
	if tables == nil || least/most < 0x1p-80 {
		return nil
	}
	s := &separate{counting: c, tables: tables, length: draws + 1}
	for d, t := range tables {
		for count := range s.length {
			s.joined = append(s.joined, float32(t.values[count*t.strides[d]]/most))
		}
	}
	return s
}

// A shelf holds each urn's weights, and their places in the joined tables, in a column for each draw.
type shelf struct {
	weights [maxWays * shelfUrns]float32
	places  [maxWays * shelfUrns]uint32
	slots   [shelfUrns]uint32 // where in those each urn's draw fell
	doubts  [shelfUrns / 8]byte
}

func (s *separate) put(on *shelf, urn int, t *times) {
	for d := range s.tables {
		place := d*s.length + t[d]
		on.places[d*shelfUrns+urn], on.weights[d*shelfUrns+urn] = uint32(place), s.joined[place]
	}
}

func (s *separate) take(from *shelf, urn int, t *times) {
	for d := range s.tables {
		t[d] = int(from.places[d*shelfUrns+urn]) - d*s.length
	}
}

// tally is the method for a separate rule.
func (s *separate) tally(j *job) error {
	counts, noise, urns, n := s.newCounts(j.urns), newNoise(j.random, j.kernels), new(shelf), 0
	var t times
	for _, stop := range j.stops {
		for first := 0; first < j.urns; first += shelfUrns {
			size := min(shelfUrns, j.urns-first)
			for urn := range size {
				counts.get(first+urn, n, &t)
				s.put(urns, urn, &t)
			}
			for range stop.horizon - n {
				if err := j.ctx.Err(); err != nil {
					return err
				}
				s.draw(j.kernels, noise, urns, size)
			}
			for urn := range size {
				s.take(urns, urn, &t)
				counts.set(first+urn, &t)
			}
		}
		s.record(j.urns, counts, stop)
		n = stop.horizon
	}
	return nil
}

// draw makes one draw in the first so many urns.
func (s *separate) draw(k *kernels, noise *noise, urns *shelf, size int) {
	prefixes := noise.take((size + 63) &^ 63)
	k.aim(prefixes, &urns.weights, &urns.slots, &urns.doubts)
	for urn := range flagged(urns.doubts[:len(prefixes)/8]) {
		if urn >= size {
			break
		}
		var t times
		var sums [maxWays]float64
		s.take(urns, urn, &t)
		for d, table := range s.tables {
			sums[d] = sums[max(d-1, 0)] + table.values[t[d]*table.strides[d]]
		}
		urns.slots[urn] = uint32(noise.pick(urn, prefixes[urn], sums[:len(s.tables)])*shelfUrns + urn)
	}
	urns.reinforce(size, s.joined)
}

// reinforce fetches the one weight of each urn that its draw changes.
func (s *shelf) reinforce(size int, table []float32) {
	for _, slot := range s.slots[:size] {
		slot %= maxWays * shelfUrns
		place := s.places[slot] + 1
		s.places[slot], s.weights[slot] = place, table[place]
	}
}

// aim finds the slot of each urn's draw. It flags an urn whose prefix, widened
// by a sixteenth on each side for rounding, covers a cut.
func aim(noise []uint16, weights *[maxWays * shelfUrns]float32, slots *[shelfUrns]uint32, doubts *[shelfUrns / 8]byte) {
	clear(doubts[:])
	for urn := range min(len(noise), shelfUrns) {
		a := weights[urn]
		b := a + weights[shelfUrns+urn]
		c := b + weights[2*shelfUrns+urn]
		unit := (c + weights[3*shelfUrns+urn]) / prefixes
		low, high := (float32(noise[urn])-1.0/16)*unit, (float32(noise[urn])+(1+1.0/16))*unit
		way := bit(low >= a) + bit(low >= b) + bit(low >= c)
		if slots[urn] = uint32(way*shelfUrns + urn); way != bit(high >= a)+bit(high >= b)+bit(high >= c) {
			doubts[urn/8] |= 1 << (urn % 8)
		}
	}
}
