package balls

import (
	"math"
	"math/bits"
)

// mostSifted is the urns in one call of sift, at most.
const mostSifted = 1 << 9

// brackets runs a counting rule of two draws whose chances move little from one
// to the next. Urns with nearby counts share a cell, and interval arithmetic
// brackets every chance that they can meet in a run of draws. A prefix outside
// the brackets settles its draw whatever the others do; only for one inside is
// the state worked out and weighed.
type brackets struct {
	*job
	*encloser
	tables []table // nil if the weights must be evaluated
	batch  *batch
	noise  *noise

	pace
	reviewAt int // the draw at which to choose the pace afresh

	cells []uint32 // each has two thresholds, or is zero until an urn needs it
	valid stint    // the draws for which they hold

	sides    [mostSifted][2]uint32
	doubtful [mostSifted]uint16
}

// A pace is how many draws an urn makes in a run, and how wide a cell is.
type pace struct {
	run, shift int
	cost       float64 // expected nanoseconds a draw
}

// span is how many draws a cell lasts.
func (p pace) span() int { return max(1, 1<<p.shift/p.run) * p.run }

func newBrackets(j *job, c *counting, tables []table) *brackets {
	return &brackets{job: j, encloser: newEncloser(c), tables: tables, batch: newBatch(j.rule, 1), noise: newNoise(j.random, j.kernels)}
}

// review chooses the pace if that is due, from how steep the chance is where some urns stand.
func (b *brackets) review(n int, count func(urn int) int) {
	if n < b.reviewAt {
		return
	}
	const runCost, cellCost, clearCost, callCost = 1.3, 130, 0.1, 60 // nanoseconds, as measured
	doubtCost := 60.0
	if b.tables != nil {
		doubtCost = 9
	}
	probes, reach, slope := min(b.urns, 32), 1+n/256, 0.0
	for urn := range probes {
		low, high := b.bracket(stint{n, n + reach}, stint{count(urn), count(urn)}, reach+1)
		slope += (high - low) / float64(probes*reach)
	}
	b.reviewAt, b.cost = n+1+n/4, math.Inf(1)
	for shift := max(0, bits.Len(uint(n))-20); shift <= bits.Len(uint(n)); shift++ {
		urns, cells := float64(b.urns), float64(n>>shift+1)
		for _, run := range []int{1, 2, 3, 4, 6, 8, 12, 16, 20, 24, 32} {
			p := pace{run: run, shift: shift}
			doubts := min(1, slope*float64(run+1<<shift-2+(p.span()-run)/2))
			p.cost = (runCost+callCost/urns)/float64(run) + doubts*doubtCost +
				(cellCost*min(urns, cells)+clearCost*cells)/(urns*float64(p.span()))
			if p.cost < b.cost {
				b.pace = p
			}
		}
	}
}

// bracket bounds the chance for an urn whose count is in a range when it starts a run of draws.
func (b *brackets) bracket(n, count stint, run int) (low, high float64) {
	return b.chance(n, [2]stint{{count.from, count.to + run - 1}, {max(0, n.from-count.to), n.to - count.from}})
}

// tally goes on from the counts after n draws.
func (b *brackets) tally(counts counts, n int) error {
	b.valid.to = -1
	for _, stop := range b.stops {
		for n < stop.horizon {
			if err := b.ctx.Err(); err != nil {
				return err
			}
			if n > b.valid.to {
				b.review(n, func(urn int) int { return int(counts.all[urn]) })
				b.valid = stint{n, n + b.span() - 1}
				b.cells = resized(b.cells, b.valid.to>>b.shift+1)
				clear(b.cells)
			}
			draws := min(b.run, stop.horizon-n, b.valid.to+1-n)
			for first, most := 0, min(noiseRoom/draws, mostSifted); first < b.urns; first += most {
				if err := b.advance(counts.all[first:min(first+most, b.urns)], n, draws); err != nil {
					return err
				}
			}
			n += draws
		}
		b.record(b.urns, counts, stop)
	}
	return nil
}

// advance makes a run of draws in some urns.
func (b *brackets) advance(counts []int32, n, draws int) error {
	noise, sides := b.noise.take(len(counts)*draws), b.sides[:len(counts)]
	for urn := 0; ; b.fill(int(counts[urn]) >> b.shift) {
		if urn += b.kernels.sift(noise[urn*draws:], counts[urn:], b.cells, b.shift, draws, sides[urn:]); urn == len(counts) {
			break
		}
	}
	run := uint32(1<<draws - 1)
	for _, urn := range b.doubtful[:countSure(counts, sides, run, &b.doubtful)] {
		under := sides[urn][0] & run
		before := int(counts[urn]) - bits.OnesCount32(under)
		for open := run &^ (under | sides[urn][1]); open != 0; open &= open - 1 {
			draw := bits.TrailingZeros32(open)
			count := before + bits.OnesCount32(under&(1<<(draw&31)-1))
			var sums [2]float64
			if b.tables != nil {
				first, rest := &b.tables[0], &b.tables[1]
				sums[0] = first.values[count*first.strides[0]+(n+draw-count)*first.strides[1]]
				sums[1] = sums[0] + rest.values[count*rest.strides[0]+(n+draw-count)*rest.strides[1]]
			} else if err := b.weigh(&sums, &times{count, n + draw - count}); err != nil {
				return err
			}
			at := int(urn)*draws + draw
			under |= uint32(1-b.noise.pick(at, noise[at]^signBit, sums[:])) << (draw & 31)
		}
		counts[urn] = int32(before + bits.OnesCount32(under))
	}
	return nil
}

// countSure adds the draws that were surely under, and lists the urns that have any in doubt.
func countSure(counts []int32, sides [][2]uint32, run uint32, doubtful *[mostSifted]uint16) (found int) {
	for urn := range sides[:len(counts)] {
		under, over := sides[urn][0], sides[urn][1]
		counts[urn] += int32(bits.OnesCount32(under & run))
		doubtful[uint(found)%mostSifted] = uint16(urn)
		found += bit((under|over)&run != run)
	}
	return found
}

func (b *brackets) fill(cell int) {
	low, high := b.bracket(b.valid, stint{cell << b.shift, (cell+1)<<b.shift - 1}, b.run)
	pair := uint32(threshold(low)) | uint32(threshold(high))<<16
	b.cells[cell] = pair | uint32(bit(pair == 0))<<16 // widened, so as not to look empty
}

func (b *brackets) weigh(sums *[2]float64, t *times) error {
	b.setRow(b.batch.scratch, t)
	b.batch.live = 0
	b.batch.push(0, b.batch.scratch)
	err := b.batch.weigh()
	sums[0], sums[1] = b.batch.sums[0][0], b.batch.sums[1][0]
	return err
}

// sift finds, for each urn, the set of its draws whose prefixes are under its
// cell's first threshold, and the set over the second. Bits past the draws mean
// nothing. It stops at an urn whose cell is empty, and returns how many it did.
func sift(noise []uint16, counts []int32, cells []uint32, shift, draws int, sides [][2]uint32) int {
	for urn, count := range counts {
		pair := cells[count>>shift]
		if pair == 0 {
			return urn
		}
		var under, over uint32
		low, high := int32(int16(pair)), int32(pair)>>16
		for _, bits := range noise[urn*draws : (urn+1)*draws] {
			prefix := int32(int16(bits))
			under, over = under>>1|uint32(prefix-low)&(1<<31), over>>1|uint32(high-prefix)&(1<<31)
		}
		sides[urn] = [2]uint32{under >> (32 - draws), over >> (32 - draws)}
	}
	return len(counts)
}
