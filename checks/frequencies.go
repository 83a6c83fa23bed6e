package checks

import (
	"context"
	"slices"

	"example.com/polya/checks/internal/bound"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

const (
	// Sequences grow until there are this many. More would leave each too rare to judge.
	enoughSequences = 128
	longestSequence = 16
	// Whole paths cost far more than tallies, so they follow --detect only this far.
	finestFrequency = 0.01
)

// A prefix is a node in the tree of the first draws.
type prefix struct {
	path        oracles.Path
	view        *sims.View
	probability number.Number
	next        []*prefix
	cell        int // of the sequence that ends here, or -1 if none can
}

// An enumeration is every sequence of some draws, and those that halt sooner, each with its probability.
type enumeration struct {
	observer *sims.Observer
	root     *prefix
	draws    int
	paths    []oracles.Path
	law      sims.Law // over the indices of paths
}

func enumerate(ctx context.Context, s *Subject) (*enumeration, error) {
	e := &enumeration{observer: sims.NewObserver(s.Rule, s.Chain.Step, false)}
	e.root = &prefix{view: e.observer.Start(), probability: number.Int(1), cell: -1}
	level := []*prefix{e.root}
	for ; e.draws < min(s.Draws, longestSequence) && e.fits(level); e.draws++ {
		var next []*prefix
		for _, p := range level {
			if err := e.grow(ctx, s, p); err != nil {
				return nil, err
			}
			next = append(next, p.next...)
		}
		level = next
	}
	for _, p := range level {
		e.end(p, number.Int(1))
	}
	return e, nil
}

func (e *enumeration) fits(level []*prefix) bool {
	return len(level) > 0 && len(e.paths)+len(level) < enoughSequences && e.observer.Held() < graphStates/10
}

// grow gives a prefix its next draws, and a cell if the urn can halt there.
func (e *enumeration) grow(ctx context.Context, s *Subject, p *prefix) error {
	branches, err := e.observer.Next(p.view)
	if err != nil {
		return err
	}
	for _, b := range branches {
		p.next = append(p.next, &prefix{path: append(slices.Clip(p.path), b.Name), view: b.To, probability: p.probability.Mul(b.Chance), cell: -1})
	}
	var halted number.Number
	states, weights := p.view.Belief()
	for i := range states {
		if halts, err := s.Rule.Halted(&states[i]); err != nil {
			return err
		} else if halts {
			halted = halted.Add(weights[i])
		}
	}
	if halted != (number.Number{}) {
		e.end(p, halted)
	}
	return ctx.Err()
}

// end makes a cell of the urns that stop at a prefix, which are the given share of those that reach it.
func (e *enumeration) end(p *prefix, share number.Number) {
	probability := p.probability.Mul(share).Approximated()
	p.cell, e.paths = len(e.paths), append(e.paths, p.path)
	e.law.Values, e.law.P = append(e.law.Values, float64(p.cell)), append(e.law.P, probability.Float64())
	e.law.Dropped += probability.Radius()
}

// cell is the index of a path. Every impossible one gets the index past the last.
func (e *enumeration) cell(path oracles.Path) int {
	at := e.root
	for depth, name := range path {
		i := slices.IndexFunc(at.next, func(p *prefix) bool { return p.path[depth] == name })
		if i < 0 {
			return len(e.paths)
		}
		at = at.next[i]
	}
	if at.cell < 0 {
		return len(e.paths)
	}
	return at.cell
}

// frequencies holds each sampler's sequences against the enumeration. It sees a
// wrong order of draws, which no law of the final state does.
func frequencies(ctx context.Context, s *Subject, falseAlarm float64) (part result.Part, err error) {
	e, err := enumerate(ctx, s)
	if err != nil {
		return part, s.explained(ctx, err)
	}
	for _, o := range s.Samplers {
		check, err := e.hold(ctx, s, o, falseAlarm/float64(len(s.Samplers)))
		if err != nil {
			return part, err
		}
		part.Checks = append(part.Checks, s.excuseRounding(ctx, check, o))
	}
	return part, nil
}

// urns is how many reach detect, or as little as half of it where every sequence
// is so rare that detect would dwarf its probability.
func (e *enumeration) urns(detect, falseAlarm float64) int64 {
	reach := func(urns int64, falseAlarm float64) bound.Bound {
		_, b := bound.Frequencies(make([]int64, len(e.paths)), urns, e.law, falseAlarm)
		return b
	}
	return urnsFor(reach, min(detect, max(slices.Max(e.law.P)/2, detect/2)), falseAlarm)
}

func (e *enumeration) hold(ctx context.Context, s *Subject, o sims.Oracle, falseAlarm float64) (result.Check, error) {
	name := "exchangeability frequencies " + o.Name
	if e.draws == 0 {
		return result.Check{Name: name, Verdict: result.Skipped, Reason: "there are no draws"}, nil
	}
	detect := max(s.Detect, finestFrequency)
	if o.Slow {
		detect = max(detect, slowDetect)
	}
	paths, counts := append(slices.Clip(e.paths), nil), make([]int64, len(e.paths)+1)
	err := s.Run.Paths(ctx, o, e.urns(detect, falseAlarm), e.draws, func(block []oracles.Path) error {
		for _, path := range block {
			cell := e.cell(path)
			if counts[cell]++; cell == len(e.paths) && counts[cell] == 1 {
				paths[cell] = slices.Clone(path)
			}
		}
		return nil
	})
	if unsuited(err) {
		return result.Check{Name: name, Verdict: result.Skipped, Reason: err.Error()}, nil
	} else if err != nil {
		return result.Check{}, err
	}
	var sample sims.Sample
	for cell, count := range counts {
		if count > 0 {
			sample.Values, sample.Counts = append(sample.Values, float64(cell)), append(sample.Counts, count)
		}
	}
	var worst int
	c := versusLaw(sample, e.law)
	c.falseAlarm, c.state = falseAlarm, func(cell float64) string { worst = int(cell); return "" }
	check := c.values()
	check.Name, check.Draws = name, e.draws
	if w := check.Witness; w != nil {
		if w.Of = "the frequency of these draws"; worst == len(e.paths) {
			w.Of = "the frequency of these and other impossible draws"
		}
		for _, draw := range paths[worst] {
			w.Sequence = append(w.Sequence, e.observer.Label(draw))
		}
	}
	return check, nil
}
