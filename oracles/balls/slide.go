package balls

import (
	"math"
	"math/bits"
)

const (
	// tile is the urns in one call of a slideKernel.
	tile = 256
	// longestStretch is the draws in one call, at most.
	longestStretch = noiseRoom / tile
	// fullScale is the largest total weight there, which leaves room for the sign of a difference.
	fullScale = 32700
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

// A stretch is some draws at one scale. A 16-bit number in it fills both halves of a word.
type stretch struct {
	n      int         // the draws before it
	draws  [][4]uint32 // of each: the total, then each cut's offset
	fields [21]uint32

	fine  float64                 // the scale of replay
	gains [maxWays][maxWays]int64 // at that scale
}

// The fields of a stretch.
const (
	slopesAt = 0  // by cut, then by count: what an earlier draw has added, as a float32
	ratesAt  = 9  // the same for a draw of this stretch, over one, in 2^15ths
	oneAt    = 18 // a draw of this stretch counts this much
	shiftAt  = 19 // the logarithm of that
	bandAt   = 20
)

func twice(x float64) uint32 { return uint32(uint16(int32(x))) * 0x10001 }

// slope is how much more a draw adds to a cut for falling under the cut by.
func (l *linear) slope(cut, by int) float64 { return l.gains[by][cut] - l.gains[by+1][cut] }

// prepare sets up at most so many draws from draw n. It stops short where the
// total grows so fast that the first of them would be coarse.
func (l *linear) prepare(s *stretch, n, draws int) {
	for draws > 1 && l.total(n+draws-1) > 40*l.total(n) {
		draws /= 2
	}
	last, most := l.cuts(), l.total(n+draws-1)
	s.n, s.draws, s.fine = n, s.draws[:draws], 0x1p60/most
	for way := range last + 1 {
		for cut := range last + 1 {
			s.gains[way][cut] = int64(min(l.gains[way][cut], most) * s.fine) // one that is larger ends the stretch
		}
	}
	scale, slack := l.setSlopes(s, fullScale/most)
	band := 0.0
	for i := range s.draws {
		total := float64(l.total(n+i) * scale)
		s.draws[i][0] = twice(total)
		for cut := range last {
			// The true point is past the computed one by less than 1.5 and the total's fraction.
			fixed := float64((l.first[cut] + float64(float64(n+i)*l.gains[last][cut])) * scale)
			offset := math.Floor(fixed-slack[cut]-1.5-(total-math.Floor(total))) + 1
			s.draws[i][1+cut] = twice(offset)
			if width := math.Ceil(fixed+slack[cut]) - offset; width > band {
				band = width
			}
		}
	}
	s.fields[bandAt] = uint32(band)
}

// setSlopes lowers the scale until the steepest slope fits and, if it can be, is
// whole. Its slack bounds the rounding of each cut, of which whole slopes have none.
func (l *linear) setSlopes(s *stretch, most float64) (scale float64, slack [maxWays]float64) {
	last, steepest, draws := l.cuts(), 0.0, len(s.draws)
	for pair := range last * last {
		steepest = max(steepest, math.Abs(l.slope(pair/last, pair%last)))
	}
	scale = most
	top := math.Floor(min(steepest*scale, float64(int(1)<<(15-bits.Len(uint(draws-1)))-1)))
	if top >= 1 {
		scale = top / steepest
	}
	shift := bits.Len(uint(top))
	one := float64(int(1) << shift)
	s.fields[oneAt], s.fields[shiftAt] = twice(one), uint32(shift)
	for pair := range last * last {
		cut, by := pair/last, pair%last
		slope := l.slope(cut, by) * scale
		if !whole(slope) && sum(slope, -math.Round(slope)) != 0 {
			// The first 0.55 is for the earlier draws; the rest is for a product and its rate.
			slack[cut] = max(slack[cut], 0.55) + 0.5 + float64(draws)*one/(1<<15)
		}
		s.fields[slopesAt+3*cut+by] = math.Float32bits(float32(slope))
		s.fields[ratesAt+3*cut+by] = twice(min(math.Round(slope/one*(1<<15)), math.MaxInt16))
	}
	return scale, slack
}

// tally is the method for a linear rule.
func (l *linear) tally(j *job) error {
	room, _ := l.rooms.Get().(*counts)
	if room == nil {
		room = &counts{cuts: l.cuts()}
	}
	defer l.rooms.Put(room)
	room.stride = (j.urns + tile - 1) / tile * tile
	room.all = resized(room.all, room.cuts*room.stride)
	clear(room.all)
	counts, noise := *room, newNoise(j.random, j.kernels)
	s, slide, n := &stretch{draws: make([][4]uint32, longestStretch)}, j.kernels.slide[len(l.adds)], 0
	var doubts [tile / 8]byte
	var t times
	for _, stop := range j.stops {
		for ; n < stop.horizon; n += len(s.draws) {
			if err := j.ctx.Err(); err != nil {
				return err
			}
			l.prepare(s, n, min(longestStretch, stop.horizon-n))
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

// sums are the running sums of an urn's weights.
func (l *linear) sums(t *times) (sums [maxWays]float64) {
	for cut := range l.adds {
		sums[cut] = l.first[cut]
		for way := range l.adds {
			sums[cut] += float64(float64(t[way]) * l.gains[way][cut])
		}
	}
	return sums
}

// replay makes one urn's stretch of draws, whose noise begins at place i, at full precision.
func (l *linear) replay(s *stretch, noise *noise, i int, t *times) {
	for prefixes := noise.buffer[:tile*len(s.draws)]; i < len(prefixes); i += tile {
		sums := l.sums(t)
		at := [maxWays]int64{1 << 62, 1 << 62, 1 << 62}
		for cut := range l.cuts() {
			at[cut] = int64(sums[cut] * s.fine)
		}
		total := int64(sums[l.cuts()] * s.fine)
		if l.cuts() == 1 {
			i = coastTwo(prefixes, i, at[0], total, &s.gains, t)
		} else {
			i = coast(prefixes, i, &at, total, s.gains[0][l.cuts()], &s.gains, t)
		}
		if i < len(prefixes) {
			sums = l.sums(t)
			t[noise.pick(i, prefixes[i], sums[:len(l.adds)])]++
		}
	}
}

// fuzz is more than all the rounding in a stretch of 60-bit arithmetic.
const fuzz = 1 << 20

// coast makes draws until one may be a tie, and returns the place of that one.
func coast(prefixes []uint16, i int, at *[maxWays]int64, total, growth int64, gains *[maxWays][maxWays]int64, t *times) int {
	for a, b, c := at[0], at[1], at[2]; i < len(prefixes); i, total = i+tile, total+growth {
		unit := total >> 16
		point := int64(prefixes[i])*unit - fuzz
		if min(uint64(a-point), uint64(b-point), uint64(c-point)) < uint64(unit+2*fuzz) {
			break
		}
		way := (uint64(a-point)>>63 + uint64(b-point)>>63 + uint64(c-point)>>63) % maxWays
		a, b, c = a+gains[way][0], b+gains[way][1], c+gains[way][2]
		t[way]++
	}
	return i
}

// coastTwo is coast for two ways, where it can be three times as fast.
func coastTwo(prefixes []uint16, i int, cut, total int64, gains *[maxWays][maxWays]int64, t *times) int {
	first, seconds := i, int64(0)
	gain, less, growth := gains[0][0], gains[1][0]-gains[0][0], gains[0][1]
	for ; i < len(prefixes); i, total = i+tile, total+growth {
		unit := total >> 16
		gap := cut - (int64(prefixes[i])*unit - fuzz)
		if uint64(gap) < uint64(unit+2*fuzz) {
			break
		}
		cut, seconds = cut+gain+less&(gap>>63), seconds-gap>>63
	}
	t[0], t[1] = t[0]+(i-first)/tile-int(seconds), t[1]+int(seconds)
	return i
}
