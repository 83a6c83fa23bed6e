package balls

import (
	"math"
	"math/bits"
)

// fullScale is the largest total weight in a stretch, which leaves room for the sign of a difference.
const fullScale = 32700

// A stretch is some draws at one scale. A 16-bit number in it fills both halves of a word.
type stretch struct {
	n      int         // the draws before it
	draws  [][4]uint32 // of each: the total, then each cut's offset
	fields [21]uint32

	// A plain stretch has one cut, which only the first way moves, and by just
	// what a draw counts. The first draw's offset then serves them all.
	plain bool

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
				if band = width; s.plain {
					s.draws[0][1] = twice(offset)
				}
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
	shift := bits.Len(uint(top))
	if s.plain = last == 1 && l.gains[1][0] == 0 && top >= 1; s.plain {
		shift--
		top = float64(int(1) << shift)
	}
	if top >= 1 {
		scale = top / steepest
	}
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
