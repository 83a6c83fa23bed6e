// Package sims runs experiments on the oracles: seeded blocks of urns over all
// cores, and measures applied to the states that come back. It passes no
// verdicts, and imports only rules and oracles.
package sims

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"example.com/polya/oracles"
)

// The limits on one experiment.
const (
	MaxUrns      = 1_000_000_000_000
	MaxDraws     = 1_000_000_000
	MaxWork      = 1e15       // urns × draws, for an oracle that makes every draw
	MaxPathDraws = 10_000_000 // where whole paths are kept
	MaxStates    = 2_000_000  // the distinct states, or values of a measure, that are held at once
)

// drawsPerPathBlock keeps a block of paths near a quarter of a megabyte.
const drawsPerPathBlock = 1 << 16

// A Run keys the random streams of one subject. The same Run gives the same
// counts on any number of cores.
type Run struct {
	Seed    uint64
	Subject string

	// Progress, unless nil, receives increments in draws, from any goroutine.
	Progress func(done, planned int64)
}

// Paths runs urns on all cores and hands their draws to each, block by block,
// in order and from one goroutine.
func (r Run) Paths(ctx context.Context, o Oracle, urns int64, draws int, each func([]oracles.Path) error) error {
	if err := Refuse(urns, draws); err != nil {
		return err
	}
	if draws > MaxPathDraws {
		return fmt.Errorf("whole paths of %d draws are past the limit of %d; ask for fewer draws", draws, MaxPathDraws)
	}
	r.progress(0, urns*int64(draws))
	size := int64(max(1, drawsPerPathBlock/max(draws, 16)))
	type outcome struct {
		paths []oracles.Path
		err   error
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	var ahead []chan outcome
	for next := int64(0); next*size < urns || len(ahead) > 0; ahead = ahead[1:] {
		for ; next*size < urns && len(ahead) <= runtime.GOMAXPROCS(0); next++ {
			seed, count, done := r.seed(o, "paths", next), min(size, urns-next*size), make(chan outcome, 1)
			ahead = append(ahead, done)
			running.Go(func() {
				paths, err := o.Paths(ctx, seed, int(count), draws)
				done <- outcome{paths, err}
			})
		}
		block := <-ahead[0]
		if err := cmp.Or(ctx.Err(), block.err); err != nil {
			return traced(ctx, o.rule, err)
		}
		if err := each(block.paths); err != nil {
			return err
		}
		r.progress(int64(len(block.paths))*int64(draws), 0)
	}
	return nil
}

// Refuse returns an error if urns that make every draw would be past the limits.
func Refuse(urns int64, draws int) error { return refuse(urns, draws, draws) }

// refuse rejects an experiment past the limits. Each urn costs steps draws.
func refuse(urns int64, draws, steps int) error {
	switch {
	case urns < 1 || draws < 0:
		return fmt.Errorf("cannot run %d urns for %d draws: it takes at least one urn, and no negative draws", urns, draws)
	case draws > MaxDraws:
		return fmt.Errorf("%d draws are past the limit of %.0e an urn; lower --draws", draws, float64(MaxDraws))
	case urns > MaxUrns:
		return fmt.Errorf("the urns are past the limit of %.0e; lower --urns, or raise --detect", float64(MaxUrns))
	case float64(urns)*float64(steps) > MaxWork:
		return fmt.Errorf("%d urns of %d draws are past the limit of %.0e draws in all; lower --draws or --urns, or raise --detect",
			urns, draws, MaxWork)
	}
	return nil
}

// eachBlock runs the urns numbered from up to end on all cores, in blocks of the
// size that divides from. Blocks start in order and every one that starts is
// finished, so the error returned is that of the first block to have one.
func eachBlock(ctx context.Context, from, end, size int64, run func(block int64, urns int) error) error {
	blocks := (end + size - 1) / size
	var (
		next    atomic.Int64
		workers sync.WaitGroup
		lock    sync.Mutex
		failed  = blocks
		first   error
	)
	next.Store(from / size)
	for range min(blocks-from/size, int64(runtime.GOMAXPROCS(0))) {
		workers.Go(func() {
			for block := next.Add(1) - 1; block < blocks && ctx.Err() == nil; block = next.Add(1) - 1 {
				if err := run(block, int(min(size, end-block*size))); err != nil {
					next.Store(blocks)
					lock.Lock()
					if block < failed {
						failed, first = block, err
					}
					lock.Unlock()
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(ctx.Err(), first)
}

func (r Run) seed(o Oracle, use string, block int64) (seed oracles.Seed) {
	hash := sha256.Sum256(fmt.Appendf(nil, "%d %q %q %s %d", r.Seed, r.Subject, o.Name, use, block))
	for i := range seed {
		seed[i] = binary.LittleEndian.Uint64(hash[8*i:])
	}
	return seed
}

func (r Run) progress(done, planned int64) {
	if r.Progress != nil {
		r.Progress(done, planned)
	}
}
