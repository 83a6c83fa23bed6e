package checks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/polya/checks/internal/bound"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/oracles/chain"
	"example.com/polya/oracles/clocks"
	"example.com/polya/sims"
)

// The clocks are slow, so they run a short horizon at a coarse reach.
const (
	clocksDraws  = 20
	clocksDetect = 0.03
	clocksWork   = 2_000_000 // draws in all, where they must stand in for the chain
)

// A pair is two oracles to compare. The chain, which is no sampler, is the zero Oracle.
type pair struct{ first, second sims.Oracle }

func (p pair) exact() bool          { return p.first.Sampler == nil }
func (p pair) has(name string) bool { return p.first.Name == name || p.second.Name == name }

func (p pair) label() string {
	if p.exact() {
		return "chain-" + p.second.Name
	}
	return p.first.Name + "-" + p.second.Name
}

// A round compares pairs at one horizon. Each sampler runs once in it, and all run equally many urns.
type round struct {
	draws  int
	law    *oracles.Law // nil past the chain's budget
	pairs  []pair
	detect float64
	work   int64  // if not 0, the most draws that a sampler makes, whatever the reach
	reason string // why the round is not what was asked for
}

// agreement holds every oracle against every other, on whole states and on each measure.
func agreement(ctx context.Context, s *Subject, falseAlarm float64) (part result.Part, err error) {
	// Each line is budgeted as if none were left out for repeating another.
	pairs := s.pairs()
	falseAlarm /= float64(len(pairs) * (2 + len(comparisons)*len(s.Rule.Measures)))
	rounds, err := s.rounds(ctx, pairs)
	if err != nil {
		return part, err
	}
	for i, r := range rounds {
		played, err := r.play(ctx, s, falseAlarm, i == 0)
		if err != nil {
			return part, err
		}
		part.Add(played)
	}
	if reason, ok := s.absent["coin"]; ok {
		part.Checks = append(part.Checks, result.Check{Name: "ks chain-coin", Verdict: result.Skipped, Reason: reason})
	}
	fan, err := s.fan(ctx)
	if err != nil {
		return part, err
	}
	part.Figures = append(part.Figures, fan...)
	return part, s.excuseRounding(ctx, part.Checks)
}

func (s *Subject) pairs() (pairs []pair) {
	voices := append([]sims.Oracle{{}}, s.Samplers...)
	for i, first := range voices {
		for _, second := range voices[i+1:] {
			pairs = append(pairs, pair{first, second})
		}
	}
	return pairs
}

// rounds sums the chain, and gives each pair the longest horizon that both can reach.
func (s *Subject) rounds(ctx context.Context, pairs []pair) ([]round, error) {
	laws, err := s.laws(ctx, []int{min(s.Draws, clocksDraws), s.Draws})
	if err != nil {
		return nil, err
	}
	short, long := &laws[0], &laws[len(laws)-1]
	main := round{draws: long.Draws, law: long, detect: s.Detect}
	slow := round{draws: short.Draws, law: short, detect: max(s.Detect, clocksDetect)}
	beyond := round{draws: s.Draws, detect: s.Detect}
	fits := long.Draws == s.Draws
	if !fits {
		main.reason = fmt.Sprintf("the chain fits its budget for only %d of the %d draws", long.Draws, s.Draws)
		beyond.reason = main.reason + ", so the samplers are compared with each other"
	}
	alone := !slices.ContainsFunc(pairs, func(p pair) bool { return !p.exact() && !p.has("clocks") })
	if alone {
		beyond.detect, beyond.work = slow.detect, int64(clocksWork*max(1, clocksDetect/s.Detect/3))
	}
	for _, p := range pairs {
		switch {
		case !fits && !p.exact() && (alone || !p.has("clocks")):
			beyond.pairs = append(beyond.pairs, p)
		case p.has("clocks"):
			slow.pairs = append(slow.pairs, p)
		default:
			main.pairs = append(main.pairs, p)
		}
	}
	return slices.DeleteFunc([]round{main, beyond, slow}, func(r round) bool { return len(r.pairs) == 0 }), nil
}

