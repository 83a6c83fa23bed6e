package audit

import (
	"fmt"
	"math"

	"example.com/polya/checks/internal/estimate"
	"example.com/polya/oracles"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

// readStops takes the claim's statistic at each stop, with alpha divided among them.
func readStops(c *claim, stops []sims.Stop, alpha float64) ([]reading, error) {
	var all []reading
	for _, stop := range stops {
		readings, err := readStop(c, stop, alpha/float64(len(stops)))
		if err != nil {
			return nil, err
		}
		running, err := stop.Running(c.rule)
		if err != nil {
			return nil, err
		}
		for _, r := range readings {
			if r.draws = stop.Draws; r.label == "" {
				r.label = c.quantity()
			}
			if r.label += " " + after(stop.Draws); running > 0 {
				r.label += fmt.Sprintf(" (with %.3g%% of urns not yet halted)", 100*running)
			}
			all = append(all, r)
		}
	}
	return all, nil
}

// quantity names the claim's statistic of its measure.
func (c *claim) quantity() string {
	if c.isProbability() {
		return fmt.Sprintf("P(%s)", c.of().Name)
	}
	return fmt.Sprintf("the %s of %s", c.statistic.name, c.of().Name)
}

func (c *claim) isProbability() bool {
	return c.statistic.name == "mean" && c.of().IsCondition()
}

func readStop(c *claim, stop sims.Stop, alpha float64) ([]reading, error) {
	if stop.Law == nil {
		sample, err := sims.MeasureTally(c.rule, c.of(), *stop.Tally)
		if err != nil {
			return nil, err
		}
		r, err := readSample(c, sample, stop.Draws, alpha)
		return []reading{r}, err
	}
	law, err := measured(c, *stop.Law)
	if err != nil {
		return nil, err
	}
	return c.statistic.read(law, c, alpha), nil
}

// measured is the law of the claim's measure.
func measured(c *claim, states oracles.Law) (sims.Law, error) {
	law, err := sims.MeasureLaw(c.rule, c.of(), states)
	if err == nil && (law.Undefined > 0 || len(law.Values) == 0) {
		err = valueless(c)
	}
	return law, err
}

func valueless(c *claim) error {
	return fmt.Errorf("%s has no value in some urns that have halted; say what it is there, with CONDITION ? A : B", c.of().Name)
}

// readSample stands in for the chain where it does not fit. Its noise is what
// our own sample leaves possible, widened by what the source's may add to that.
func readSample(c *claim, sample sims.Sample, draws int, alpha float64) (reading, error) {
	if sample.Undefined > 0 {
		return reading{}, valueless(c)
	}
	if !c.isMoment() {
		return reading{}, undecided(fmt.Sprintf("the chain does not reach %d draws, and only a mean, sd or variance is simulated", draws))
	}
	value := c.moment(number.Approx(sample.Mean(), 0), number.Approx(sample.SD()*sample.SD(), 0))
	within := estimate.Range(c.rule, c.of().Expr, draws)
	if math.IsInf(within.Width(), 0) {
		return reading{}, undecided(fmt.Sprintf("the chain does not reach %d draws; %d urns give %.4g, but %s",
			draws, sample.Urns(), value.Float64(), estimate.NoRange))
	}
	if c.urns > 0 {
		alpha /= 2
	}
	bounds, possible := sampledMean, within.Width()
	if c.statistic.name != "mean" {
		bounds, possible = sampledSD, possible/2
	}
	truth, noise := bounds(c, sample, within, alpha)
	if c.statistic.name == "variance" {
		noise = estimate.Interval{Low: noise.Low * noise.Low, High: noise.High * noise.High}
	}
	return reading{
		value: value, noise: &noise, simulated: sample.Urns(), oursAlone: c.urns == 0, vague: truth.Width() > possible/2,
		note: fmt.Sprintf("the chain does not reach %d draws, so the value is from %d urns, whose noise is counted", draws, sample.Urns()),
	}, nil
}

// sampledMean bounds the true mean, and what the source's sample may show.
func sampledMean(c *claim, sample sims.Sample, within estimate.Interval, alpha float64) (truth, shown estimate.Interval) {
	truth = estimate.SampleMean(sample, within, alpha)
	switch {
	case c.urns == 0:
		return truth, truth
	case c.isProbability():
		return truth, *frequencies(truth.Low, truth.High, c.urns, alpha)
	}
	stray := estimate.MeanStray(within, estimate.SampleSD(sample, within, alpha/2).High, c.urns, alpha/2)
	return truth, estimate.Interval{Low: max(truth.Low-stray, within.Low), High: min(truth.High+stray, within.High)}
}

// sampledSD is like sampledMean. The source may have divided by n or by n - 1.
func sampledSD(c *claim, sample sims.Sample, within estimate.Interval, alpha float64) (truth, shown estimate.Interval) {
	truth = estimate.SampleSD(sample, within, alpha)
	if c.urns == 0 {
		return truth, truth
	}
	stray := estimate.SDStray(within, c.urns, alpha)
	return truth, estimate.Interval{Low: max(truth.Low-stray, 0) * math.Sqrt(1-1/float64(c.urns)), High: truth.High + stray}
}
