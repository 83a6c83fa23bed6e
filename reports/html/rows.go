package html

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"

	"example.com/polya/checks/result"
	"example.com/polya/reports/internal/outline"
)

// A statistic is a column of the rows that can be drawn.
type statistic struct {
	name string
	of   func(result.Row) (value result.Float, bounds *result.Interval)
}

var (
	mean   = statistic{"mean", func(row result.Row) (result.Float, *result.Interval) { return row.Mean, &row.Bounds }}
	chance = statistic{"chance", mean.of}
	spread = statistic{"standard deviation", func(row result.Row) (result.Float, *result.Interval) { return row.SD, row.SDBounds }}
)

// rowFigures draws the rows of one measure against the parameter that varies
// most, and against the horizon. Being drawn from rows, these figures span shards.
func rowFigures(rows []result.Row) []result.Figure {
	var figures []result.Figure
	param := mostVaried(rows)
	for _, s := range telling(rows) {
		figure := result.Figure{Y: s.name + " of " + rows[0].Of}
		if param != "" {
			figure.Title, figure.X = "The "+s.name+" as "+param+" varies", param
			figure.Series = curves(rows, s,
				func(row result.Row) float64 { return paramValue(row.Params[param]) },
				func(row result.Row) string { return outline.Setting(row, param) })
			figures = append(figures, figure)
		}
		if varieties(rows, func(row result.Row) string { return strconv.Itoa(row.Draws) }) > 1 {
			figure.Title, figure.X, figure.LogX = "The "+s.name+" as the horizon grows", "draws", true
			figure.Series = curves(rows, s,
				func(row result.Row) float64 { return float64(row.Draws) },
				func(row result.Row) string { return row.Subject })
			figures = append(figures, figure)
		}
	}
	return figures
}

// telling gives the statistics worth a figure. It leaves out
// a mean that never moves, and the spread of a yes or no, which follows from its mean.
func telling(rows []result.Row) []statistic {
	const rounding = 1e-6
	highestLow, lowestHigh, yesOrNo := math.Inf(-1), math.Inf(1), true
	for _, row := range rows {
		low, high := float64(row.Mean), float64(row.Mean)
		if row.Basis == result.Sampled && row.Bounds[0] <= row.Bounds[1] {
			low, high = float64(row.Bounds[0]), float64(row.Bounds[1])
		}
		highestLow, lowestHigh = max(highestLow, low), min(lowestHigh, high)
		variance := float64(row.Mean * (1 - row.Mean))
		yesOrNo = yesOrNo && math.Abs(float64(row.SD*row.SD)-variance) <= rounding+variance/100
	}
	switch {
	case yesOrNo:
		return []statistic{chance}
	case highestLow-lowestHigh <= rounding*math.Abs(lowestHigh):
		return []statistic{spread}
	}
	return []statistic{mean, spread}
}

func mostVaried(rows []result.Row) (param string) {
	most := 1
	for _, name := range slices.Sorted(maps.Keys(rows[0].Params)) {
		if n := varieties(rows, func(row result.Row) string { return row.Params[name] }); n > most {
			param, most = name, n
		}
	}
	return param
}

func varieties(rows []result.Row, key func(result.Row) string) int {
	return len(outline.GroupBy(rows, key))
}

// paramValue reads a decimal or a fraction.
func paramValue(text string) float64 {
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return x
	}
	if fraction, ok := new(big.Rat).SetString(text); ok {
		x, _ := fraction.Float64()
		return x
	}
	return math.NaN()
}

// curves gives each name a line through its exact rows and points for its
// simulated ones. Of more names than there are looks, it takes an even spread.
func curves(rows []result.Row, s statistic, x func(result.Row) float64, name func(result.Row) string) []result.Series {
	groups := outline.GroupBy(rows, name)
	shown := min(len(groups), len(looks))
	var all []result.Series
	for i := range shown {
		group := groups[i*(len(groups)-1)/max(shown-1, 1)]
		slices.SortStableFunc(group, func(a, b result.Row) int { return cmp.Compare(x(a), x(b)) })
		exact := result.Series{Name: name(group[0]), Mark: result.Line}
		sampled := result.Series{Name: exact.Name, Mark: result.Points}
		for _, row := range group {
			y, bounds := s.of(row)
			series := &exact
			if row.Basis == result.Sampled {
				series, bounds = &sampled, cmp.Or(bounds, result.Between(math.NaN(), math.NaN()))
				series.Low, series.High = append(series.Low, bounds[0]), append(series.High, bounds[1])
			}
			series.X, series.Y = append(series.X, result.Float(x(row))), append(series.Y, y)
		}
		all = append(all, exact, sampled)
	}
	return all
}
