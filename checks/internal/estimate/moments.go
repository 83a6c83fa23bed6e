package estimate

import (
	"math"

	"example.com/polya/checks/internal/bound"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

// Mean is the mean of a law that has values: a fraction, or a float with a bound on its error.
func Mean(law sims.Law) number.Number {
	if exact := law.ExactMean(); exact != nil {
		return number.FromRat(exact)
	}
	mean := law.Mean()
	var mass, radius float64
	for i, value := range law.Values {
		mass += law.P[i]
		radius += law.P[i] * (2*law.Rounding*math.Abs(value-mean) + blur(law, i))
	}
	return number.Approx(mean, (radius+law.Dropped*extent(law))/mass)
}

// Variance is like Mean.
func Variance(law sims.Law) number.Number {
	if exact := law.ExactMean(); exact != nil {
		mean, squares := number.FromRat(exact), law
		squares.Numbers = make([]number.Number, len(law.Numbers))
		for i, value := range law.Numbers {
			squares.Numbers[i] = value.Mul(value)
		}
		if second := squares.ExactMean(); second != nil {
			return number.FromRat(second).Sub(mean.Mul(mean))
		}
	}
	sd := roughSD(law)
	return sd.Mul(sd)
}

// SD is like Mean.
func SD(law sims.Law) number.Number {
	if variance := Variance(law); variance.Exact() {
		return variance.Sqrt()
	}
	return roughSD(law)
}

// roughSD uses that two variables' deviations differ by at most the root mean square of their difference.
func roughSD(law sims.Law) number.Number {
	var mass, blurred float64
	for i, p := range law.P {
		mass += p
		blurred = math.Hypot(blurred, math.Sqrt(p)*blur(law, i))
	}
	sd := law.SD()
	lost := math.Hypot(sd, math.Sqrt(law.Dropped/mass)*extent(law)) - sd
	return number.Approx(sd, 2*law.Rounding*sd+blurred/math.Sqrt(mass)+lost)
}

// blur bounds the error that a value brings to a sum over the law.
func blur(law sims.Law, i int) float64 {
	return law.Numbers[i].Radius() + math.Abs(law.Values[i])*float64(len(law.Values)+4)*0x1p-52
}

func extent(law sims.Law) float64 { return law.Values[len(law.Values)-1] - law.Values[0] }

// SampleSD returns an interval that holds the true standard deviation of a
// measure that lies within a finite range, except with probability alpha.
func SampleSD(sample sims.Sample, within Interval, alpha float64) Interval {
	n := sample.Urns() - sample.Undefined
	if n < 2 {
		return Interval{0, within.Width() / 2}
	}
	sd := sample.SD() * math.Sqrt(float64(n)/float64(n-1))
	stray := SDStray(within, n, alpha)
	return Interval{max(0, sd-stray), min(sd+stray, within.Width()/2)}
}

// SDStray is how far the standard deviation of n values, with n - 1 as its divisor,
// strays from the true one, except with probability alpha (Maurer and Pontil, 2009).
func SDStray(within Interval, n int64, alpha float64) float64 {
	return within.Width() * math.Sqrt(2*math.Log(2/alpha)/float64(n-1))
}

// MeanStray is the same for their mean, given a ceiling on the deviation (Bernstein).
func MeanStray(within Interval, sd float64, n int64, alpha float64) float64 {
	rate := math.Log(2/alpha) / float64(n)
	jump := within.Width() * rate / 3
	return jump + math.Hypot(jump, sd*math.Sqrt(2*rate))
}

// SampleMean is SampleSD for the mean. It is the overlap of Hoeffding's interval,
// which suits a measure that keeps to the ends of its range, and Bernstein's.
func SampleMean(sample sims.Sample, within Interval, alpha float64) Interval {
	n, mean := sample.Urns()-sample.Undefined, sample.Mean()
	if n == 0 || within.Width() == 0 {
		return within
	}
	low, high := bound.Confidence(min(max((mean-within.Low)/within.Width(), 0), 1), n, alpha/2)
	stray := MeanStray(within, SampleSD(sample, within, alpha/4).High, n, alpha/4)
	return Interval{max(within.Low+low*within.Width(), mean-stray), min(within.Low+high*within.Width(), mean+stray)}
}

// NoRange explains why a simulated measure with an unbounded Range has no interval.
const NoRange = "no bound on the measure is known, so no sample can bound its mean; " +
	"if it stays between A and B, write it as min(max(..., A), B)"
