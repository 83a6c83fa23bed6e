package balls

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

//go:generate go run -C _asm . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg balls

// kernels are the inner loops, for one instruction set. Every set gives the same
// results: a kernel that rounds leaves each draw that is in doubt to noise.pick.
type kernels struct {
	name string
	fill func(state *[3*streams + 1]uint64, out []uint16)

	// For a splitter.
	index   func(noise []uint16, ones *[noiseWords]int32)
	compare func(noise []uint16, ones *[noiseWords]int32, lots []lot, mask uint64, used, usedOnes int32) (done int, nowUsed, nowOnes int32)
	settle  func(noise []uint16, lots []lot, depth int) int32

	// For linear, by the number of cuts less one.
	slide [maxCuts]slideKernel

	// For brackets.
	sift      func(noise []uint16, counts []int32, cells []uint32, shift, draws int, under, over []uint32) int
	countSure func(counts []int32, under, over *[mostSifted]uint32, run uint32, doubts *[mostSifted / 8]byte)

	// For separate.
	aim       [2]aimKernel // of three ways, and of four
	reinforce func(slots []uint32, entries *[maxWays * shelfUrns]uint64, joined []uint64)
}

const (
	// maxWays is the most ways that a draw can go in any kernel.
	maxWays = 4
	maxCuts = maxWays - 1
)

// portable is the Go twins.
var portable = &kernels{
	name: "Go", fill: fill, index: index, compare: compare, settle: settle, slide: [...]slideKernel{slide, slide, slide},
	sift: sift, countSure: countSure, aim: [...]aimKernel{aim, aim}, reinforce: reinforce,
}

// flagged yields the places of the bits that are set, in a whole number of 64-bit words.
func flagged(flags []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < len(flags); i += 8 {
			for set := binary.LittleEndian.Uint64(flags[i:]); set != 0; set &= set - 1 {
				if !yield(8*i + bits.TrailingZeros64(set)) {
					return
				}
			}
		}
	}
}
