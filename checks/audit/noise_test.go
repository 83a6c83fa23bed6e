package audit

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.com/polya/checks/internal/bound"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/sims"
)

func oneClaim(keys string) *claim { return must(parse("claims.toml", claimsText(keys))).claims[0] }

// simulate runs the claim's experiment afresh.
func simulate(t *testing.T, c *claim, seed uint64, urns int64) oracles.Tally {
	return must(sims.Run{Seed: seed}.Tally(t.Context(), must(sims.NewOracle("balls", c.rule)), urns, c.horizons))[0]
}

// An honest source is refuted no more often than alpha, and one that ran another urn is refuted nearly always.
func TestNoiseCoversHonestSamples(t *testing.T) {
	const alpha, repeats = 0.1, 200
	_, most := bound.Binomial(alpha, repeats, 1e-9)
	for question, figureOf := range map[string]func(values []float64) float64{
		"of = 'share'":                         func(v []float64) float64 { return stat.Mean(v, nil) },
		"of = 'share < 0.3'":                   func(v []float64) float64 { return stat.Mean(v, nil) },
		"of = 'share'; statistic = 'sd'":       func(v []float64) float64 { return stat.StdDev(v, nil) },
		"of = 'share'; statistic = 'variance'": func(v []float64) float64 { return stat.PopVariance(v, nil) },
		"of = 'share'; statistic = 'min'":      slices.Min[[]float64],
		"of = 'share'; statistic = 'max'":      slices.Max[[]float64],
		"of = 'share'; statistic = 'ks'; beta = [1, 1]": func(v []float64) (gap float64) {
			for i, x := range v {
				gap = max(gap, x-float64(i)/float64(len(v)), float64(i+1)/float64(len(v))-x)
			}
			return gap
		},
	} {
		keys := "draws = 40; urns = 100; printed = '0'; " + question
		honest, other := oneClaim("rule = 'polya:r=3,b=5'; "+keys), oneClaim("rule = 'polya:r=80,b=20'; "+keys)
		low, high := must((&auditor{alpha: alpha}).readings(t.Context(), honest))[0].ends()
		refuted := func(source *claim) (share float64) {
			for seed := range uint64(repeats) {
				sample := must(sims.MeasureTally(source.rule, source.of(), simulate(t, source, seed, source.urns)))
				var values []float64
				for i, value := range sample.Values {
					values = append(values, slices.Repeat([]float64{value}, int(sample.Counts[i]))...)
				}
				if x := rough(figureOf(values)); x.Cmp(low) < 0 || x.Cmp(high) > 0 {
					share += 1.0 / repeats
				}
			}
			return share
		}
		if wrongly, rightly := refuted(honest), refuted(other); wrongly > most || rightly < 0.9 {
			t.Errorf("%s: %.2f of honest figures are refuted, and %.2f of false ones", question, wrongly, rightly)
		}
	}
}

func heldToTally(c *claim, tally oracles.Tally) comparison {
	return compare(c.printed[0], must(readStop(c, sims.Stop{Draws: tally.Draws, Tally: &tally}, budget))[0])
}

// A tally stands where the chain would not fit. The true mean is 1/2, and the true spread 0.2752.
func TestASimulatedTruthCountsBothNoises(t *testing.T) {
	for keys, want := range map[string]result.Ruling{
		"of = 'share'; printed = '0.50000'":                           result.Consistent,
		"of = 'share + 0.09'; printed = '0.5'":                        result.Consistent, // cut off, as the chain would say
		"of = 'share'; printed = '0.53'":                              result.Refuted,
		"of = 'share'; printed = '0.53'; urns = 1000":                 result.Consistent,
		"of = 'share'; printed = '0.60'; urns = 1000":                 result.Refuted,
		"of = 'share > 0.5'; printed = '0.55'; urns = 1000":           result.Consistent,
		"of = 'share > 0.5'; printed = '0.62'; urns = 1000":           result.Refuted,
		"of = 'share'; statistic = 'sd'; printed = '0.2752'":          result.Consistent,
		"of = 'share'; statistic = 'sd'; printed = '0.33'":            result.Refuted,
		"of = 'share'; statistic = 'sd'; printed = 0.33; urns = 1000": result.Consistent,
		"of = 'share'; statistic = 'variance'; printed = '0.0758'":    result.Consistent,
		"of = 'share'; statistic = 'variance'; printed = '0.1100'":    result.Refuted,
	} {
		c := oneClaim("rule = 'polya'; draws = 20; " + keys)
		tally := simulate(t, c, 0, 100_000)
		got := heldToTally(c, tally).judgement()
		if got.Verdict != want || got.Basis != result.Sampled {
			t.Errorf("%s: got %s (%s, noise %v), want %s", keys, got.Verdict, got.Basis, got.Noise, want)
		}
	}
}

func TestASampleOfAnUnboundedMeasureDecidesNothing(t *testing.T) {
	c := oneClaim("rule = 'polya'; draws = 20; of = '1 / (red - black + 1/2)'; printed = '99'")
	tally := simulate(t, c, 0, 100)
	_, err := readStop(c, sims.Stop{Draws: 20, Tally: &tally}, budget)
	if reason, _ := err.(undecided); !strings.Contains(string(reason), "no bound on the measure") { //nolint:errorlint // it is not wrapped
		t.Errorf("got %v", err)
	}
}

// Ten urns leave nearly every mean possible, so a wrong one must not pass for consistent.
func TestTooFewUrnsDecideNothing(t *testing.T) {
	c := oneClaim("rule = 'polya'; draws = 20; of = 'share'; printed = '0.80'")
	tally := simulate(t, c, 0, 10)
	if got := heldToTally(c, tally); got.ruling != result.Open {
		t.Errorf("got %+v", got.judgement())
	}
}
