package walk

import (
	"context"
	"fmt"
	"math"
	"math/bits"

	"example.com/polya/oracles"
)

const (
	leg       = 256 // the most draws that are followed at once
	mostNames = 64  // that are pooled, as the pools' memory grows with the square

	// The limits of afford, with a follower and without.
	mostFollowed = 100_000_000
	mostObserved = 2_000_000
	fewStates    = 64
)

// Pool lets the walker do without views from the draw at which there would be about this many.
func (w *Walker) Pool(views float64) *Walker {
	if w.mostWork = mostObserved; w.Seating != nil {
		w.viewed = int(math.Log2(views))
		return w
	}
	if w.names > mostNames {
		return w
	}
	w.follower, w.mostWork = newFollower(w.rule), mostFollowed
	if w.follower.hidden { // then each sequence has a view of its own, with several states
		w.viewed = 1 + int(math.Log(views)/math.Log(float64(2*w.names+1)))
		return w
	}
	w.viewed = 0
	for counts := 1.0; counts < views && w.viewed < leg; counts *= 1 + float64(w.names)/float64(w.viewed) {
		w.viewed++
	}
	return w
}

// afford refuses a run whose hidden states, times the draws still to come, are too
// many. States seldom grow fewer, so this refuses a hopeless run near its start.
func (w *Walker) afford(ctx context.Context, states int, path oracles.Path, end *End) error {
	if left := len(path) - end.Draws; (states-fewStates)*left > w.mostWork {
		return fmt.Errorf("after %d draws %s may be in any of %d hidden states, and the run has %d draws to go; "+
			"the limit is %d states times draws, so test shorter runs", end.Draws, w.rule.Name, states, left, w.mostWork)
	}
	return ctx.Err()
}

// stride takes a path on from its end without views, up to a draw that only the observer can judge.
func (w *Walker) stride(ctx context.Context, path oracles.Path, end *End) error {
	f, likelihood := w.follower, 1.0
	if !f.enter(end.View) {
		return nil
	}
	if w.pools == nil && w.visit != nil {
		w.pools = newPools(int(w.names), w.visit)
	}
	for end.Draws < len(path) {
		if err := w.afford(ctx, len(f.belief), path, end); err != nil {
			return err
		}
		n := end.Draws
		wanted := min(f.pace, len(path)-n, 1<<bits.Len(uint(n+1))-1-n) // within one window
		made := path[n:][:f.follow(path[n:][:wanted])]
		if w.pools != nil {
			w.pools.add(n, path[n-1], made, f.chances)
		}
		if likelihood = end.take(made, f.chances, likelihood); len(made) < wanted {
			f.pace = 1 // the rest of the leg was wasted, and may be again
			break
		}
		f.pace = min(2*f.pace, leg)
	}
	end.Surprise -= math.Log(likelihood)
	end.View = w.makeRoom(f.view(w.Observer))
	return nil
}

// take adds some draws. To save logarithms it carries a likelihood that Surprise does not have yet.
func (end *End) take(path oracles.Path, chances []column, likelihood float64) float64 {
	i := 0
	for ; i < len(path) && end.Surprise < KeySurprise; i++ {
		end.Key[0], end.Key[1] = mix(end.Key[0], end.Key[1], path[i])
		if likelihood *= chances[path[i]][i]; likelihood < 0x1p-16 {
			end.Surprise, likelihood = end.Surprise-math.Log(likelihood), 1
		}
	}
	for ; i < len(path); i++ {
		if likelihood *= chances[path[i]][i]; likelihood < 0x1p-256 {
			end.Surprise, likelihood = end.Surprise-math.Log(likelihood), 1
		}
	}
	end.Draws += len(path)
	return likelihood
}