// laws sums the chain to the horizons that fit its budget, and then to the longest one that does.
func (s *Subject) laws(ctx context.Context, horizons []int) ([]oracles.Law, error) {
	// The chain may work for about as long as the samplers will, and always for a moment.
	effort := 0.015 + float64(s.Draws)/(s.Detect*s.Detect)/1e9
	laws, err := s.Chain.Laws(ctx, slices.Compact(slices.Clone(horizons)), chain.Options{Effort: min(effort, 1)})
	if spent, ok := errors.AsType[*chain.BudgetError](err); ok {
		if len(laws) == 0 || laws[len(laws)-1].Draws < spent.Longest.Draws {
			laws = append(laws, spent.Longest)
		}
		return laws, nil
	}
	return laws, err
}

// urns is how many each sampler must run for the round's KS checks to have their reach.
func (r round) urns(falseAlarm float64) int64 {
	test := bound.KS
	if slices.ContainsFunc(r.pairs, func(p pair) bool { return !p.exact() }) {
		test = bound.TwoSampleKS
	}
	urns := urnsFor(test, r.detect, falseAlarm)
	if r.work > 0 {
		return min(urns, r.work/int64(r.draws))
	}
	return urns
}

// play runs the round's samplers and compares its pairs.
func (r round) play(ctx context.Context, s *Subject, falseAlarm float64, drawn bool) (part result.Part, err error) {
	urns := r.urns(falseAlarm)
	if r.work > 0 && !(bound.TwoSampleKS(urns, falseAlarm).Detects < 1) {
		reason := fmt.Sprintf("neither the chain nor the clocks can reach %d draws; lower --draws", r.draws)
		return result.Part{Checks: []result.Check{{Name: "ks " + r.pairs[0].label(), Verdict: result.Inconclusive, Reason: reason}}}, nil
	}
	tallies, err := r.tallies(ctx, s, urns)
	if errors.Is(err, clocks.ErrRange) {
		// Only the clocks' pairs are lost, and they are never in a round with others.
		for _, p := range r.pairs {
			part.Checks = append(part.Checks, result.Check{Name: "ks " + p.label(), Verdict: result.Skipped, Reason: err.Error()})
		}
		return part, nil
	}
	if err != nil {
		return part, err
	}
	seen := map[bool][]view{} // by whether some counters are left out
	for _, p := range r.pairs {
		eye := p.second
		if p.first.Blind != nil {
			eye = p.first
		}
		blind := eye.Blind != nil
		if seen[blind] == nil {
			if seen[blind], err = viewsOf(s, r.law, tallies, eye); err != nil {
				return part, err
			}
		}
		for _, v := range seen[blind] {
			part.Checks = append(part.Checks, r.compare(p, v, falseAlarm)...)
		}
	}
	if drawn && r.law != nil && seen[false] != nil {
		part.Figures = s.lawFigures(seen[false], bound.KS(urns, falseAlarm).Limit)
	}
	return part, nil
}

// tallies runs each sampler of the round's pairs.
func (r round) tallies(ctx context.Context, s *Subject, urns int64) (map[string]oracles.Tally, error) {
	tallies := map[string]oracles.Tally{}
	for _, o := range s.Samplers {
		if slices.ContainsFunc(r.pairs, func(p pair) bool { return p.has(o.Name) }) {
			tally, err := s.Run.Tally(ctx, o, urns, []int{r.draws})
			if err != nil {
				return nil, err
			}
			tallies[o.Name] = tally[0]
		}
	}
	return tallies, nil
}

// compare makes the checks of one pair in one view. Two samplers get only KS
// where the chain is there, as each is held against its exact law.
func (r round) compare(p pair, v view, falseAlarm float64) (checks []result.Check) {
	var c comparison
	sample := v.sample(p.second)
	if p.exact() {
		c = versusLaw(sample, v.Law)
	} else {
		c = versusSample(sample, v.sample(p.first))
	}
	c.label, c.of, c.falseAlarm, c.state = p.label(), v.name, falseAlarm, v.state
	if v.ks {
		check := c.ks()
		if check.Verdict == result.Pass && r.work == 0 && !(float64(*check.Detects) <= r.detect) {
			check.Verdict, check.Reason = result.Inconclusive, "the chain's own error is too large for the reach that was asked for"
		}
		checks = append(checks, check)
	}
	if p.exact() || r.law == nil {
		if v.values {
			checks = append(checks, c.values())
		}
		if v.moments {
			checks = append(checks, c.mean(), c.spread())
		}
	}
	for i := range checks {
		checks[i].Draws, checks[i].Reason = r.draws, clauses(checks[i].Reason, r.reason, v.reason)
	}
	return checks
}

// clauses joins the reasons that there are.
func clauses(reasons ...string) string {
	return strings.Join(slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" }), "; ")
}
