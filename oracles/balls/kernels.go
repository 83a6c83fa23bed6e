package balls

//go:generate go run -C _asm . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg balls

// kernels are the inner loops, for one instruction set. Each makes the draws
// that its prefixes settle and leaves the rest to noise.pick, so every set gives
// the same results.
type kernels struct {
	name  string
	fill  func(state *[3*streams + 1]uint64, out []uint16)
	slide [maxWays + 1]slideKernel // by the ways that a draw can go
	fetch [maxWays + 1]fetchKernel
	walk  func(first, second, edges []uint16, forks []fork, seen []bool) int
	sift  func(noise []uint16, counts []int32, cells []uint32, shift, draws int, sides [][2]uint32) int
}

// maxWays is the most ways that a draw can go in any kernel.
const maxWays = 4

var portable = &kernels{
	name: "Go", fill: fill, walk: walk, sift: sift,
	slide: [...]slideKernel{2: slide, 3: slide, 4: slide},
	fetch: [...]fetchKernel{3: fetch, 4: fetch},
}
