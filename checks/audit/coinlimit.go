package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/polya/checks"
	"example.com/polya/checks/internal/estimate"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

// In a coin's urn the first name's share of the draws tends to the bias. So a
// measure's limit is its value far out, as a function of the bias, and the
// limit's law follows from the bias's. Two far horizons must agree, or it has no limit.
const far, farther = 1e50, 1e100

// maxCells is the most pieces into which the biases are cut.
const maxCells = 1 << 18

// A bias is the law of a two-sided coin's chance of the first name.
type bias struct {
	cdf            func(float64) float64
	cdfError       float64
	mean, variance number.Number
}

func betaBias(a, b number.Number) bias {
	total := a.Add(b)
	return bias{
		cdf:      distuv.Beta{Alpha: a.Float64(), Beta: b.Float64()}.CDF,
		cdfError: 1e-14 * (10 + total.Float64()), // its logarithms grow with the shapes
		mean:     a.Div(total),
		variance: a.Mul(b).Div(total.Mul(total).Mul(total.Add(number.Int(1)))),
	}
}

func fixedBias(p number.Number) bias {
	return bias{mean: p, cdf: func(x float64) float64 { return float64(max(cmp.Compare(x, p.Float64()), 0)) }}
}

// coinLimit returns the claim's statistic in the limit, or nil if no closed form gives it.
func (a *auditor) coinLimit(ctx context.Context, c *claim) (*reading, error) {
	moment := slices.Contains([]string{"mean", "sd", "variance"}, c.statistic.name)
	if !moment || len(c.rule.Names) != 2 || c.rule.Until != nil || slices.Contains(c.given, anyDraw) {
		return nil, nil
	}
	found, err := a.coin(ctx, c, max(c.draws(), checks.UsualDraws))
	if err != nil || !found.verified() {
		return nil, err
	}
	b, ok, err := posterior(ctx, c, found)
	if err != nil || !ok {
		return nil, err
	}
	near, distant := limitAt(c, b, far), limitAt(c, b, farther)
	if !near.Defined() || !distant.Defined() || near.Cmp(distant) != 0 {
		return nil, nil
	}
	return &reading{
		label: c.quantity() + " in the limit", value: distant,
		note: fmt.Sprintf("from the coin %s, which the rule matches for %d draws", found.Value, found.Draws),
	}, nil
}

// posterior is the law of the bias after the given draws.
func posterior(ctx context.Context, c *claim, found coin) (bias, bool, error) {
	if _, _, err := afterGiven(ctx, c); err != nil {
		return bias{}, false, err
	}
	if name, _ := found.Value.(string); strings.HasPrefix(name, "fixed") {
		_, p, err := follow(ctx, c.rule, c.rule.Names[:1])
		return fixedBias(p), true, err
	}
	shapes := slices.Clone(found.shapes)
	if len(shapes) != 2 {
		return bias{}, false, nil
	}
	for _, name := range c.given {
		i := slices.Index(c.rule.Names, name)
		shapes[i] = shapes[i].Add(number.Int(1))
	}
	trusted := func(shape number.Number) bool { return 0 < shape.Float64() && shape.Float64() <= maxShape }
	return betaBias(shapes[0], shapes[1]), trusted(shapes[0]) && trusted(shapes[1]), nil
}

// limitAt is exact for a measure that tends to the bias or its complement, and bracketed for any other.
func limitAt(c *claim, b bias, draws float64) number.Number {
	over := farValues(c.rule, c.of().Expr, draws)
	for _, complement := range []bool{false, true} {
		switch {
		case !tendsToBias(over, complement):
		case c.statistic.name == "variance":
			return b.variance
		case c.statistic.name == "sd":
			return b.variance.Sqrt()
		case complement:
			return number.Int(1).Sub(b.mean)
		default:
			return b.mean
		}
	}
	law, ok := bracket(over, b)
	if !ok {
		return number.Undefined("has no closed form")
	}
	return c.statistic.read(law, c, 0)[0].value
}

// farValues returns a function that bounds e after so many draws, over the biases from low to high.
func farValues(rule *rules.Rule, e *formula.Expr, draws float64) func(low, high float64) estimate.Interval {
	adds := make([][2]float64, len(rule.Counters))
	for slot := range adds {
		adds[slot] = [2]float64{steadyAdd(rule, 0, slot), steadyAdd(rule, 1, slot)}
	}
	box := estimate.Box{N: estimate.Interval{Low: draws, High: draws}, Counters: make([]estimate.Interval, len(adds))}
	return func(low, high float64) estimate.Interval {
		for slot, add := range adds {
			at := func(v float64) float64 { return rule.Counters[slot].Start.Float64() + draws*(v*add[0]+(1-v)*add[1]) }
			box.Counters[slot] = estimate.Hull(at(low), at(high))
		}
		return box.Bound(e)
	}
}

// steadyAdd is what every draw of a name adds to a counter, or NaN if that varies.
func steadyAdd(rule *rules.Rule, name, slot int) float64 {
	var adds []float64
	for _, draw := range rule.Draws {
		if add := draw.Adds[slot]; draw.Name == name {
			if add.Op != formula.Const {
				return math.NaN()
			}
			adds = append(adds, add.Value.Float64())
		}
	}
	if slices.Min(adds) != slices.Max(adds) {
		return math.NaN()
	}
	return adds[0]
}

// tendsToBias holds a measure to the bias at many points, and over the cells between them.
func tendsToBias(over func(low, high float64) estimate.Interval, complement bool) bool {
	const points = 1021
	for i := 1.0; i <= points; i++ {
		v, want := (i-0.5)/points, (i-0.5)/points
		if complement {
			want = 1 - v
		}
		if at := over(v, v); !(max(at.High-want, want-at.Low) < 1e-14 && over((i-1)/points, i/points).Width() < 4.0/points) {
			return false
		}
	}
	return true
}

// bracket cuts the biases into cells on each of which the measure hardly varies.
// Each cell becomes a value of the law, with its variation as that value's error.
func bracket(over func(low, high float64) estimate.Interval, b bias) (law sims.Law, ok bool) {
	scale := over(0, 1).Width()
	masses, cells := map[estimate.Interval]float64{}, 0
	var variation, previous float64
	var cut func(low, high, below, upTo float64)
	cut = func(low, high, below, upTo float64) {
		cells++
		values, mass, middle := over(low, high), upTo-below, (low+high)/2
		if blur := values.Width() / scale; mass*blur*blur > 1e-14 && high-low > 0x1p-52 && cells < maxCells {
			split := b.cdf(middle)
			cut(low, middle, below, split)
			cut(middle, high, split, upTo)
		} else if mass > 0 {
			masses[values] += mass
			variation, previous = variation+math.Abs(values.Low-previous), values.Low
		}
	}
	if cut(0, 1, 0, 1); math.IsInf(scale, 0) || cells >= maxCells {
		return law, false
	}
	middle := func(x estimate.Interval) float64 { return x.Low/2 + x.High/2 }
	for _, values := range slices.SortedFunc(maps.Keys(masses), func(x, y estimate.Interval) int {
		return cmp.Or(cmp.Compare(middle(x), middle(y)), cmp.Compare(x.Low, y.Low))
	}) {
		law.Values, law.P = append(law.Values, middle(values)), append(law.P, masses[values])
		law.Numbers = append(law.Numbers, number.Approx(middle(values), values.Width()/2))
	}
	if scale > 0 { // the distribution function's error tells once for each rise or fall of the measure
		law.Dropped = b.cdfError * (1 + variation/scale)
	}
	return law, true
}
