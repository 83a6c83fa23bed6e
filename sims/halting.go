package sims

import (
	"example.com/polya/oracles"
	"example.com/polya/rules"
)

// Unhalted sums the weights of the states in which the urn is still running.
func Unhalted[W int64 | float64](rule *rules.Rule, states []oracles.State, weights []W) (running W, err error) {
	for i := range states {
		halted, err := rule.Halted(&states[i])
		if err != nil {
			return 0, err
		}
		if !halted {
			running += weights[i]
		}
	}
	return running, nil
}

// Running returns the share of urns that could halt and have not, or 0 if
// that is under a millionth and so not worth a remark.
func (s Stop) Running(rule *rules.Rule) (share float64, err error) {
	switch {
	case rule.Until == nil:
	case s.Law != nil:
		share, err = Unhalted(rule, s.Law.States, s.Law.Mass)
	default:
		var running int64
		running, err = Unhalted(rule, s.Tally.States, s.Tally.Counts)
		share = float64(running) / totalOf(s.Tally.Counts)
	}
	if share < 1e-6 {
		return 0, err
	}
	return share, err
}
