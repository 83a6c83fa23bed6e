package judge

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/polya/checks/internal/walk"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
)

// A rival is a second rule, and the log-likelihood under it of the sequences so far.
type rival struct {
	walker        *walk.Walker
	names         []int32 // its number for each name of the first rule; nil for partitions
	path          oracles.Path
	logLikelihood float64
}

func newRival(rule, other *rules.Rule, views float64) (*rival, error) {
	r := &rival{walker: walk.New(other, chain.New(other).Step, nil).Pool(views)}
	a, b := rule.Colours, other.Colours
	if alike := a == b || a != nil && b != nil && slices.Equal(a.Start, b.Start) && slices.Equal(a.Arrive, b.Arrive); !alike {
		return nil, fmt.Errorf("--versus: %s and %s do not have the same colours, so one sequence cannot be read under both", rule.Name, other.Name)
	}
	for _, name := range rule.Names {
		i := slices.Index(other.Names, name)
		if i < 0 {
			return nil, fmt.Errorf("--versus: %s has no draw named %q; copy its file with `polya rules` and give both rules the same names", other.Name, name)
		}
		r.names = append(r.names, int32(i))
	}
	return r, nil
}

func (r *rival) add(ctx context.Context, paths []oracles.Path) error {
	for _, path := range paths {
		if r.path = append(r.path[:0], path...); r.names != nil {
			for i, name := range path {
				r.path[i] = r.names[name]
			}
		}
		end, err := r.walker.Walk(ctx, r.path)
		if err != nil {
			return err
		}
		if r.logLikelihood -= end.Surprise; end.Draws < len(path) {
			r.logLikelihood = math.Inf(-1)
			break
		}
	}
	return nil
}

// rematch sets the final values beside another law, or returns nil if that takes more than this effort.
func (j *Judge) rematch(ctx context.Context, rule *rules.Rule, draws int, effort float64) (*match, error) {
	law, err := exactLaw(ctx, rule, draws, effort)
	if law == nil {
		return nil, err
	}
	return j.matchLaw(rule, law, j.matched.round)
}

// likelihoodRatio weighs the two rules on all the data: whole sequences, or else final values.
func (j *Judge) likelihoodRatio(ctx context.Context) (result.Finding, error) {
	finding := result.Finding{Name: "log10 likelihood ratio", Basis: result.Evidence}
	own, other := math.NaN(), math.NaN()
	if j.paths != nil {
		own, other = -j.paths.surprise, j.paths.rival.logLikelihood
	} else if j.matched != nil {
		m, err := j.rematch(ctx, j.versus, j.lengths.horizon(), lawEffort)
		if err != nil {
			return finding, fmt.Errorf("--versus: %w", err)
		}
		if m != nil {
			own, other = j.matched.logLikelihood(), m.logLikelihood()
		}
	}
	if math.IsNaN(own) || math.IsNaN(other) {
		return finding, errors.New("--versus needs the exact law of both rules at one horizon, which is out of reach here; give whole sequences, or fewer draws")
	}
	decades, winner, loser := (own-other)/math.Ln10, j.rule.Name, j.versus.Name
	if decades < 0 {
		winner, loser = loser, winner
	}
	switch {
	case math.IsNaN(decades):
		finding.Reason = "neither rule can give this data"
	case math.IsInf(decades, 0):
		finding.Value, finding.Reason = fmt.Sprint(decades), fmt.Sprintf("%s can give this data, and %s cannot", winner, loser)
	default:
		finding.Value = math.Round(decades*1e4) / 1e4
		finding.Reason = fmt.Sprintf("the data is %s times as likely under %s as under %s", tenToThe(math.Abs(decades)), winner, loser)
	}
	return finding, nil
}

func tenToThe(exponent float64) string {
	if exponent < 300 {
		return fmt.Sprintf("%.4g", math.Pow(10, exponent))
	}
	return fmt.Sprintf("10^%.0f", exponent)
}
